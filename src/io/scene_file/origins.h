// Splits a position of the world into an origin, and a rest that a float holds well.
#pragma once

#include <algorithm>
#include <cmath>

#include "io/parts/origin.h"

namespace tetray {

/// The largest magnitude among the components.
inline double reach(Vec3d v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// The nearest whole point, but zero on each axis where floats serve as they are.
inline Vec3d origin_near(Vec3d point) {
    const auto on_axis = [](double value) {
        return std::abs(value) > precise_distance ? std::round(value) : 0;
    };
    return {on_axis(point.x), on_axis(point.y), on_axis(point.z)};
}

}  // namespace tetray
