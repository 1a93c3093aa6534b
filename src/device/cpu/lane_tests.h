// The box and triangle tests, on the eight children of a node or the eight triangles of a leaf at once.
#pragma once

#include <array>

#include "bvh/slab_test.h"
#include "core/simd.h"
#include "geometry/cluster.h"
#include "geometry/triangle_test.h"

namespace tetray::HWY_NAMESPACE {

TETRAY_HD Float8 load_planes(const std::array<float, node_width>& planes) {
    return Float8::load(planes.data());
}
TETRAY_HD Float8 load_planes(const std::array<std::uint16_t, node_width>& planes) {
    return load_halves(planes.data());
}

template <class T>
TETRAY_HD Interval<Float8> clip_to_children(const NodePlanes<T>& planes, const SlabRay<float>& ray,
                                            Interval<float> interval) {
    const unsigned x = near_side(ray.inverse.x), y = near_side(ray.inverse.y), z = near_side(ray.inverse.z);
    return clip_to_box<Float8>(
        ray, {load_planes(planes[0][x]), load_planes(planes[1][y]), load_planes(planes[2][z])},
        {load_planes(planes[0][x ^ 1]), load_planes(planes[1][y ^ 1]), load_planes(planes[2][z ^ 1])},
        interval);
}

/// A bit for each triangle of a leaf that the ray may cross.
TETRAY_HD unsigned candidates(Projected<Float8> vertices,
                              const std::array<Corners, cluster_size>& triangles) {
    const Int8 corners = load_widened(triangles.data());
    const auto point = [&](int index) {
        const Int8 vertex = corner(corners, index);
        return Projected<Float8>{vertices.x.permute(vertex), vertices.y.permute(vertex)};
    };
    return (may_cross(point(0), point(1), point(2)) && corners > 0).bits();
}

}  // namespace tetray::HWY_NAMESPACE
