// One thread against the eight children of a static node, two at a time in half precision.
#pragma once

#include <cuda_fp16.h>

#include <array>

#include "cage/tetrahedron.h"
#include "device/cuda/warp.cuh"

namespace tetray::cuda {

/// A `LocalRay` as a slab ray of halves. Rounding a slab test's result is monotone and so hides no box; the
/// margin covers the rounding of its inputs.
class HalfRay {
public:
    HalfRay() = default;

    TETRAY_DEVICE explicit HalfRay(const LocalRay<float>& ray) {
        // From the middle of its interval, the ray stays within 0.9 along its direction and 0.5 on each axis.
        // Rounding the inverse then moves it by 2^-12, rounding the offset by 2^-12, and the clamp by 2^-14.
        // A wide margin lengthens the interval, and all three with it.
        constexpr float rounding = 0x1p-10F;
        constexpr float widening = 1.0625F;
        constexpr float largest_inverse = 0x1p14F;
        const float middle = 0.5F * (ray.interval.near + ray.interval.far);
        const auto to_half = [](float inverse) {
            return __float2half_rn(min(max(inverse, -largest_inverse), largest_inverse));
        };
        const std::array<__half, 3> inverse{to_half(ray.inverse.x), to_half(ray.inverse.y),
                                            to_half(ray.inverse.z)};
        const auto slabs = SlabRay<float>::make(
            ray.origin + ray.direction * middle,
            {__half2float(inverse[0]), __half2float(inverse[1]), __half2float(inverse[2])},
            fast_mul_add(ray.margin, widening, rounding));
#pragma unroll
        for (int axis = 0; axis < 3; ++axis)
            offsets_[axis] = __floats2half2_rn(slabs.near_offset[axis], slabs.far_offset[axis]);
        inverse_xy_ = __halves2half2(inverse[0], inverse[1]);
        inverse_z_and_reach_ = __halves2half2(inverse[2], __float2half_rn(ray.interval.far - middle));
    }

    /// A bit for each child whose box the ray enters.
    TETRAY_DEVICE unsigned entered_children(const StaticNode& node) const {
        constexpr int pair_count = node_width / 2;
        using Pairs = std::array<__half2_raw, pair_count>;
        const std::array<__half2, 3> inverse{__low2half2(inverse_xy_), __high2half2(inverse_xy_),
                                             __low2half2(inverse_z_and_reach_)};
        const __half2 reach = __high2half2(inverse_z_and_reach_);
        std::array<Pairs, 3> near_planes, far_planes;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned side = __half_as_ushort(inverse[axis].x) >> 15;
            near_planes[axis] = tetray::bit_cast<Pairs>(load_wide(node.planes[axis][side]));
            far_planes[axis] = tetray::bit_cast<Pairs>(load_wide(node.planes[axis][side ^ 1]));
        }
        unsigned bits = 0;
#pragma unroll
        for (int pair = 0; pair < pair_count; ++pair) {
            __half2 near = __hneg2(reach), far = reach;
#pragma unroll
            for (int axis = 0; axis < 3; ++axis) {
                near = __hmax2(near,
                               __hfma2(near_planes[axis][pair], inverse[axis], __low2half2(offsets_[axis])));
                far = __hmin2(far,
                              __hfma2(far_planes[axis][pair], inverse[axis], __high2half2(offsets_[axis])));
            }
            bits |= __hle2_mask(near, far) & 0x00020001U << 2 * pair;
        }
        return (bits | bits >> 16) & 0xFF;
    }

private:
    std::array<__half2, 3> offsets_;  ///< Near and far.
    __half2 inverse_xy_;
    __half2 inverse_z_and_reach_;  ///< The interval runs from minus the reach to the reach.
};

}  // namespace tetray::cuda
