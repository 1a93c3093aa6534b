#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/node.h"

namespace tetray {

/// Recomputes the boxes of one level of a tree, for each of its copies. The level below must be done.
/// `leaf_bounds(copy, leaf)` gives a leaf's padded box.
template <class LeafBounds>
struct RefitLevel {
    Span<const NodeLinks> links;
    Span<NodeBounds> bounds;  ///< Copy after copy.
    std::uint32_t first_node;
    std::uint32_t node_count;
    LeafBounds leaf_bounds;

    /// One item for each child of each node of each copy.
    std::size_t size() const { return bounds.size() / links.size() * node_count * node_width; }

    TETRAY_HD void operator()(std::size_t item) const {
        const int child = static_cast<int>(item % node_width);
        const auto ordinal = static_cast<std::uint32_t>(item / node_width);
        const std::size_t copy = ordinal / node_count;
        const std::uint32_t node = first_node + ordinal % node_count;
        NodeBounds* own = &bounds[copy * links.size()];
        const Link link = links[node].children[child];
        own[node].set(child, link == no_child ? Box{}
                             : is_leaf(link)  ? leaf_bounds(copy, index_of(link))
                                              : own[link].whole());
    }
};

/// Hands `run` the stages that refit all copies of a tree, in order. `bounds` holds fewer than 2^32 nodes.
template <class LeafBounds, class Run>
void refit(Span<const NodeLinks> links, Span<const std::uint32_t> level_starts, Span<NodeBounds> bounds,
           const LeafBounds& leaf_bounds, const Run& run) {
    for (std::size_t level = level_starts.size() - 1; level-- > 0;) {
        const std::uint32_t first = level_starts[level];
        run(RefitLevel<LeafBounds>{links, bounds, first, level_starts[level + 1] - first, leaf_bounds});
    }
}

/// Leaves whose boxes are already known.
struct KnownBounds {
    Span<const Box> boxes;

    TETRAY_HD Box operator()(std::size_t /*copy*/, std::uint32_t leaf) const { return boxes[leaf]; }
};

}  // namespace tetray
