// Stages the benchmark's meadow for a picture. The camera looks along z, so x is to its left.
#include <array>

#include "io/builtin/meadow.h"
#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/noise.h"

namespace tetray {
namespace {

using builtin::Random;

constexpr float golden_half_width = 55;
constexpr Vec3 golden_eye{0, 2.1F, -53};

/// A copy that the picture is composed around.
struct Mark {
    float left;     ///< Metres from the camera.
    float ahead;    ///< Metres from the camera.
    float heading;  ///< Degrees. At 180 it faces the camera's side of the field.
    float scale;

    Transform transform() const {
        return Transform::place({golden_eye.x + left, 0, golden_eye.z + ahead}, {0, heading, 0},
                                Vec3{1, 1, 1} * scale);
    }
};

constexpr std::array<Mark, 5> tree_marks{{{-8.5F, 15, 40, 1.1F},
                                          {13.2F, 22, 200, 1.1F},
                                          {-9, 30, 130, 1},
                                          {10, 46, 0, 0.85F},
                                          {-3, 52, 70, 0.9F}}};
constexpr std::array<Mark, 4> creature_marks{
    {{-2.2F, 8.2F, 150, 1}, {-1.05F, 7.6F, 165, 0.6F}, {2.6F, 13, 215, 0.85F}, {0.2F, 21, 170, 0.9F}}};

/// A clearing that opens from the camera toward the mountains, and lets the sun in.
bool is_in_glade(Vec3 position) {
    const Vec3 offset = position - golden_eye;
    return offset.z < 30 ? abs(offset.x - 4) < 18 : offset.z < 72 && abs(offset.x - 0.2F * offset.z) < 13;
}

/// Puts the first copies on their marks, gives the others a size, and moves those that are in the way.
template <class IsInTheWay>
void arrange(std::vector<Transform>& transforms, Span<const Mark> marks, float size, Random& random,
             const IsInTheWay& is_in_the_way) {
    for (Transform& transform : transforms) {
        Vec3 position = transform.translation();
        while (is_in_the_way(position)) {
            position = Vec3{random.uniform(-1, 1), 0, random.uniform(-1, 1)} * golden_half_width;
        }
        const float heading = random.uniform(0, 360);
        transform =
            Transform::place(position, {0, heading, 0}, Vec3{1, 1, 1} * (size * random.uniform(0.7F, 1.15F)));
    }
    for (std::size_t index = 0; index < marks.size(); ++index) transforms[index] = marks[index].transform();
}

/// In the order of the instances.
std::vector<Vec3> pick_tints(const ObjectDescription& grass, const ObjectDescription& trees,
                             const ObjectDescription& creatures, Random& random) {
    std::vector<Vec3> tints;
    for (const Transform& patch : grass.transforms) {
        // Drifts much wider than a patch, so that no edge shows.
        const Vec3 place = patch.translation() / 16;
        tints.push_back(mix(Vec3{0.8F, 1, 0.9F}, Vec3{1.35F, 1.1F, 0.8F}, value_noise({place.x, place.z})));
    }
    for (std::size_t tree = 0; tree < trees.transforms.size(); ++tree) {
        const float autumn = tree == 0 ? 1 : random.uniform();
        tints.push_back(mix(Vec3{0.75F, 1, 1}, Vec3{1.75F, 1.1F, 0.7F}, autumn * autumn));
    }
    for (std::size_t creature = 0; creature < creatures.transforms.size(); ++creature) {
        tints.push_back(mix(Vec3{1.15F, 1.1F, 1.1F}, Vec3{1.2F, 1.25F, 0.95F}, random.uniform()));
    }
    return tints;
}

Lighting evening() {
    return {.sun = Sun{.direction = {0.42F, 0.232F, 1}, .color = {12, 7.2F, 2.7F}, .radius = 0.6F},
            .environment = Environment{.color = {0.07F, 0.27F, 0.55F},
                                       .sky = Sky{.horizon = {0.8F, 0.64F, 0.4F},
                                                  .ground = {0.3F, 0.32F, 0.12F},
                                                  .glow = 0.22F,
                                                  .clouds = 0.55F,
                                                  .haze_distance = 1300,
                                                  .bounce = 0.45F}}};
}

}  // namespace

SceneDescription golden_meadow() {
    SceneDescription scene = meadow_objects();
    ObjectDescription& grass = scene.objects[0];
    ObjectDescription& trees = scene.objects[1];
    ObjectDescription& creatures = scene.objects[2];

    Random random(5);
    arrange(trees.transforms, tree_marks, 1, random, is_in_glade);
    arrange(creatures.transforms, creature_marks, 0.65F, random,
            [](Vec3 position) { return length(position - golden_eye) < 25 || is_in_glade(position); });
    grass.wind = Wind{.sway = 0.35F, .frequency = 0.7F, .gust_length = 18, .seed = 1};
    trees.wind = Wind{.sway = 0.05F, .frequency = 0.25F, .gust_length = 18, .seed = 2};
    creatures.wind = Wind{.sway = 0.14F, .frequency = 0.8F, .lean = 0, .gustiness = 0.3F, .seed = 3};

    scene.camera = Camera{.eye = golden_eye, .target = golden_eye + Vec3{0, 0.04F, 1}, .fov = 42};
    scene.lidars = {
        {.poses = {{.position = {0, 2, 0}}}, .beams = even_beams(128, -22.5F, 22.5F), .max_range = 120}};
    scene.lighting = evening();
    scene.lighting.tints = pick_tints(grass, trees, creatures, random);
    ObjectDescription& ground = scene.objects.emplace_back();
    ground.model = std::make_shared<const Model>(builtin::terrain(golden_half_width));
    ground.transforms.emplace_back();
    return scene;
}

}  // namespace tetray
