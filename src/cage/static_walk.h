#pragma once

#include "bvh/tree_walk.h"
#include "cage/baked_form.h"
#include "core/packed.h"

namespace tetray {

/// A leaf's vertices as floats, which lets a loop over them use whole vectors.
class LeafSteps {
public:
    TETRAY_HD explicit LeafSteps(const PieceLeaf& leaf) {
        std::array<std::uint16_t, 4 * cluster_size> words;
        static_assert(sizeof words == sizeof leaf);
        memcpy(words.data(), &leaf, sizeof leaf);
        for (std::size_t i = 0; i < words.size(); ++i) steps_[i] = words[i];
    }

    TETRAY_HD Vec3 operator[](int i) const {
        return {steps_[i], steps_[cluster_size + i], steps_[2 * cluster_size + i]};
    }

private:
    std::array<float, 4 * cluster_size> steps_;
};

/// `walk_tree` inside one tetrahedron. `rank` is given planes in local coordinates, less
/// `static_node_center`.
template <Order InOrder, class Rank, class Visit>
TETRAY_HD void walk_static_tree(const CageView& cage, std::uint32_t tetrahedron, const float& limit,
                                const Rank& rank, const Visit& visit) {
    const auto rank_node = [&](Link node) {
        constexpr int count = sizeof(NodePlanes<float>) / sizeof(float);
        const auto halves = tetray::bit_cast<std::array<std::uint16_t, count>>(cage.nodes[node].planes);
        std::array<float, count> planes;
        // No plane is subnormal or infinite, so only the exponent's bias differs.
        for (int i = 0; i < count; ++i)
            planes[i] = bit_cast<float>((halves[i] & 0x8000U) << 16 | (halves[i] & 0x7FFFU) << 13) * 0x1p112F;
        return rank(tetray::bit_cast<NodePlanes<float>>(planes));
    };
    const auto child = [&](Link index, std::uint32_t place) {
        const StaticNode& node = cage.nodes[index];
        const bool is_inner = place < node.inner_count;
        const std::uint32_t number = (is_inner ? node.node_base : node.leaf_base) + place;
        prefetch(is_inner ? static_cast<const void*>(cage.nodes.data() + number)
                          : cage.leaves.data() + number);
        return number | (is_inner ? 0 : leaf_flag);
    };
    walk_tree<InOrder>(tetrahedron, limit, rank_node, child, visit);
}

}  // namespace tetray
