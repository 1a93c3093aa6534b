// A posed tetrahedron as a ray sees it. Nothing is inverted, so flat and mirrored tetrahedra work.
#pragma once

#include <array>

#include "bvh/slab_test.h"
#include "cage/baked_form.h"
#include "geometry/triangle_test.h"

namespace tetray {

/// One coordinate of a tetrahedron's four corners, in ascending vertex order.
template <class F>
using CornerValues = std::array<F, 4>;

/// The weights of the four corners. They are whole numbers that sum to `lattice_steps`, and exactly zero
/// for a corner whose opposite face holds the point.
template <class F>
TETRAY_HD CornerValues<F> corner_weights(Vector3<F> steps) {
    return {F(lattice_steps) - steps.x, steps.x - steps.y, steps.y - steps.z, steps.z};
}

/// Blends in ascending vertex order, so all tetrahedra around a face, edge or vertex get the same bits. The
/// result is `lattice_steps` times too large, which no sign depends on.
template <class F>
TETRAY_HD F blend(const CornerValues<F>& weights, const CornerValues<F>& values) {
    return weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2] + weights[3] * values[3];
}

/// The corners in ray space.
template <class F>
struct RaySpaceCorners {
    CornerValues<F> x, y, z;
};

/// Seen along a ray, the area between two corners that surely keeps it clear of the edge that joins them, if
/// no coordinate exceeds `radius`, R. Areas above A keep the ray A / 2.9 R away. A blend errs by 5.7
/// roundings of R, an area by 4 of R^2.
template <class F>
TETRAY_HD F least_clear_area(F radius) {
    return max(F(32 * roundoff) * radius * radius, F(0x1p-100F));
}

/// True only if the ray misses all in a tetrahedron: seen along the ray, three corners then lie to the left
/// of the line from the ray to the fourth.
template <class F>
TETRAY_HD MaskOf<F> passes_by(const CornerValues<F>& x, const CornerValues<F>& y, F least_area) {
    const auto area = [&](int i, int j) { return fast_mul_add(x[i], y[j], -(y[i] * x[j])); };
    const F a01 = area(0, 1), a02 = area(0, 2), a03 = area(0, 3);
    const F a12 = area(1, 2), a13 = area(1, 3), a23 = area(2, 3);
    return max(max(min(a01, min(a02, a03)), min(-a01, min(a12, a13))),
               max(min(-max(a02, a12), a23), -max(a03, max(a13, a23)))) > least_area;
}

/// Decides whether the ray's line crosses one piece of a leaf.
TETRAY_HD bool cross_piece(const PieceLeaf& leaf, std::uint32_t lane, const RaySpaceCorners<float>& corners,
                           int culled, Crossing& crossing) {
    const auto point = [&](int index) {
        const CornerValues<float> weights = corner_weights(leaf.vertex(corner(leaf.corners[lane], index)));
        return Vec3{blend(weights, corners.x), blend(weights, corners.y), blend(weights, corners.z)};
    };
    Vec3 a{}, b{}, c{};
#ifdef __CUDA_ARCH__
#pragma unroll 1  // The traversal must fit in the instruction cache.
#endif
    for (int index = 0; index < 3; ++index) {
        a = b;
        b = c;
        c = point(index);
    }
    if (!cross_exactly(a, b, c, culled, crossing)) return false;
    crossing.t /= lattice_steps;
    return true;
}

/// The ray in a tetrahedron's local coordinates, thick enough to enter every box of the static tree that
/// holds a piece which the true ray crosses. It serves only to cull; its parameter is not t.
template <class F>
struct LocalRay {
    Vector3<F> origin;  ///< Less `static_node_center`.
    Vector3<F> direction;
    Vector3<F> inverse;
    F margin;
    Interval<F> interval;  ///< Empty if the ray misses the tetrahedron.
};

namespace local_ray_error {

/// Rounding moves a blended point sideways by a few roundings of R, the largest projected coordinate. Back in
/// local coordinates that is up to R / |n| times as much. The factor is measured, with 4x to spare.
inline constexpr float sideways = 16 * roundoff;
/// Likewise along the ray, against the largest |z|.
inline constexpr float lengthwise = 16 * roundoff;
/// The rounding of local coordinates and parameters themselves, which stay below `reach`.
inline constexpr float own = 64 * roundoff;
/// Past this margin the tetrahedron is nearly a line along the ray, and every box is entered.
inline constexpr float hopeless = 0.25F;
/// No point of a tetrahedron is this far from the local origin.
inline constexpr float reach = 4;

}  // namespace local_ray_error

