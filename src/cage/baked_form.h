// What baking leaves inside the tetrahedra. All copies of an asset share it, and it never changes.
//
// A point of a tetrahedron with corners p0..p3 has local coordinates 1 >= f.x >= f.y >= f.z >= 0, and lies at
// p0 + f.x (p1 - p0) + f.y (p2 - p1) + f.z (p3 - p2). In a lattice cage these run along the model's axes.
#pragma once

#include <array>
#include <cstdint>

#include "bvh/node.h"
#include "geometry/cluster.h"
#include "geometry/mesh_view.h"

namespace tetray {

/// Boxes in a tetrahedron lie on a grid of this many steps: the spacing of halves at the ends of [-0.5, 0.5].
inline constexpr std::int32_t box_steps = 4096;

/// Local coordinates are whole multiples of 1 / `lattice_steps`: the finest division of that grid for which
/// 16 bits hold both ends.
inline constexpr std::int32_t lattice_steps = 15 * box_steps;

/// A node of a tetrahedron's static tree. Its planes are half-precision local coordinates, less
/// `static_node_center`, where halves are densest.
struct alignas(128) StaticNode {
    NodePlanes<std::uint16_t> planes;
    /// The first `inner_count` children are consecutive nodes, and the others consecutive leaves. Child i is
    /// node `node_base + i` or leaf `leaf_base + i`; the sum may wrap around.
    std::uint32_t inner_count;
    std::uint32_t node_base;
    std::uint32_t leaf_base;
};

inline constexpr float static_node_center = 0.5F;

/// Pieces of source triangles, in one cache line.
struct alignas(64) PieceLeaf {
    std::array<std::array<std::uint16_t, cluster_size>, 3> steps;  ///< Local coordinates, by axis and vertex.
    std::array<Corners, cluster_size> corners;

    TETRAY_HD Vec3 vertex(int index) const {
        return {static_cast<float>(steps[0][index]), static_cast<float>(steps[1][index]),
                static_cast<float>(steps[2][index])};
    }
};

/// Where a leaf's pieces came from. Only hits read this.
struct LeafOrigin {
    std::uint32_t group;          ///< With the tetrahedron's place in it: see `piece_id`.
    std::uint32_t first_piece;    ///< Into the source triangles of all pieces.
    std::uint32_t first_clipped;  ///< Into the `ClippedCorners` of those pieces that have `clipped_flag`.
};

/// The corners of a clipped piece as weights on its source triangle, in steps of 1 / `source_weight_steps`.
using ClippedCorners = std::array<std::array<std::uint16_t, 2>, 3>;
inline constexpr float source_weight_steps = 65535;

struct CageView {
    Span<const StaticNode> nodes;  ///< Node i is the root of tetrahedron i.
    Span<const PieceLeaf> leaves;
    Span<const LeafOrigin> origins;  ///< By leaf.
    Span<const ClippedCorners> clipped_corners;
    Span<const std::uint32_t> source_triangles;

    /// Turns a point of a piece into a point of its source triangle.
    TETRAY_HD SourcePoint to_source(std::uint32_t piece, float u, float v) const {
        const auto& corners = leaves[leaf_of(piece)].corners;
        const LeafOrigin origin = origins[leaf_of(piece)];
        const std::uint32_t lane = lane_of(piece);
        const std::uint32_t triangle = source_triangles[origin.first_piece + lane];
        if ((corners[lane] & clipped_flag) == 0) return {triangle, u, v};

        // Clipped pieces come first in their leaf.
        const ClippedCorners& clipped = clipped_corners[origin.first_clipped + lane];
        const auto weights = [&](int index) {
            return Vec2{static_cast<float>(clipped[index][0]), static_cast<float>(clipped[index][1])};
        };
        const Vec2 sum = interpolate(weights(0), weights(1), weights(2), u, v) * (1 / source_weight_steps);
        const float source_u = min(max(sum.x, 0), 1);
        return {triangle, source_u, min(max(sum.y, 0), 1 - source_u)};
    }
};

}  // namespace tetray
