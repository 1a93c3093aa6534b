#include <array>

#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/blend.h"

namespace tetray::builtin {
namespace {

constexpr int blade_count = 12'000;
constexpr std::uint32_t blade_segments = 5;
constexpr float blade_width = 0.007F;

struct BladeColors {
    Vec3 stem;
    Vec3 tip;
};

/// Most blades are green, some are dry, and a few of the tallest are in flower.
BladeColors pick_colors(Random& random, float height) {
    constexpr std::array<Vec3, 4> flowers{
        {{0.95F, 0.92F, 0.85F}, {0.95F, 0.7F, 0.05F}, {0.95F, 0.92F, 0.85F}, {0.6F, 0.3F, 0.95F}}};
    constexpr Vec3 straw{0.62F, 0.52F, 0.2F};
    const Vec3 green = mix(Vec3{0.05F, 0.2F, 0.03F}, Vec3{0.24F, 0.38F, 0.04F}, random.uniform());
    const float kind = random.uniform();
    const Vec3 flower = flowers[static_cast<std::size_t>(random.uniform(0, flowers.size()))];
    if (height > 0.42F && kind > 0.5F) return {green, flower};
    if (kind < 0.05F) return {mix(green, straw, 0.7F), straw};
    return {green, mix(green, straw, 0.25F)};
}

void add_blade(Mesh& mesh, Random& shape, Random& paint) {
    const Vec3 root{shape.uniform(-1, 1), 0, shape.uniform(-1, 1)};
    const float heading = shape.uniform(0, full_turn);
    const float vigour = shape.uniform();
    const float height = 0.15F + 0.35F * vigour * shape.uniform();
    const float droop = shape.uniform(0, 0.6F) * height;
    const Vec3 forward{std::cos(heading), 0, std::sin(heading)};
    const Vec3 sideways{-forward.z, 0, forward.x};
    const BladeColors colors = pick_colors(paint, height);

    add_grid(mesh, 1, blade_segments, [&](std::uint32_t edge, std::uint32_t segment) {
        const float along = static_cast<float>(segment) / blade_segments;
        const Vec3 spine = root + Vec3{0, height * along, 0} + forward * (droop * along * along);
        const float half_width = blade_width * (1.05F - along * along) / 2;
        return Vertex{spine + sideways * (edge == 0 ? -half_width : half_width),
                      mix(colors.stem, colors.tip, smoothstep(0.4F, 0.8F, along))};
    });
}

}  // namespace

Model grass_patch() {
    Model model{.name = "grass"};
    model.materials = {{.name = "blade", .base_color = {1, 1, 1, 1}, .translucency = 0.5F}};
    Random shape(1);
    Random paint(2);
    for (int blade = 0; blade < blade_count; ++blade) add_blade(model.mesh, shape, paint);
    model.mesh.normals.clear();
    return model;
}

}  // namespace tetray::builtin
