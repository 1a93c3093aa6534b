// Scenes whose pictures can be worked out by hand.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "tetray/render.h"

namespace tetray::test {

inline constexpr float pi = std::numbers::pi_v<float>;

/// A rectangle at depth `z` that faces along z, with the texture upright.
inline Model rectangle(Vec2 lower, Vec2 upper, float z = 0,
                       Material material = {.base_color = {1, 1, 1, 1}}) {
    Model model{.name = "rectangle", .materials = {std::move(material)}};
    model.mesh.positions = {
        {lower.x, lower.y, z}, {upper.x, lower.y, z}, {upper.x, upper.y, z}, {lower.x, upper.y, z}};
    model.mesh.uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    model.mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
    return model;
}

/// It fills the view of `front_camera`.
inline Model wall(Material material = {.base_color = {1, 1, 1, 1}}) {
    return rectangle({-50, -50}, {50, 50}, 0, std::move(material));
}

inline Scene scene_of(const Device& device, const std::vector<Model>& models, const Transform& place = {}) {
    Scene scene(device);
    for (const Model& model : models) scene.add(bake(model), place);
    scene.commit();
    return scene;
}

/// At z = 0, a square picture spans -1 to 1.
inline constexpr Camera front_camera{.eye = {0, 0, 1}, .fov = 90};

inline Picture render_square(const Scene& scene, const Lighting& lighting, std::uint32_t side = 8,
                             std::uint32_t samples = 16) {
    return render(scene, front_camera, lighting, {.width = side, .height = side, .samples = samples});
}

/// A point sun that makes a white surface facing it show 1.
inline Lighting sun_only(Vec3 direction) {
    return {.sun = Sun{direction, {pi, pi, pi}, 0}, .environment = std::nullopt};
}

inline Lighting uniform_light(Vec3 color = {1, 1, 1}) {
    return {.sun = std::nullopt, .environment = Environment{color}};
}

inline Vec3 pixel_at(const Picture& picture, std::uint32_t x, std::uint32_t y) {
    return picture.pixels.at(y * picture.width + x);
}

inline Vec3 mean(const Picture& picture) {
    Vec3 sum{0, 0, 0};
    for (const Vec3 pixel : picture.pixels) sum += pixel;
    return sum / static_cast<float>(picture.pixels.size());
}

inline auto is_color(Vec3 color, float tolerance = 1e-5F) {
    return testing::FieldsAre(testing::FloatNear(color.x, tolerance), testing::FloatNear(color.y, tolerance),
                              testing::FloatNear(color.z, tolerance));
}

inline auto is_grey(float value, float tolerance = 1e-5F) {
    return is_color({value, value, value}, tolerance);
}

}  // namespace tetray::test
