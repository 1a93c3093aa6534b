#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/node.h"
#include "core/selection.h"

namespace tetray {

/// Trees of one shape, for many copies. A copy has boxes for each of its spans of time.
struct Forest {
    const NodeLinks* links;
    NodeBounds* bounds;
    std::size_t nodes_per_tree;
    std::uint32_t spans = 1;
    bool has_own_links = false;  ///< Whether each copy has its own, with the leaves in another order.

    TETRAY_HD const NodeLinks* links_of(std::size_t copy) const {
        return has_own_links ? links + copy * nodes_per_tree : links;
    }
    TETRAY_HD NodeBounds* bounds_of(std::size_t copy, std::uint32_t span = 0) const {
        return bounds + (copy * spans + span) * nodes_per_tree;
    }
};

/// Recomputes the boxes of one level of some copies' trees. The level below must be done.
/// `leaf_bounds(copy, span, leaf)` gives a leaf's padded box.
template <class LeafBounds>
struct RefitLevel {
    Forest forest;
    Selection copies;
    std::uint32_t first_node;
    std::uint32_t node_count;
    LeafBounds leaf_bounds;

    /// One item for each child of each node of each tree.
    std::size_t size() const { return std::size_t{copies.count} * forest.spans * node_count * node_width; }

    TETRAY_HD void operator()(std::size_t item) const {
        const int child = static_cast<int>(item % node_width);
        const auto ordinal = static_cast<std::uint32_t>(item / node_width);
        const std::uint32_t tree = ordinal / node_count, node = first_node + ordinal % node_count;
        const std::uint32_t entry = forest.spans == 1 ? tree : tree / forest.spans;
        const std::uint32_t copy = copies[entry], span = tree - entry * forest.spans;
        NodeBounds* own = forest.bounds_of(copy, span);
        const Link link = forest.links_of(copy)[node].children[child];
        own[node].set(child, link == no_child ? Box{}
                             : is_leaf(link)  ? leaf_bounds(copy, span, index_of(link))
                                              : own[link].whole());
    }
};

/// Hands `run` the stages that refit the copies, in order. They have fewer than 2^32 nodes in all.
template <class LeafBounds, class Run>
void refit(const Forest& forest, Selection copies, Span<const std::uint32_t> level_starts,
           const LeafBounds& leaf_bounds, const Run& run) {
    for (std::size_t level = level_starts.size() - 1; level-- > 0;) {
        const std::uint32_t first = level_starts[level];
        run(RefitLevel<LeafBounds>{forest, copies, first, level_starts[level + 1] - first, leaf_bounds});
    }
}

/// Refits one tree, whose leaves' boxes are known, on this thread.
inline void refit(Span<const NodeLinks> links, Span<const std::uint32_t> level_starts,
                  Span<NodeBounds> bounds, Span<const Box> boxes) {
    refit(
        {links.data(), bounds.data(), links.size()}, {.count = 1}, level_starts,
        [boxes](std::size_t /*copy*/, std::uint32_t /*span*/, std::uint32_t leaf) { return boxes[leaf]; },
        [](const auto& level) {
            for (std::size_t item = 0; item < level.size(); ++item) level(item);
        });
}

}  // namespace tetray
