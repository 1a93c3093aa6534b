#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/noise.h"

namespace tetray::builtin {
namespace {

constexpr std::uint32_t cells_per_side = 200;
constexpr float half_side = 2000;

/// Cells grow with their distance from the middle, so that they look about equally large from there.
float grid_coordinate(std::uint32_t line) {
    constexpr float growth = 2;
    return half_side * std::sinh(growth * (2.0F * static_cast<float>(line) / cells_per_side - 1)) /
           std::sinh(growth);
}

float elevation(Vec2 place, float plain_radius) {
    const float beyond = std::hypot(place.x, place.y) - plain_radius;
    const float hills = 34 * fractal_noise(place * (1 / 150.0F), 3);
    const float crests = 1 - abs(2 * value_noise(place * (1 / 420.0F) + Vec2{5, 9}) - 1);
    const float mountains = 110 * crests + 300 * fractal_noise(place * (1 / 170.0F), 4);
    // Three ranges with valleys between them, which the haze sets apart.
    const auto range = [&](float distance) { return smoothstep(0.4F * distance, 0, abs(beyond - distance)); };
    return hills * smoothstep(20, 260, beyond) +
           mountains * (0.15F * range(380) + 0.33F * range(800) + 1.15F * range(1600));
}

Vec3 ground_color(Vec2 place, float height) {
    constexpr Vec3 thatch{0.07F, 0.12F, 0.03F};
    constexpr Vec3 pasture{0.31F, 0.34F, 0.06F};
    constexpr Vec3 woods{0.02F, 0.07F, 0.07F};
    const Vec3 open = mix(thatch, pasture, smoothstep(55, 70, max(abs(place.x), abs(place.y))));
    return mix(open, woods, smoothstep(4, 18, height));
}

}  // namespace

Model terrain(float plain_radius) {
    Model model{.name = "ground", .materials = {{.name = "ground", .base_color = {1, 1, 1, 1}}}};
    add_grid(model.mesh, cells_per_side, cells_per_side, [&](std::uint32_t column, std::uint32_t row) {
        constexpr float step = 8;  // Metres over which the slope is measured.
        const Vec2 place{grid_coordinate(row), grid_coordinate(column)};
        const auto drop = [&](Vec2 offset) {
            return elevation(place - offset, plain_radius) - elevation(place + offset, plain_radius);
        };
        const float height = elevation(place, plain_radius);
        return Vertex{{place.x, height, place.y},
                      ground_color(place, height),
                      normalize({drop({step, 0}), 2 * step, drop({0, step})})};
    });
    return model;
}

}  // namespace tetray::builtin
