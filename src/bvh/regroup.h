// Mends a refitted tree whose leaves have parted, and keeps its shape.
#pragma once

#include <array>
#include <vector>

#include "bvh/refit.h"

namespace tetray {

/// For each of some copies: the area of its nodes over that of its leaves, which is what a ray pays for the
/// tree. It is estimated from a few nodes of each level, in the first span.
struct MeasureTrees {
    static constexpr std::uint32_t samples_per_level = 32;

    Forest forest;
    Selection copies;
    std::array<std::uint32_t, max_tree_depth + 1> level_starts;  ///< The last is repeated to the end.
    float* costs;

    TETRAY_HD void operator()(std::size_t entry) const {
        const NodeLinks* links = forest.links_of(copies[entry]);
        const NodeBounds* bounds = forest.bounds_of(copies[entry]);
        float nodes = 0, leaves = 0;
        for (int level = 0; level < max_tree_depth; ++level) {
            const std::uint32_t step =
                (level_starts[level + 1] - level_starts[level]) / samples_per_level + 1;
            for (std::uint32_t node = level_starts[level]; node < level_starts[level + 1]; node += step) {
                for (int child = 0; child < node_width; ++child) {
                    (is_leaf(links[node].children[child]) ? leaves : nodes) +=
                        static_cast<float>(step) * half_area(bounds[node].get(child));
                }
            }
        }
        costs[entry] = leaves > 0 ? 1 + nodes / leaves : 1;
    }
};

/// Deals the leaves out anew over the same nodes. False, and no change, unless that makes the nodes smaller.
bool regroup(Span<NodeLinks> links, Span<const std::uint32_t> level_starts, Span<const NodeBounds> bounds);

}  // namespace tetray
