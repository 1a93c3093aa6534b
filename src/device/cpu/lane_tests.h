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

/// Lanes of rays that meet the planes of each axis in the same order.
struct Bundle {
    SlabRay<WideFloat> slabs;
    std::array<unsigned, 3> sides;  ///< The `near_side` of each axis.

    /// The lanes that go the same ways as lane `leader`.
    TETRAY_HD unsigned follow(unsigned leader) {
        unsigned others = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned negative = (slabs.inverse[axis] < 0).bits();
            sides[axis] = negative >> leader & 1;
            others |= negative ^ -sides[axis];
        }
        return ~others;
    }

    TETRAY_HD Interval<WideFloat> clip_to_child(const NodePlanes<float>& planes, int child,
                                                Interval<WideFloat> interval) const {
        const auto plane = [&](int axis, unsigned far) { return planes[axis][sides[axis] ^ far][child]; };
        return clip_to_box<WideFloat>(slabs, {plane(0, 0), plane(1, 0), plane(2, 0)},
                                      {plane(0, 1), plane(1, 1), plane(2, 1)}, interval);
    }
};

/// A key for each child that a ray enters, and -1 for the others. A key holds the bits of the entry distance,
/// which sort as the distance does, rounded down to make room for the child's place.
TETRAY_HD Int8 distance_keys(Float8 distances, Mask8 entered) {
    return select(entered, (distances.bits_as<std::int32_t>() & (INT32_MAX - 7)) | lane_indices(), Int8(-1));
}

/// The triangles that the ray may cross. Each eight lanes hold one leaf.
template <int Count>
TETRAY_HD LaneMask<Count> candidates(Projected<Lanes<float, Count>> vertices,
                                     Lanes<std::int32_t, Count> triangles) {
    const auto point = [&](int index) {
        const Lanes<std::int32_t, Count> vertex =
            corner(triangles, index) | (lane_indices<Count>() & cluster_size);
        return Projected<Lanes<float, Count>>{vertices.x.permute(vertex), vertices.y.permute(vertex)};
    };
    return may_cross(point(0), point(1), point(2)) && triangles > 0;
}

}  // namespace tetray::HWY_NAMESPACE
