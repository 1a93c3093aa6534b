// Wind as a map of object space. It uses only operations that round alike on every device.
#pragma once

#include <cstdint>

#include "core/hash.h"
#include "core/linear.h"
#include "tetray/wind.h"

namespace tetray {

/// A smooth swing between -1 and 1 with period 1: two cubics, close to a cosine. |cycles| is below 2^31.
TETRAY_HD float swing(float cycles) {
    const float fraction = abs(cycles - static_cast<float>(static_cast<int>(cycles)));
    const float x = abs(2 * fraction - 1);
    return x * x * (6 - 4 * x) - 1;
}

/// The swing across the wind, against the swing along it: half as far, and a little faster.
inline constexpr float cross_swing = 0.5F;
inline constexpr double cross_frequency = 1.3;

/// One copy's bend at one instant.
struct Sway {
    Vec3 root;                         ///< The middle of the copy's base.
    Vec3 rise;                         ///< dot(rise, point - root) runs from 0 at the root to 1 at the top.
    Vec3 top;                          ///< From the root to the top.
    Vec3 along, across;                ///< Where the top moves at a full swing with the wind, and across it.
    Vec3 along_ripple, across_ripple;  ///< The gradients of the two phases.
    float along_phase, across_phase;
    float along_slope, across_slope;  ///< `along` and `across` over the height, in world space.
    float lean;

    TETRAY_HD Vec3 operator()(Vec3 point) const {
        const Vec3 local = point - root;
        const float height = dot(rise, local);
        const float with = lean + (1 - lean) * swing(along_phase + dot(along_ripple, local));
        const float aside = swing(across_phase + dot(across_ripple, local));
        const Vec3 push = along * with + across * aside;
        // A stem keeps its length, so to second order it sinks by 2/3 of its slope squared.
        const Vec2 slope{along_slope * with, across_slope * aside};
        const float sink = 2.0F / 3 * (slope.x * slope.x + slope.y * slope.y) * height;
        return point + (push - top * sink) * (height * height);
    }

    /// The bent normal at a point. It is not of unit length.
    TETRAY_HD Vec3 normal(Vec3 point, Vec3 rest_normal) const {
        // Short against any ripple, and long against the rounding of the point.
        const float step = max(max_abs(top), max_abs(point) * 0x1p-6F) * 0x1p-7F;
        const Vec3 center = (*this)(point);
        const auto image = [&](Vec3 offset) { return (*this)(point + offset) - center; };
        return map_normal(image({step, 0, 0}), image({0, step, 0}), image({0, 0, step}), rest_normal);
    }
};

TETRAY_HD float fraction_of(double cycles) {
    return static_cast<float>(cycles - floor(cycles));
}

/// The wind's strength at a place and time, from `1 - gustiness` to 1. Fronts travel downwind, and waver.
TETRAY_HD float gust_strength(const Wind& wind, double time, Vec3 position) {
    const Vec3 downwind = normalize(wind.direction);
    const Vec3d offset = to_double(position) - wind.anchor;
    const double ahead = dot(offset, to_double(downwind)) / wind.gust_length - time / wind.gust_period;
    const double aside = dot(offset, to_double(cross(normalize(wind.up), downwind))) / wind.gust_length;
    const float waver = 0.2F * swing(fraction_of(0.7 * aside + 0.1 * ahead));
    const float gust =
        0.65F * swing(fraction_of(ahead) + waver) + 0.35F * swing(fraction_of(0.37 * ahead + 0.45 * aside));
    return 1 - wind.gustiness * (0.5F - 0.5F * gust);
}

/// The signed object axis that a transform turns nearest to `up`.
TETRAY_HD Vec3 upright_axis(const Transform& to_world, Vec3 up) {
    const auto alignment = [&](Vec3 axis) { return dot(normalize(to_world.vector(axis)), up); };
    const Vec3 cosines{alignment({1, 0, 0}), alignment({0, 1, 0}), alignment({0, 0, 1})};
    const float best = max_abs(cosines);
    if (abs(cosines.y) == best) return {0, copysignf(1, cosines.y), 0};
    return abs(cosines.z) == best ? Vec3{0, 0, copysignf(1, cosines.z)} : Vec3{copysignf(1, cosines.x), 0, 0};
}

TETRAY_HD Sway make_sway(const Wind& wind, double time, const Box& rest_bounds, const Transform& to_world,
                         std::uint32_t instance) {
    const Vec3 up = upright_axis(to_world, normalize(wind.up));
    const Vec3 extent = rest_bounds.extent();
    const float height = abs(dot(extent, up));
    const float width = max_abs(extent - extent * up * up);
    const Vec3 blowing = InverseTransform(to_world).vector(normalize(wind.direction));
    const Vec3 along = normalize(blowing - up * dot(blowing, up));
    const Vec3 across = cross(up, along);

    const float sideways = cross_swing * (1 - wind.lean);
    const float slope =
        wind.sway * gust_strength(wind, time, to_world.translation()) / sqrtf(1 + sideways * sideways);
    // The sway is a fraction of the height as both appear in the world, however unevenly the copy is scaled.
    const float reach = slope * height * length(to_world.vector(up));
    const auto in_world_units = [&](Vec3 way) {
        return max_abs(way) > 0 ? way / length(to_world.vector(way)) : way;
    };
    const float ripple = width > 1 / max_coordinate ? wind.ripple / width : 0;
    const std::uint32_t bits = hash(instance, wind.seed);
    const double cycles = time * wind.frequency;
    const Vec3 base = up.x + up.y + up.z > 0 ? rest_bounds.lower : rest_bounds.upper;
    const Vec3 center = rest_bounds.center();
    return {.root = (center - center * up * up) + base * up * up,
            .rise = height > 1 / max_coordinate ? up / height : Vec3{0, 0, 0},
            .top = up * height,
            .along = in_world_units(along) * reach,
            .across = in_world_units(across) * (reach * sideways),
            .along_ripple = along * -ripple,
            .across_ripple = across * ripple,
            .along_phase = fraction_of(cycles + to_unit_interval(bits)),
            .across_phase = fraction_of(cross_frequency * cycles + to_unit_interval(hash(bits, 1))),
            .along_slope = slope,
            .across_slope = slope * sideways,
            .lean = wind.lean};
}

}  // namespace tetray
