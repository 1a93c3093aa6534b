#include "io/builtin/crowd.h"

#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/noise.h"

namespace tetray {
namespace {

using builtin::Random;

std::uint32_t side_of(const CrowdLayout& layout) {
    return static_cast<std::uint32_t>(std::ceil(std::sqrt(layout.count)));
}

/// Level sand with damp patches, finest in the middle.
Model shore() {
    constexpr std::uint32_t cells = 200;
    const auto coordinate = [](std::uint32_t line) { return 4 * std::sinh(5 * (2.0F * line / cells - 1)); };
    Model model{.name = "ground", .materials = {{.name = "ground", .base_color = {1, 1, 1, 1}}}};
    builtin::add_grid(model.mesh, cells, cells, [&](std::uint32_t column, std::uint32_t row) {
        const Vec2 place{coordinate(row), coordinate(column)};
        const float damp = smoothstep(0.3F, 0.75F, fractal_noise(place * 0.3F, 4));
        return builtin::Vertex{{place.x, 0, place.y},
                               mix(Vec3{0.56F, 0.43F, 0.27F}, Vec3{0.38F, 0.29F, 0.18F}, damp)};
    });
    return model;
}

}  // namespace

float CrowdLayout::half_width() const {
    return spacing * static_cast<float>(side_of(*this) - 1) / 2;
}

ObjectDescription crowd_of(std::shared_ptr<const Model> model, std::size_t clip, const CrowdLayout& layout,
                           const Transform& stand) {
    ObjectDescription crowd{.model = std::move(model), .clip = clip};
    const float duration = crowd.model->clips.at(clip).duration();
    const std::uint32_t side = side_of(layout);
    const auto center = [&](std::uint32_t index) {
        return static_cast<float>(index) * layout.spacing - layout.half_width();
    };
    Random random(layout.seed);
    for (std::uint32_t copy = 0; copy < layout.count; ++copy) {
        const Vec3 heading{0, random.uniform(-layout.max_turn, layout.max_turn), 0};
        crowd.transforms.push_back(Transform::place({center(copy % side), 0, center(copy / side)}, heading) *
                                   stand);
        crowd.clip_offsets.push_back(random.uniform(0, duration));
    }
    return crowd;
}

Camera creatures_camera(const CrowdLayout& layout) {
    const float reach = layout.half_width();
    return {.eye = Vec3{0.55F, 0.32F, 1.2F} * reach + Vec3{1, 1.2F, 2},
            .target = Vec3{0.27F, 0, 0.57F} * reach + Vec3{0, 0.2F, 0},
            .fov = 36};
}

SceneDescription creatures_scene() {
    const CrowdLayout layout;
    const auto model = std::make_shared<const Model>(builtin::skinned_creature());
    SceneDescription scene{.camera = creatures_camera(layout)};
    // The clips take turns, like the squares of a chessboard.
    for (std::size_t clip = 0; clip < model->clips.size(); ++clip) {
        const ObjectDescription all = crowd_of(model, clip, layout);
        ObjectDescription& some = scene.objects.emplace_back(ObjectDescription{.model = model, .clip = clip});
        for (std::size_t copy = clip; copy < layout.count; copy += model->clips.size()) {
            some.transforms.push_back(all.transforms[copy]);
            some.clip_offsets.push_back(all.clip_offsets[copy]);
        }
    }
    scene.objects.push_back({.model = std::make_shared<const Model>(shore()), .transforms = {Transform{}}});

    scene.lighting.sun = Sun{.direction = {-0.55F, 0.7F, 0.6F}, .color = {3.9F, 3.4F, 2.7F}, .radius = 1.5F};
    Random random(2);
    for (std::uint32_t copy = 0; copy < layout.count; ++copy) {
        const float warmth = random.uniform();
        scene.lighting.tints.push_back(mix(Vec3{0.7F, 0.95F, 1.15F}, Vec3{1.5F, 1.05F, 0.8F}, warmth));
    }
    return scene;
}

}  // namespace tetray
