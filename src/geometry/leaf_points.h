#pragma once

#include <array>
#include <cstdint>

#include "core/lanes.h"
#include "geometry/cluster.h"

namespace tetray {

/// A leaf's vertices and elements, laid out so that a loop over its lanes becomes vector steps.
class LeafPoints {
public:
    /// `point(i)` gives a vertex.
    template <class Point>
    TETRAY_HD LeafPoints(const std::array<Corners, cluster_size>& elements, const Point& point) {
        for (int i = 0; i < cluster_size; ++i) elements_[i] = elements[i];
        TETRAY_LANE_LOOP
        for (int i = 0; i < cluster_size; ++i) {
            const Vec3 vertex = point(i);
            x_[i] = vertex.x;
            y_[i] = vertex.y;
            z_[i] = vertex.z;
        }
    }

    TETRAY_HD bool is_used(int lane) const { return elements_[lane] != 0; }
    TETRAY_HD Vec3 vertex(std::uint32_t i) const { return {x_[i], y_[i], z_[i]}; }
    /// One corner of one element.
    TETRAY_HD Vec3 at(int lane, int index) const { return vertex(corner(elements_[lane], index)); }

private:
    std::array<float, cluster_size> x_, y_, z_;
    std::array<std::uint32_t, cluster_size> elements_;
};

}  // namespace tetray
