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

/// Undoes a transform as `rows * (point - origin)`. Subtracting first keeps precision far from the origin.
struct InverseTransform {
    std::array<Vec3, 3> rows;
    Vec3 origin;

    InverseTransform() = default;

    TETRAY_HD explicit InverseTransform(const Transform& forward) : origin(forward.translation()) {
        using Column = Vector3<double>;
        const auto& m = forward.rows;
        const std::array<Column, 3> columns{
            {{m[0].x, m[1].x, m[2].x}, {m[0].y, m[1].y, m[2].y}, {m[0].z, m[1].z, m[2].z}}};
        const double scale = 1 / dot(columns[0], cross(columns[1], columns[2]));
        for (int i = 0; i < 3; ++i) {
            const Column row = cross(columns[(i + 1) % 3], columns[(i + 2) % 3]) * scale;
            rows[i] = {static_cast<float>(row.x), static_cast<float>(row.y), static_cast<float>(row.z)};
        }
    }

    /// False if the transform was singular, not finite, or out of range.
    TETRAY_HD bool is_usable() const {
        return is_in_range(rows[0]) && is_in_range(rows[1]) && is_in_range(rows[2]) && is_in_range(origin);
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
