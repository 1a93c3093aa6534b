#include "bake/lattice.h"

#include <algorithm>
#include <cmath>

namespace tetray {

Lattice::Lattice(const Box& bounds, Resolution resolution) : resolution_(resolution) {
    const double longest = max_abs(bounds.extent());
    // Thinner cells would make every tetrahedron a sliver, or their corners the same float.
    const double least_cell = 64.0 * roundoff * magnitude(bounds);
    const double least_extent = std::max({0.01 * longest, least_cell, 1.0 / max_coordinate});
    for (int axis = 0; axis < 3; ++axis) {
        const double extent = double{bounds.upper[axis]} - bounds.lower[axis];
        if (extent < least_extent) resolution_[axis] = 1;
        lower_[axis] = bounds.lower[axis];
        cell_[axis] = std::max(std::max(extent, least_extent) / resolution_[axis], least_cell);
    }
}

Resolution Lattice::even_resolution(const Box& bounds, int longest) {
    const Vec3 extent = bounds.extent();
    const float largest = max_abs(extent);
    Resolution resolution;
    for (int axis = 0; axis < 3; ++axis) {
        const float share = largest > 0 ? extent[axis] / largest : 1;
        resolution[axis] = static_cast<int>(std::lround(std::max(share, 0.5F) * static_cast<float>(longest)));
    }
    return resolution;
}

Vec3 Lattice::cell_size() const {
    return {static_cast<float>(cell_[0]), static_cast<float>(cell_[1]), static_cast<float>(cell_[2])};
}

LatticePoint Lattice::snap(Vec3 position) const {
    LatticePoint point;
    for (int axis = 0; axis < 3; ++axis) {
        const double steps = (position[axis] - lower_[axis]) / cell_[axis] * lattice_steps;
        point[axis] =
            std::clamp(static_cast<std::int32_t>(std::lrint(steps)), 0, resolution_[axis] * lattice_steps);
    }
    return point;
}

Vec3 Lattice::corner_position(const std::array<int, 3>& corner, int steps) const {
    const auto along = [&](int axis) {
        return static_cast<float>(lower_[axis] + cell_[axis] * corner[axis] / steps);
    };
    return {along(0), along(1), along(2)};
}

LatticeTetrahedron Lattice::locate(const LatticePoint& sum, int count) const {
    LatticeTetrahedron tetrahedron;
    LatticePoint within;
    for (int axis = 0; axis < 3; ++axis) {
        tetrahedron.cell[axis] = std::min(sum[axis] / lattice_steps / count, resolution_[axis] - 1);
        within[axis] = sum[axis] - tetrahedron.cell[axis] * count * lattice_steps;
    }
    // The order that sorts the three fractions, by which of y > x, z > x and z > y hold.
    constexpr std::array<std::uint32_t, 8> orders{0, 2, 0, 3, 1, 0, 4, 5};
    tetrahedron.order = orders[int{within[1] > within[0]} | int{within[2] > within[0]} << 1 |
                               int{within[2] > within[1]} << 2];
    return tetrahedron;
}

std::uint32_t Lattice::key(const LatticeTetrahedron& tetrahedron) const {
    const auto& cell = tetrahedron.cell;
    return ((cell[2] * resolution_[1] + cell[1]) * resolution_[0] + cell[0]) * tetrahedra_per_cell +
           tetrahedron.order;
}

LatticeTetrahedron Lattice::from_key(std::uint32_t key) const {
    const auto cell = static_cast<int>(key / tetrahedra_per_cell);
    const int row = cell / resolution_[0];
    return {{cell % resolution_[0], row % resolution_[1], row / resolution_[1]}, key % tetrahedra_per_cell};
}

std::uint32_t Lattice::key_count() const {
    return resolution_[0] * resolution_[1] * resolution_[2] * tetrahedra_per_cell;
}

}  // namespace tetray
