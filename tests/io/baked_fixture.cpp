#include "baked_fixture.h"

namespace tetray::test {

Model skinned_sphere(int steps) {
    Model model = sphere(steps);
    model.rig = {.nodes = {{.matrix = Transform::place({0, 0.1F, 0})}, {.parent = 0}},
                 .joints = {{0}, {1}},
                 .influences_per_vertex = 3};
    Random random(1);
    for (const Vec3 position : model.mesh.positions) {
        const float scale = random.uniform(0.5F, 3);
        model.rig.influences.insert(
            model.rig.influences.end(),
            {{0, scale * (1.1F - position.y)}, {1, scale * (1.1F + position.y)}, {0, scale}});
    }
    model.clips = {{"Turn",
                    {{.property = Channel::Property::rotation,
                      .target = 1,
                      .times = {0, 1},
                      .values = {0, 0, 0, 1, 0, 0.28F, 0, 0.96F}}}}};
    return model;
}

Model morphing_sphere(int steps) {
    Model model = sphere(steps);
    const auto offset = [](Vec3 point) { return (twist(point) - point) * 0.2F; };
    model.rig = {.morph_targets = {{.position_offsets = bent(model.mesh.positions, offset)}},
                 .morph_weights = {0.25F}};
    model.clips = {
        {"Twist", {{.property = Channel::Property::morph_weights, .times = {0, 1}, .values = {0, 1}}}}};
    return model;
}

Model cached_sphere(int steps) {
    Model model = sphere(steps);
    const auto moved = [](Vec3 point) { return point * 0.8F + twist(point) * 0.2F; };
    model.clips = {{.frames = {{0, model.mesh.positions}, {1, bent(model.mesh.positions, moved)}}}};
    return model;
}

Model masked_sphere(int steps) {
    Model model = sphere(steps);
    for (const Vec3 position : model.mesh.positions) {
        model.mesh.uvs.push_back({position.x, position.y});
        model.mesh.colors.push_back({1, 0.5F, 0.25F, 1});
    }
    for (std::uint32_t i = 0; i < model.mesh.triangles.size(); ++i) model.mesh.materials.push_back(i % 2);
    model.images = {{2, 1, {{1, 2, 3, 0}, {4, 5, 6, 255}}}};
    model.materials = {{.name = "plain", .translucency = 0.5F},
                       {.name = "holes",
                        .base_color_texture = Texture{.wrap_u = Wrap::mirror, .nearest = true},
                        .alpha_cutoff = 0.5F}};
    return model;
}

std::vector<Hit> hits_of(const Asset& asset, float sway, std::size_t rays) {
    static const Device device({.kind = DeviceKind::cpu});
    Scene scene(device);
    Copies copies = scene.add(asset);
    if (!asset.model().clips.empty()) copies.set_clip(0, 0.7);
    if (sway > 0) copies.set_wind({.sway = sway}, 0.3);
    scene.commit();
    std::vector<Hit> hits = scene.intersect(rays_through(asset.rest_bounds(), rays, 2));
    std::vector<SurfacePoint> points(hits.size());
    scene.surfaces(hits, points);
    return hits;
}

}  // namespace tetray::test
