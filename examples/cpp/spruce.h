#pragma once

#include <tetray/model.h>

#include <numbers>

/// A closed spruce, 8 high on a trunk of radius 0.2: an outline of radii and heights, turned about the y
/// axis.
inline tetray::Model spruce() {
    const std::vector<tetray::Vec2> outline{{0, 0},       {0.2F, 0},    {0.2F, 1.5F}, {2, 1.2F},
                                            {0.9F, 3},    {1.6F, 2.8F}, {0.6F, 4.6F}, {1.2F, 4.4F},
                                            {0.3F, 6.2F}, {0.7F, 6},    {0.3F, 7},    {0, 8}};
    constexpr std::uint32_t sides = 24;
    tetray::Model model{.name = "spruce", .materials = {{.base_color = {0.08F, 0.25F, 0.07F, 1}}}};
    for (std::uint32_t ring = 0; ring < outline.size(); ++ring) {
        const auto [radius, height] = outline[ring];
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2 * std::numbers::pi_v<float> * side / sides;
            model.mesh.positions.push_back({radius * std::cos(angle), height, radius * std::sin(angle)});
            if (ring + 1 == outline.size()) continue;
            const std::uint32_t a = ring * sides + side, b = ring * sides + (side + 1) % sides;
            model.mesh.triangles.push_back({a, a + sides, b});
            model.mesh.triangles.push_back({b, a + sides, b + sides});
        }
    }
    return model;
}
