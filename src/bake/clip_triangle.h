// Cuts triangles along a lattice's tetrahedra, without cracks.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "bake/lattice.h"

namespace tetray {

/// Three local coordinates in steps, 16 bits each, so that equal points are equal words.
using PackedPoint = std::uint64_t;

inline std::uint16_t unpack(PackedPoint point, int axis) {
    return static_cast<std::uint16_t>(point >> 16 * axis);
}

/// The part of a source triangle that lies in one tetrahedron, or a triangle of that part. It keeps the
/// source's winding.
struct Piece {
    std::array<PackedPoint, 3> corners;
    ClippedCorners source_weights;  ///< Only if `is_clipped`.
    std::uint32_t source_triangle;
    std::uint32_t tetrahedron_key;
    bool is_clipped;
};

/// A mesh's vertex on the lattice, and in one of the tetrahedra that hold it.
struct SnappedVertex {
    LatticePoint point;
    std::uint32_t tetrahedron_key;
    PackedPoint local;
};

SnappedVertex snap_vertex(const Lattice& lattice, Vec3 position);

/// Appends the pieces of a triangle. Each lies exactly within its closed tetrahedron, and triangles that
/// share an edge cut it at the same points.
void clip_triangle(const Lattice& lattice, const std::array<SnappedVertex, 3>& corners,
                   std::uint32_t source_triangle, std::vector<Piece>& pieces);

struct PolygonCorner {
    PackedPoint local;
    Vec3 source_weights;  ///< On the source triangle's edges, one is exactly zero.
};

using PolygonSink =
    std::function<void(std::uint32_t tetrahedron_key, Span<const PolygonCorner> corners, bool is_clipped)>;

/// Cuts as `clip_triangle` does, but gives whole polygons, with the source's winding.
void slice_triangle(const Lattice& lattice, const std::array<SnappedVertex, 3>& corners,
                    const PolygonSink& sink);

/// Appends a fan of pieces.
void add_pieces(Span<const PolygonCorner> corners, std::uint32_t source_triangle,
                std::uint32_t tetrahedron_key, bool is_clipped, std::vector<Piece>& pieces);

}  // namespace tetray
