#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/noise.h"

namespace tetray::builtin {
namespace {

constexpr std::uint32_t cells_per_side = 160;
constexpr float half_side = 1800;

/// Cells grow with their distance from the middle, so that they look about equally large from there.
float grid_coordinate(std::uint32_t line) {
    constexpr float growth = 3;
    return half_side * std::sinh(growth * (2.0F * static_cast<float>(line) / cells_per_side - 1)) /
           std::sinh(growth);
}

float elevation(Vec2 place, float plain_radius) {
    const float beyond = std::hypot(place.x, place.y) - plain_radius;
    const float hills = 34 * fractal_noise(place * (1 / 150.0F), 3);
    const float peaks = fractal_noise(place * (1 / 480.0F) + Vec2{3, 9}, 5);
    return hills * smoothstep(20, 260, beyond) + 380 * peaks * peaks * smoothstep(300, 1200, beyond);
}

Vec3 ground_color(Vec2 place, float height) {
    constexpr Vec3 thatch{0.13F, 0.2F, 0.04F};
    constexpr Vec3 pasture{0.3F, 0.42F, 0.07F};
    constexpr Vec3 woods{0.04F, 0.1F, 0.06F};
    const Vec3 open = mix(thatch, pasture, smoothstep(55, 70, max(abs(place.x), abs(place.y))));
    return mix(open, woods, smoothstep(8, 40, height));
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
