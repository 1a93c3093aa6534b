// The watertight ray-triangle test: Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013),
// with exact signs and a tie rule so that a crossing at an edge or vertex belongs to exactly one triangle.
#pragma once

#include "core/lanes.h"
#include "tetray/ray.h"

namespace tetray {

/// Which component of a direction is the largest.
template <class F>
struct Dominance {
    MaskOf<F> is_x, is_y;  ///< In this order, since both may hold.

    TETRAY_HD explicit Dominance(Vector3<F> direction)
        : is_x(abs(direction.x) == max_abs(direction)), is_y(abs(direction.y) == max_abs(direction)) {}
};

TETRAY_HD int dominant_axis_of(Vec3 direction) {
    const Dominance<float> dominance(direction);
    return (2 - int{dominance.is_y}) & (int{dominance.is_x} - 1);
}

/// A shear in which the ray is the z axis and z is its t. A point's image depends on nothing but that point,
/// so all triangles around a vertex agree on it. Lanes of rays must share their dominant axis.
template <class R = float>
struct RaySpace {
    Vector3<R> origin;  ///< With its axes in the order of `axis`.
    Vector3<R> shear;
    int dominant_axis;

    RaySpace() = default;

    TETRAY_HD RaySpace(Vector3<R> ray_origin, Vector3<R> direction, int dominant) : dominant_axis(dominant) {
        origin = reorder(ray_origin);
        const Vector3<R> d = reorder(direction);
        const R inverse = R(1) / d.z;
        shear = {d.x * inverse, d.y * inverse, inverse};
    }

    /// The object's axis that becomes x, y or z. It is a rotation of the axes, with the dominant one last.
    TETRAY_HD int axis(int index) const { return (0b00'10'01'00'10'01 >> 2 * (dominant_axis + index)) & 3; }

    TETRAY_HD Vector3<R> reorder(Vector3<R> p) const {
#ifdef __CUDA_ARCH__
        return dominant_axis == 0 ? Vec3{p.y, p.z, p.x} : dominant_axis == 1 ? Vec3{p.z, p.x, p.y} : p;
#else
        // A CPU would mispredict those choices.
        const std::array<R, 5> cycle{p.y, p.z, p.x, p.y, p.z};
        return {cycle[dominant_axis], cycle[dominant_axis + 1], cycle[dominant_axis + 2]};
#endif
    }

    template <class F>
    TETRAY_HD Vector3<F> project_reordered(Vector3<F> point) const {
        const F depth = point.z - F(origin.z);
        return {point.x - F(origin.x) - F(shear.x) * depth, point.y - F(origin.y) - F(shear.y) * depth,
                F(shear.z) * depth};
    }
};

/// A point of ray space, seen along the ray.
template <class F>
struct Projected {
    F x, y;
};

/// False only if the ray surely misses the triangle: rounding is monotone, so a float edge function has the
/// right sign or is zero.
template <class F>
TETRAY_HD MaskOf<F> may_cross(Projected<F> a, Projected<F> b, Projected<F> c) {
    const F u = c.x * b.y - c.y * b.x;
    const F v = a.x * c.y - a.y * c.x;
    const F w = b.x * a.y - b.y * a.x;
    return !(min(u, min(v, w)) < F(0) && max(u, max(v, w)) > F(0));
}

/// An edge function whose sign is exact, because a double holds the product of two floats.
struct EdgeFunction {
    double value;
    /// Its sign; on zero, the sign for a ray moved by a vanishing step. 0 only if the edge is a point.
    int side;

    TETRAY_HD EdgeFunction(Vec3 a, Vec3 b) : value(double{b.x} * a.y - double{b.y} * a.x) {
        const auto compare = [](auto p, auto q) { return int{p > q} - int{p < q}; };
        side = value != 0 ? compare(value, 0.0) : b.y != a.y ? compare(b.y, a.y) : compare(a.x, b.x);
    }
};

struct Crossing {
    float t;
    float u, v;  ///< The weights of the second and third corner.
};

/// The winding of the triangles that are culled, for a ray that goes up its dominant axis; 0 for none. It is
/// the opposite for one that goes down.
TETRAY_HD std::int8_t culled_winding(Culling culling) {
    return static_cast<std::int8_t>(culling == Culling::none ? 0 : culling == Culling::front ? 3 : -3);
}

/// Decides whether the ray's line crosses a triangle given in ray space.
TETRAY_HD bool cross_exactly(Vec3 a, Vec3 b, Vec3 c, int culled, Crossing& crossing) {
    const EdgeFunction first(b, c), second(c, a), third(a, b);
    const int winding = first.side + second.side + third.side;
    if ((winding != 3 && winding != -3) || winding == culled) return false;
    const double scale = 1 / (first.value + second.value + third.value);
    crossing = {static_cast<float>((first.value * a.z + second.value * b.z + third.value * c.z) * scale),
                abs(static_cast<float>(second.value * scale)), abs(static_cast<float>(third.value * scale))};
    return true;
}

}  // namespace tetray
