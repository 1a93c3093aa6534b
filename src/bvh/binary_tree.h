// The first step of a build: a binary tree by the binned surface area heuristic (Wald, "On fast
// Construction of SAH-based Bounding Volume Hierarchies", 2007).
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bvh/build.h"

namespace tetray {

/// Three binary levels always fit in one wide node.
inline constexpr int binary_levels_per_node = 3;
inline constexpr int max_binary_depth = binary_levels_per_node * max_tree_depth;

struct BinaryNode {
    float area;
    std::uint32_t first;  ///< A leaf's first primitive, or an inner node's first of two adjacent children.
    std::uint32_t count;  ///< A leaf's primitives; 0 in an inner node.
};

struct BinaryTree {
    std::unique_ptr<BinaryNode[]>
        nodes;  ///< The root is node 0; of two places for each primitive, not all are used.
    std::vector<std::uint32_t> primitives;
};

/// Needs at least one box.
BinaryTree build_binary_tree(Span<const Box> boxes, const LeafRule& rule);

}  // namespace tetray
