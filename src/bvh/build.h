// Builds trees over boxes, in parallel. The result does not depend on the number of threads.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bvh/node.h"

namespace tetray {

/// A tree's shape without its boxes, which `refit` supplies. It has at least a root, node 0.
struct Topology {
    std::vector<NodeLinks> nodes;             ///< Level by level.
    std::vector<std::uint32_t> level_starts;  ///< The first node of each level, then the node count.
};

/// Says which sets of primitives can share a leaf. A single primitive always can.
struct LeafRule {
    std::uint32_t max_size = 1;
    std::function<bool(Span<const std::uint32_t>)> fits;
};

/// In each node, consecutive inner nodes come first, then consecutive leaves.
struct ClusteredTopology {
    Topology topology;
    std::vector<std::uint32_t> primitives;   ///< Leaf by leaf.
    std::vector<std::uint32_t> leaf_starts;  ///< The first primitive of each leaf, then the primitive count.

    std::size_t leaf_count() const { return leaf_starts.size() - 1; }
    Span<const std::uint32_t> leaf(std::size_t index) const {
        return Span(primitives).subspan(leaf_starts[index], leaf_starts[index + 1] - leaf_starts[index]);
    }
};

/// The boxes are finite, and fewer than `max_link_index`.
ClusteredTopology build_tree(Span<const Box> boxes, const LeafRule& rule);

/// A tree with a leaf for each box, numbered as the boxes are or as `leaves` says.
Topology build_tree(Span<const Box> boxes, Span<const std::uint32_t> leaves = {});

}  // namespace tetray
