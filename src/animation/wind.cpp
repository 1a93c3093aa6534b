#include "animation/wind.h"

#include <cmath>
#include <numbers>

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
    if (!is_in_range(to_float(wind.anchor)))
        fail("wind: anchor must be finite and within {}", max_coordinate);
    check_direction("direction", wind.direction);
    check_direction("up", wind.up);
    if (max_abs(cross(normalize(wind.direction), normalize(wind.up))) == 0) {
        fail("wind: direction is parallel to up, so it would bend nothing");
    }
}

void Stance::add(Vec3 up, Span<const Transform> copies) {
    up = normalize(up);
    for (const Transform& to_world : copies) {
        const auto scale = [&](Vec3 axis) { return length(to_world.vector(axis)); };
        const Vec3 axis = upright_axis(to_world, up);
        up_axes |= (axis.x != 0 ? 1U : axis.y != 0 ? 4U : 16U) << (axis.x + axis.y + axis.z < 0 ? 1 : 0);
        // A copy that is scaled up in height sways farther, against its own width.
        const float own = scale(axis) / min(scale({axis.y, axis.z, axis.x}), scale({axis.z, axis.x, axis.y}));
        if (own > stretch && own < infinity) stretch = own;
    }
}

WindClass classify(const Wind& wind, Stance stance) {
    if (const Transform upright; stance.up_axes == 0) stance.add(wind.up, {&upright, 1});
    // To a power of the square root of two. The allowance keeps rounding in a transform from costing a step.
    const auto round_up = [](float value) {
        constexpr float least = 0x1p-8F, allowance = 1e-3F;
        return std::exp2(std::ceil(2 * std::log2(max(value, least)) - allowance) / 2);
    };
    constexpr float lean_steps = 8;
    return {round_up(wind.sway * stance.stretch), round_up(wind.ripple),
            std::floor(wind.lean * lean_steps) / lean_steps, stance.up_axes};
}

Deformation sample_winds(const WindClass& winds, const Box& rest_bounds) {
    constexpr int samples_per_axis = 256;
    // Steps of a Kronecker sequence, from the real root of x^4 = x + 1.
    constexpr std::array steps{0.8191725134, 0.6710436067, 0.5497004779};
    std::vector<Sway> sways;
    for (int i = 0; i < samples_per_axis; ++i) {
        for (int axis = 0; axis < 6; ++axis) {
            if ((winds.up_axes >> axis & 1) == 0) continue;
            const float sign = axis % 2 == 0 ? 1 : -1;
            const Vec3 up{axis / 2 == 0 ? sign : 0, axis / 2 == 1 ? sign : 0, axis / 2 == 2 ? sign : 0};
            const float heading = 2 * std::numbers::pi_v<float> * fraction_of(i * steps[0]);
            const Vec3 direction =
                Vec3{up.y, up.z, up.x} * std::cos(heading) + Vec3{up.z, up.x, up.y} * std::sin(heading);
            const Wind wind{.sway = winds.sway,
                            .direction = direction,
                            .up = up,
                            .lean = winds.lean,
                            .ripple = winds.ripple,
                            .gustiness = 0};
            Sway& sway = sways.emplace_back(make_sway(wind, 0, rest_bounds, {}, 0));
            sway.along_phase = fraction_of(i * steps[1]);
            sway.across_phase = fraction_of(i * steps[2]);
        }
    }
    const std::size_t count = sways.size();
    return {[sways = std::move(sways)](std::size_t pose, Vec3 point) {
                return sways[pose % sways.size()](point);
            },
            count};
}

}  // namespace tetray
