// Rays against boxes.
#pragma once

#include "bvh/node.h"

namespace tetray {

/// A direction component smaller than this, against the largest, is raised to it. That keeps reciprocals
/// finite, and turns the ray by far less than one rounding does.
inline constexpr float least_component = 0x1p-40F;

template <class F>
TETRAY_HD F safe_reciprocal(F component, F least) {
    return fast_reciprocal(copy_sign(max(abs(component), least), component));
}

/// A ray with a thickness. It meets the plane at `p` on an axis at `p * inverse + offset`.
template <class F>
struct SlabRay {
    Vector3<F> inverse;
    Vector3<F> near_offset;
    Vector3<F> far_offset;

    /// The ray sees every box as larger by `margin` on all sides.
    static TETRAY_HD SlabRay make(Vector3<F> origin, Vector3<F> inverse, F margin) {
        const Vector3<F> offset = -(origin * inverse);
        const Vector3<F> spread = Vector3<F>{abs(inverse.x), abs(inverse.y), abs(inverse.z)} * margin;
        return {inverse, offset - spread, offset + spread};
    }
};

/// False if the ray has a NaN, or is so extreme that box tests would overflow.
template <class F>
TETRAY_HD MaskOf<F> make_slab_ray(Vector3<F> origin, Vector3<F> direction, SlabRay<F>& ray) {
    const F least = F(least_component) * max_abs(direction);
    const Vector3<F> inverse{safe_reciprocal(direction.x, least), safe_reciprocal(direction.y, least),
                             safe_reciprocal(direction.z, least)};
    ray = SlabRay<F>::make(origin, inverse, F(box_slack) * max_abs(origin));
    // Zero times anything but a finite number is NaN.
    const F zero(0);
    const Vector3<F> zeros = (ray.near_offset + ray.far_offset + direction) * zero;
    return zeros.x + zeros.y + zeros.z == zero &&
           min(abs(inverse.x), min(abs(inverse.y), abs(inverse.z))) > zero;
}

/// Which of a box's two planes on an axis the ray meets first: 0 for the lower, 1 for the upper.
TETRAY_HD unsigned near_side(float inverse) {
    return bit_cast<std::uint32_t>(inverse) >> 31;
}

template <class F>
struct Interval {
    F near, far;

    TETRAY_HD MaskOf<F> is_open() const { return near <= far; }
};

/// The part of `interval` that lies in a box, given by the planes that the ray meets first and last.
template <class F, class R>
TETRAY_HD Interval<F> clip_to_box(const SlabRay<R>& ray, Vector3<F> near_planes, Vector3<F> far_planes,
                                  Interval<R> interval) {
    const auto meet = [&ray](Vector3<F> planes, Vector3<R> offset) {
        return Vector3<F>{fast_mul_add(planes.x, F(ray.inverse.x), F(offset.x)),
                          fast_mul_add(planes.y, F(ray.inverse.y), F(offset.y)),
                          fast_mul_add(planes.z, F(ray.inverse.z), F(offset.z))};
    };
    const Vector3<F> near = meet(near_planes, ray.near_offset);
    const Vector3<F> far = meet(far_planes, ray.far_offset);
    return {max(max(near.x, near.y), max(near.z, F(interval.near))),
            min(min(far.x, far.y), min(far.z, F(interval.far)))};
}

}  // namespace tetray
