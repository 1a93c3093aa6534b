#include "animation/wind.h"

#include <cmath>

#include "animation/sway.h"
#include "core/fail.h"

namespace tetray {
namespace {

constexpr float max_ripple = 100;

void check_direction(const char* name, Vec3 v) {
    if (!is_in_range(v) || max_abs(v) == 0) {
        fail("wind: {} is ({}, {}, {}), but must be finite and not zero", name, v.x, v.y, v.z);
    }
}

}  // namespace

void check_wind(const Wind& wind, double time) {
    check_between<float>("wind: sway", wind.sway, 0, 1);
    check_between<float>("wind: frequency", wind.frequency, 0, max_coordinate);
    check_between<float>("wind: lean", wind.lean, 0, 1);
    check_between<float>("wind: ripple", wind.ripple, 0, max_ripple);
    check_between<float>("wind: gustiness", wind.gustiness, 0, 1);
    check_between<float>("wind: gust_length", wind.gust_length, 1 / max_coordinate, max_coordinate);
    check_between<float>("wind: gust_period", wind.gust_period, 1 / max_coordinate, max_coordinate);
    check_between<float>("wind: time", static_cast<float>(time), -max_coordinate, max_coordinate);
    check_direction("direction", wind.direction);
    check_direction("up", wind.up);
    if (max_abs(cross(normalize(wind.direction), normalize(wind.up))) == 0) {
        fail("wind: direction is parallel to up, so it would bend nothing");
    }
}

void Stances::add(const Transform& to_world, Vec3 up) {
    const auto scale = [&](Vec3 axis) { return length(to_world.vector(axis)); };
    const Vec3 axis = upright_axis(to_world, up);
    up_axes |= axis.x != 0 ? 1 : axis.y != 0 ? 2 : 4;
    const float own = scale(axis) / min(scale({axis.y, axis.z, axis.x}), scale({axis.z, axis.x, axis.y}));
    if (own > stretch && own < infinity) stretch = own;
}

float wind_error_bound(const Wind& wind, Vec3 extent, Vec3 cell, int up_axis) {
    const int first = (up_axis + 1) % 3;
    const int second = (up_axis + 2) % 3;
    const float height = extent[up_axis];
    const float width = max(extent[first], extent[second]);
    if (height == 0) return 0;

    // What one cell spans: of the height, and of a swing.
    const float rise = cell[up_axis] / height;
    const float phase = width > 0 ? wind.ripple * std::hypot(cell[first], cell[second]) / width : 0;
    // Bounds on the push and its two derivatives across a cell, in units of sway * height.
    const float swinging = (1 - wind.lean) * std::hypot(1.0F, cross_swing);
    const float slope = swinging * swing_slope * phase;
    const float curvature = swinging * swing_curvature * phase * phase;
    // The second derivatives of height^2 * push, and of the sink 2/3 * sway * height^3 * push^2.
    const float sideways = 2 * rise * rise + 4 * rise * slope + curvature;
    const float downward =
        2.0F / 3 * wind.sway * (6 * rise * rise + 12 * rise * slope + 2 * slope * slope + 2 * curvature);
    // Linear interpolation errs by at most half the second derivative times the variance of the corners,
    // and a variance is at most a quarter of the span squared.
    return wind.sway * height * std::hypot(sideways, downward) / 8;
}

}  // namespace tetray
