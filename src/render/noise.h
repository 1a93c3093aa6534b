// Smooth random fields over the plane.
#pragma once

#include <cstdint>

#include "core/hash.h"
#include "render/blend.h"

namespace tetray {

/// From 0 to 1, with features about one unit wide. Coordinates must fit an `int`.
TETRAY_HD float value_noise(Vec2 point) {
    const Vec2 cell{floorf(point.x), floorf(point.y)};
    const auto x = static_cast<std::uint32_t>(static_cast<int>(cell.x));
    const auto y = static_cast<std::uint32_t>(static_cast<int>(cell.y));
    const float across = smoothstep(0, 1, point.x - cell.x);
    return mix(mix(to_unit_interval(hash(x, y)), to_unit_interval(hash(x + 1, y)), across),
               mix(to_unit_interval(hash(x, y + 1)), to_unit_interval(hash(x + 1, y + 1)), across),
               smoothstep(0, 1, point.y - cell.y));
}

/// From 0 to 1, with a mean of 0.5. Each octave is about twice as fine as the last, and half as strong.
TETRAY_HD float fractal_noise(Vec2 point, int octaves) {
    float sum = 0.5F;
    float strength = 0.5F;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += strength * (value_noise(point) - 0.5F);
        strength /= 2;
        // Turned and shifted, so that the octaves' grids do not line up.
        point = {1.7F * point.x - 1.3F * point.y + 5.2F, 1.3F * point.x + 1.7F * point.y + 1.3F};
    }
    return sum;
}

}  // namespace tetray
