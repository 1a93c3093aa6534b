// Every leaf has one shape: up to eight elements over up to eight vertices. A vector step, or eight GPU
// threads, projects the vertices once and then tests all elements.
#pragma once

#include <array>
#include <cstdint>

#include "tetray/math.h"

namespace tetray {

inline constexpr int cluster_size = 8;

/// An element's corners as indices into its leaf's vertices, four bits each. An unused element is zero. A
/// triangle has flags in place of a fourth corner.
using Corners = std::uint16_t;

inline constexpr int bits_per_corner = 4;
inline constexpr Corners masked_flag = 1 << 12;   ///< The triangle has an alpha mask.
inline constexpr Corners clipped_flag = 1 << 13;  ///< It is only part of its source triangle.

/// `Word` is an integer, or lanes of them.
template <class Word>
TETRAY_HD auto corner(Word corners, int index) {
    return corners >> (index * bits_per_corner) & (cluster_size - 1);
}

/// Triangles of a mesh, or tetrahedra of a cage, over vertices that a pose moves.
struct alignas(64) Cluster {
    std::array<std::uint32_t, cluster_size> vertices;  ///< Unused ones repeat the first.
    std::array<Corners, cluster_size> corners;
    std::uint32_t first;  ///< The elements are numbered on from this.
    std::uint32_t count;

    TETRAY_HD std::uint32_t vertex(std::uint32_t element, int index) const {
        return vertices[corner(corners[element], index)];
    }
};

/// Names one triangle of one leaf.
TETRAY_HD std::uint32_t piece_id(std::uint32_t leaf, std::uint32_t lane) {
    return leaf * cluster_size + lane;
}
TETRAY_HD std::uint32_t leaf_of(std::uint32_t piece) {
    return piece / cluster_size;
}
TETRAY_HD std::uint32_t lane_of(std::uint32_t piece) {
    return piece % cluster_size;
}

}  // namespace tetray
