// A tetrahedron of a cage that is being fitted, with the part of the surface that it holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <vector>

#include "bake/clip_triangle.h"
#include "tetray/asset.h"

namespace tetray::fit {

/// A corner of a tetrahedron, in steps of 1 / `grid_steps` of a lattice cell.
using GridPoint = std::array<std::int32_t, 3>;

/// Three bisections halve a tetrahedron along each axis.
inline constexpr int max_halvings = 7;
inline constexpr std::int32_t grid_steps = 1 << max_halvings;

/// The order of a finished cage's vertices. In a lattice it runs along each tetrahedron's path.
inline bool precedes(const GridPoint& a, const GridPoint& b) {
    return std::array{a[2], a[1], a[0]} < std::array{b[2], b[1], b[0]};
}

/// Whole weights on a cell's corners, which sum to `lattice_steps`.
using Weights = std::array<std::uint16_t, 4>;

struct SurfaceCorner {
    Weights weights;
    Vec3 source;  ///< Weights on the source triangle. On its edges, one is exactly zero.
};

/// The part of one source triangle that lies in a cell.
struct Polygon {
    std::uint32_t triangle;
    std::uint32_t first_corner;
    std::uint16_t size;
    bool is_clipped;
};

struct Surface {
    std::vector<Polygon> polygons;
    std::vector<SurfaceCorner> corners;

    Span<const SurfaceCorner> corners_of(const Polygon& polygon) const {
        return Span(corners).subspan(polygon.first_corner, polygon.size);
    }

    void add(std::uint32_t triangle, Span<const SurfaceCorner> outline, bool is_clipped) {
        polygons.push_back({triangle, static_cast<std::uint32_t>(corners.size()),
                            static_cast<std::uint16_t>(outline.size()), is_clipped});
        corners.insert(corners.end(), outline.begin(), outline.end());
    }

    /// False if snapping has left no polygon with three distinct corners.
    bool has_pieces() const {
        return std::ranges::any_of(polygons, [&](const Polygon& polygon) {
            std::set<Weights> distinct;
            for (const SurfaceCorner& corner : corners_of(polygon)) distinct.insert(corner.weights);
            return distinct.size() >= 3;
        });
    }

    /// The polygons whose numbers `keep` accepts.
    template <class Keep>
    Surface subset(const Keep& keep) const {
        Surface kept;
        for (std::size_t i = 0; i < polygons.size(); ++i) {
            if (keep(i)) kept.add(polygons[i].triangle, corners_of(polygons[i]), polygons[i].is_clipped);
        }
        return kept;
    }
};

struct Cell {
    std::uint32_t lattice;
    std::array<GridPoint, 4> points;  ///< In the order that bisection needs.
    Tetrahedron vertices;             ///< In the same order. Cells may have different vertices at one point.
    int depth;                        ///< How many bisections made it.
    Surface surface;

    bool can_bisect() const { return depth < 3 * max_halvings; }
    /// Bisection cuts the edge from the first corner to this one.
    int far_corner() const { return 3 - depth % 3; }
};

/// Cuts triangles along a lattice. Cells at one point share the vertex there; its number is added to
/// `vertex_count`.
std::vector<Cell> cut_into_cells(const Lattice& lattice, std::uint32_t lattice_index,
                                 Span<const Vec3> positions, Span<const Triangle> triangles,
                                 Span<const std::uint32_t> chosen, std::uint32_t& vertex_count);

/// The two halves of a cell. Either may be empty. Cells that share a face cut the surface on it at the same
/// points.
std::array<Cell, 2> bisect(const Cell& cell, std::uint32_t middle_vertex);

}  // namespace tetray::fit
