// The uniform cage: a box of cells, each cut into six tetrahedra around its main diagonal (Freudenthal).
#pragma once

#include <array>
#include <cstdint>

#include "cage/baked_form.h"

namespace tetray {

using Resolution = std::array<int, 3>;

/// A point in steps of 1 / `lattice_steps` of a cell, from the lattice's lowest corner.
using LatticePoint = std::array<std::int32_t, 3>;

inline constexpr std::uint32_t tetrahedra_per_cell = 6;

/// A tetrahedron walks from its cell's lowest corner to the highest, along the axes in one of six orders.
inline constexpr std::array<std::array<int, 3>, tetrahedra_per_cell> axis_orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

struct LatticeTetrahedron {
    std::array<int, 3> cell;
    std::uint32_t order;  ///< Into `axis_orders`.
};

class Lattice {
public:
    /// Covers `bounds` exactly, except that a very thin axis is widened and gets one cell.
    Lattice(const Box& bounds, Resolution resolution);

    /// Nearly cubic cells, `longest` of them along the longest axis and at least half as many along any.
    static Resolution even_resolution(const Box& bounds, int longest);

    const Resolution& resolution() const { return resolution_; }
    Vec3 cell_size() const;

    LatticePoint snap(Vec3 position) const;
    /// `steps` of the corner's coordinates make one cell.
    Vec3 corner_position(const std::array<int, 3>& corner, int steps = 1) const;

    /// A tetrahedron that holds the mean of `count` points, given their sum.
    LatticeTetrahedron locate(const LatticePoint& sum, int count) const;

    /// Numbers all tetrahedra, cell by cell.
    std::uint32_t key(const LatticeTetrahedron& tetrahedron) const;
    LatticeTetrahedron from_key(std::uint32_t key) const;
    std::uint32_t key_count() const;

private:
    Resolution resolution_;
    std::array<double, 3> lower_;
    std::array<double, 3> cell_;
};

}  // namespace tetray