template <class F>
TETRAY_HD Vector3<F> differences(const CornerValues<F>& v) {
    return {v[1] - v[0], v[2] - v[1], v[3] - v[2]};
}

template <class F>
TETRAY_HD Interval<F> range_of(const CornerValues<F>& v) {
    return {min(min(v[0], v[1]), min(v[2], v[3])), max(max(v[0], v[1]), max(v[2], v[3]))};
}

/// R, the largest coordinate of a corner as seen along the ray.
template <class F>
TETRAY_HD F radius_of(Interval<F> xs, Interval<F> ys) {
    return max(max(-xs.near, xs.far), max(-ys.near, ys.far));
}

/// The ray is where x = y = 0: the line through the least-norm solution of those two equations, along the
/// cross product n of their gradients. `wanted` is the range of t that still matters.
template <class F>
TETRAY_HD LocalRay<F> make_local_ray(const RaySpaceCorners<F>& corners, Interval<F> wanted) {
    namespace error = local_ray_error;
    const Vector3<F> ex = differences(corners.x), ey = differences(corners.y), ez = differences(corners.z);
    const Interval<F> xs = range_of(corners.x), ys = range_of(corners.y), zs = range_of(corners.z);
    const F radius = radius_of(xs, ys);

    const Vector3<F> n = fast_cross(ex, ey);
    const F inverse_length = fast_inverse_sqrt(fast_dot(n, n));
    const F margin = fast_mul_add(F(error::sideways) * radius, radius * inverse_length, F(error::own));
    const MaskOf<F> is_sound = margin < F(error::hopeless) && inverse_length > F(0);

    // Oriented so that t grows along it.
    const F climb = fast_dot(ez, n);
    const F scale = copy_sign(inverse_length, climb);
    const Vector3<F> direction = n * scale;
    const Vector3<F> origin = fast_cross((ex * corners.y[0] - ey * corners.x[0]) * scale, direction);

    const F t_origin = corners.z[0] + fast_dot(ez, origin);
    const F slack =
        fast_mul_add(margin, abs(ez.x) + abs(ez.y) + abs(ez.z), F(error::lengthwise) * max(-zs.near, zs.far));
    constexpr float least_climb = 1e-30F;
    const F per_t = fast_reciprocal(max(climb * scale, F(least_climb)));
    Interval<F> interval{max((wanted.near - t_origin - slack) * per_t, F(-error::reach)),
                         min((wanted.far - t_origin + slack) * per_t, F(error::reach))};

    // Each corner's weight is a difference of two coordinates, and may not fall below minus its error.
    const auto reciprocal = [](F rate) { return safe_reciprocal(rate, F(least_component)); };
    const auto keep_inside = [&](F weight, F inverse_rate) {
        const F limit = fast_mul_add(margin, F(-2), -weight) * inverse_rate;
        const MaskOf<F> enters = inverse_rate > F(0);
        interval = {select(enters, max(interval.near, limit), interval.near),
                    select(enters, interval.far, min(interval.far, limit))};
    };
    const Vector3<F> inverse{reciprocal(direction.x), reciprocal(direction.y), reciprocal(direction.z)};
    keep_inside(F(1) - origin.x, -inverse.x);
    keep_inside(origin.x - origin.y, reciprocal(direction.x - direction.y));
    keep_inside(origin.y - origin.z, reciprocal(direction.y - direction.z));
    keep_inside(origin.z, inverse.z);

    // With no usable line, a ray as thick as the tetrahedron stands in, unless all corners lie to one side.
    const MaskOf<F> is_beside = max(xs.near, ys.near) > F(0) || min(xs.far, ys.far) < F(0);
    const F center(static_node_center);
    const F zero(0), one(1);
    const Vector3<F> ones{one, one, one};
    return {select(is_sound, origin - Vector3<F>{center, center, center}, {zero, zero, zero}),
            select(is_sound, direction, ones),
            select(is_sound, inverse, ones),
            select(is_sound, margin, one),
            {select(is_sound, interval.near, zero),
             select(is_sound, interval.far, select(is_beside, -one, zero))}};
}

}  // namespace tetray
