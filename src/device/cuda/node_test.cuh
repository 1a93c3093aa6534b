// One thread against the eight children of a node.
#pragma once

#include <cuda_fp16.h>

#include <array>

#include "bvh/slab_test.h"
#include "device/cuda/warp.cuh"

namespace tetray::cuda {

TETRAY_DEVICE float to_float(float plane) {
    return plane;
}
TETRAY_DEVICE float to_float(std::uint16_t plane) {
    return __half2float(__ushort_as_half(plane));
}

/// Calls `visit(child, clipped)` for each child, with the part of `interval` that lies in its box.
template <class T, class Visit>
TETRAY_DEVICE void clip_to_children(const NodePlanes<T>& planes, const SlabRay<float>& ray,
                                    Interval<float> interval, const Visit& visit) {
    std::array<std::array<T, node_width>, 3> near, far;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const unsigned side = near_side(ray.inverse[axis]);
        near[axis] = load_wide(planes[axis][side]);
        far[axis] = load_wide(planes[axis][side ^ 1]);
    }
#pragma unroll
    for (int child = 0; child < node_width; ++child) {
        const auto of = [child](const auto& rows) {
            return Vec3{to_float(rows[0][child]), to_float(rows[1][child]), to_float(rows[2][child])};
        };
        visit(child, clip_to_box<float>(ray, of(near), of(far), interval));
    }
}

}  // namespace tetray::cuda
