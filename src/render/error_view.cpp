// A picture of how far cages leave the surface from where it belongs.
#include <algorithm>
#include <array>
#include <numbers>

#include "render/blend.h"
#include "render/srgb.h"
#include "tetray/render.h"

namespace tetray {
namespace {

/// The environment and the sun add up to 1 on a surface that faces the camera, which thus matches the legend.
constexpr float ambient_share = 0.65F;

/// The stops are sRGB, and about evenly spaced in CIE lightness from 18 to 90, so the order survives in grey.
Vec3 ramp(float share) {
    constexpr std::array<Vec3, 5> stops{{{0.17F, 0.11F, 0.42F},
                                         {0.16F, 0.34F, 0.58F},
                                         {0.10F, 0.57F, 0.55F},
                                         {0.45F, 0.77F, 0.33F},
                                         {1.00F, 0.89F, 0.15F}}};
    const float place = saturate(share) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const Vec3 encoded = mix(stops[below], stops[below + 1], place - static_cast<float>(below));
    return {decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z)};
}

}  // namespace

ErrorView::ErrorView(const Scene& scene, const Camera& camera) {
    constexpr Vec3 white{1, 1, 1};
    lighting.environment = Environment{white * ambient_share};
    lighting.sun = Sun{camera.eye - camera.target, white * ((1 - ambient_share) * std::numbers::pi_v<float>)};

    std::vector<std::vector<float>> errors;
    for (const Copies& copies : scene.copies()) {
        const bool has_cage = copies.size() != 0 && !copies.is_stale() && copies.form() == Form::cage;
        errors.push_back(has_cage ? copies.triangle_errors() : std::vector{0.0F});
        for (const float error : errors.back()) largest = max(largest, error);
    }
    for (const std::vector<float>& own : errors) {
        std::ranges::transform(own, lighting.triangle_colors.emplace_back(own.size()).begin(),
                               [&](float error) { return ramp(largest > 0 ? error / largest : 0); });
    }
}

void ErrorView::draw_legend(Picture& picture) {
    constexpr std::size_t least_side = 64;
    if (std::min(picture.width, picture.height) < least_side) return;
    const std::size_t thickness = picture.height / 32, quarter = picture.width / 8;
    const std::size_t left = (picture.width - 4 * quarter) / 2, top = picture.height - 3 * thickness / 2;
    for (std::size_t x = 0; x <= 4 * quarter; ++x) {
        const Vec3 color = ramp(static_cast<float>(x) / static_cast<float>(4 * quarter));
        for (std::size_t y = 0; y < thickness; ++y) {
            const bool is_tick = x % quarter == 0 && y < thickness / 3;
            picture.pixels.at((top + y) * picture.width + left + x) = is_tick ? Vec3{0, 0, 0} : color;
        }
    }
}

}  // namespace tetray
