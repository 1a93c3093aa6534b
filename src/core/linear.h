// The linear part of a transform, on normals and in reverse.
#pragma once

#include "core/lanes.h"

namespace tetray {

/// Where a linear map, given by the images of the three axes, takes a normal: the cofactor matrix, which
/// needs no inverse and so survives flat maps. The result is not of unit length.
TETRAY_HD Vec3 map_normal(Vec3 x_image, Vec3 y_image, Vec3 z_image, Vec3 normal) {
    // Scaling first keeps the products below in range.
    const float size = max(max_abs(x_image), max(max_abs(y_image), max_abs(z_image)));
    if (size == 0) return {0, 0, 0};
    const float scale = 1 / size;
    const Vec3 x = x_image * scale, y = y_image * scale, z = z_image * scale;
    return cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
}

TETRAY_HD Vec3 map_normal(const Transform& map, Vec3 normal) {
    return map_normal(map.vector({1, 0, 0}), map.vector({0, 1, 0}), map.vector({0, 0, 1}), normal);
}

/// sin(x) / x for x up to a quarter turn, to 4e-8.
template <class F>
TETRAY_HD F sinc(F x) {
    const F s = x * x;
    return F(1) +
           s * (F(-1.0F / 6) + s * (F(1.0F / 120) +
                                    s * (F(-1.0F / 5040) + s * (F(1.0F / 362880) - s * F(1.0F / 39916800)))));
}

/// A 3 x 3 matrix, as its rows.
using Matrix = Vector3<Vec3d>;

TETRAY_HD Matrix linear_part(const Transform& map) {
    return {to_double(map.linear_row(0)), to_double(map.linear_row(1)), to_double(map.linear_row(2))};
}

TETRAY_HD Matrix transposed(const Matrix& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

TETRAY_HD double determinant(const Matrix& m) {
    return dot(m.x, cross(m.y, m.z));
}

TETRAY_HD Matrix inverse(const Matrix& m) {
    const Matrix columns = transposed(m);
    const double scale = 1 / determinant(columns);
    return {cross(columns.y, columns.z) * scale, cross(columns.z, columns.x) * scale,
            cross(columns.x, columns.y) * scale};
}

TETRAY_HD Matrix product(const Matrix& a, const Matrix& b) {
    return {b.x * a.x.x + b.y * a.x.y + b.z * a.x.z, b.x * a.y.x + b.y * a.y.y + b.z * a.y.z,
            b.x * a.z.x + b.y * a.z.y + b.z * a.z.z};
}

/// The most that a map lengthens any vector, by Gershgorin's bound. It is exact for any rotation and scaling
/// of the axes.
TETRAY_HD float largest_stretch(const Transform& map) {
    const std::array axes{map.vector({1, 0, 0}), map.vector({0, 1, 0}), map.vector({0, 0, 1})};
    float square = 0;
    for (const Vec3 axis : axes)
        square = max(square, abs(dot(axis, axes[0])) + abs(dot(axis, axes[1])) + abs(dot(axis, axes[2])));
    return sqrtf(square);
}

/// Undoes a transform as `rows * (point - origin)`. Subtracting first keeps precision far from the origin.
struct alignas(16) InverseTransform {
    std::array<Vec3, 3> rows;
    Vec3 origin;

    InverseTransform() = default;

    TETRAY_HD explicit InverseTransform(const Transform& forward) : origin(forward.translation()) {
        const Matrix m = inverse(linear_part(forward));
        rows = {to_float(m.x), to_float(m.y), to_float(m.z)};
    }

    TETRAY_HD Transform forward() const {
        const Matrix m = inverse({to_double(rows[0]), to_double(rows[1]), to_double(rows[2])});
        const auto row = [](Vec3 r, float offset) { return Vec4{r.x, r.y, r.z, offset}; };
        return {{row(to_float(m.x), origin.x), row(to_float(m.y), origin.y), row(to_float(m.z), origin.z)}};
    }

    /// False if the transform was singular, not finite, or out of range.
    TETRAY_HD bool is_usable() const {
        // One sum settles it for all but the few near the limit.
        const Vec3 squares = rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2] + origin * origin;
        return squares.x + squares.y + squares.z < max_coordinate * max_coordinate / 2 ||
               (is_in_range(rows[0]) && is_in_range(rows[1]) && is_in_range(rows[2]) && is_in_range(origin));
    }

    template <class F>
    TETRAY_HD Vector3<F> vector(Vector3<F> v) const {
        return {dot(broadcast<F>(rows[0]), v), dot(broadcast<F>(rows[1]), v), dot(broadcast<F>(rows[2]), v)};
    }
    template <class F>
    TETRAY_HD Vector3<F> point(Vector3<F> p) const {
        return vector(p - broadcast<F>(origin));
    }

    /// Takes a normal the other way, as the forward transform does. The result is not of unit length.
    TETRAY_HD Vec3 forward_normal(Vec3 n) const { return rows[0] * n.x + rows[1] * n.y + rows[2] * n.z; }
};

}  // namespace tetray
