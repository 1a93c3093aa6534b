// From points of the unit square to directions. Axes and results are unit vectors.
#pragma once

#include <numbers>

#include "tetray/math.h"

namespace tetray {

inline constexpr float half_turn = std::numbers::pi_v<float>;

TETRAY_HD float to_radians(float degrees) {
    return degrees * (half_turn / 180);
}

/// The direction whose angle from `axis` has the given squared sine, `turn` of the way around it.
TETRAY_HD Vec3 direction_around(Vec3 axis, float sine_squared, float turn) {
    // Any vector well away from the axis will do.
    const Vec3 across = abs(axis.x) > abs(axis.z) ? Vec3{-axis.y, axis.x, 0} : Vec3{0, -axis.z, axis.y};
    const Vec3 first = across * sqrtf(sine_squared / dot(across, across));
    const float angle = 2 * half_turn * turn;
    return axis * sqrtf(1 - sine_squared) + first * cosf(angle) + cross(axis, first) * sinf(angle);
}

/// Spread over the cone around `axis` with a density in proportion to the cosine. At `rim_sine` 1 the cone is
/// the hemisphere.
TETRAY_HD Vec3 sample_cone(Vec3 axis, float rim_sine, Vec2 square) {
    return direction_around(axis, rim_sine * rim_sine * square.x, square.y);
}

/// Mirrors a direction that points below the plane with this normal.
TETRAY_HD Vec3 keep_above(Vec3 direction, Vec3 normal) {
    return direction - normal * (2 * min(dot(direction, normal), 0.0F));
}

}  // namespace tetray
