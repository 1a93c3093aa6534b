#pragma once

#include "bvh/tree_walk.h"
#include "cage/baked_form.h"

namespace tetray {

/// `walk_tree` inside one tetrahedron. `rank` is given planes in local coordinates, less
/// `static_node_center`.
template <class Rank, class Visit>
TETRAY_HD void walk_static_tree(const CageView& cage, std::uint32_t tetrahedron, const float& limit,
                                const Rank& rank, const Visit& visit) {
    const auto rank_node = [&](Link node) {
        NodePlanes<float> planes;
        for (int row = 0; row < 6; ++row) {
            TETRAY_LANE_LOOP
            for (int child = 0; child < node_width; ++child) {
                // No plane is subnormal or infinite, so only the exponent's bias differs.
                const std::uint32_t half = cage.nodes[node].planes[row / 2][row % 2][child];
                planes[row / 2][row % 2][child] =
                    bit_cast<float>((half & 0x8000) << 16 | (half & 0x7FFF) << 13) * 0x1p112F;
            }
        }
        return rank(planes);
    };
    const auto child = [&](Link index, std::uint32_t place) {
        const StaticNode& node = cage.nodes[index];
        return place < node.inner_count ? node.node_base + place : (node.leaf_base + place) | leaf_flag;
    };
    walk_tree(tetrahedron, limit, rank_node, child, visit);
}

}  // namespace tetray
