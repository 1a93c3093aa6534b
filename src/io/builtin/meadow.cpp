#include "io/builtin/meadow.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/builtin/modelling.h"
#include "io/builtin/models.h"

namespace tetray {
namespace {

using builtin::Random;

struct Kind {
    Model (*make)();
    std::array<int, 3> cage_resolution;
    float bend;  ///< A point at height y swings by `bend * y * y` along the wind, and half that across it.
};

constexpr Kind grass_kind{builtin::grass_patch, {6, 4, 6}, 0.4F};
constexpr Kind tree_kind{builtin::tree, {9, 12, 9}, 0.004F};
constexpr Kind creature_kind{builtin::creature, {9, 9, 9}, 0.1F};

Wind even_wind(const Mesh& mesh, float bend, std::uint32_t seed) {
    constexpr float diagonal_reach = 1.118F;  // The length of (1, 0.5): both swings at their farthest.
    constexpr float lag_per_metre = 0.1F;
    Box bounds;
    for (const Vec3 position : mesh.positions) bounds.grow(position);
    return {.sway = diagonal_reach * bend * bounds.extent().y,
            .frequency = 1,
            .lean = 0,
            .ripple = lag_per_metre * bounds.extent().x,
            .gustiness = 0,
            .seed = seed};
}

/// Patches side by side, each turned by whole quarters.
std::vector<Transform> tile(std::uint32_t count, std::uint32_t side, Random& random) {
    const auto center = [&](std::uint32_t index) { return static_cast<float>(2.0 * index + 1 - side); };
    std::vector<Transform> transforms(count);
    for (std::uint32_t patch = 0; patch < count; ++patch) {
        const Vec3 position{center(patch % side), 0, center(patch / side)};
        transforms[patch] = Transform::place(position, {0, 90 * std::floor(random.uniform(0, 4)), 0});
    }
    return transforms;
}

/// Anywhere on the square but for the eighth of it that is nearest to the camera.
std::vector<Transform> scatter(std::uint32_t count, float half_width, Random& random) {
    std::vector<Transform> transforms(count);
    for (Transform& transform : transforms) {
        const Vec3 position{random.uniform(-1, 1), 0, random.uniform(-0.75F, 1)};
        transform = Transform::place(position * half_width, {0, random.uniform(0, 360), 0});
    }
    return transforms;
}

Camera overlook(float half_width) {
    constexpr float image_height = 0.83F;  // At a distance of 1.
    const Vec3 eye{0, 4, -half_width - 1};
    const float fov = 2 * std::atan(image_height / 2) * 360 / builtin::full_turn;
    return {.eye = eye, .target = eye + Vec3{0, -0.22F, 1}, .fov = fov};
}

}  // namespace

SceneDescription meadow_objects(const MeadowLayout& layout) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(std::max(layout.patches, 1U))));
    const float half_width = layout.half_width.value_or(static_cast<float>(side));

    SceneDescription scene{.camera = overlook(half_width)};
    scene.lighting.sun = Sun{.direction = {0.5F, 0.8F, -0.35F}};
    const auto add = [&](const Kind& kind, std::vector<Transform> transforms) {
        if (transforms.empty()) return;
        const auto model = std::make_shared<const Model>(kind.make());
        const std::uint32_t phases = hash(layout.seed, static_cast<std::uint32_t>(scene.objects.size()));
        scene.objects.push_back({.model = model,
                                 .bake = {.deform = Deform::cage, .cage_resolution = kind.cage_resolution},
                                 .transforms = std::move(transforms),
                                 .wind = even_wind(model->mesh, kind.bend, phases)});
    };
    Random random(layout.seed);
    add(grass_kind, tile(layout.patches, side, random));
    add(tree_kind, scatter(layout.trees, half_width, random));
    add(creature_kind, scatter(layout.creatures, half_width, random));
    return scene;
}

}  // namespace tetray
