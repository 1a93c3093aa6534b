#include <algorithm>
#include <cmath>

#include "cli/command.h"
#include "support/errors.h"
#include "tetray/animated_scene.h"

namespace tetray::test {
namespace {

SceneDescription read_scene_text(const std::string& text) {
    return load_scene(Workshop().write("scene.TOML", text));
}

ObjectDescription read_object(const std::string& keys) {
    return read_scene_text("[[object]]\nmodel = 'moving.gltf'\n" + keys).objects.at(0);
}

TEST(SceneFile, ReadsEveryKey) {
    const SceneDescription scene = read_scene_text(R"(
        camera = { eye = [1, 2, 3], target = [4, 5, 6.5], up = [0, 0, 1], fov = 30 }
        sun = { direction = [0, 1, 0], color = [1, 0.5, 0.25], intensity = 4 }
        environment = { color = 0.5 }
        [wind]
        direction = [0, 1, 0]
        up = [0, 0, 1]
        frequency = 2
        lean = 0.25
        ripple = 3
        gustiness = 0.75
        gust_length = 5
        gust_period = 7
        [[object]]
        model = "square.gltf"
        position = [10, 20, 30]
        rotation = [0, 0, 90]
        scale = [2, 3, 4]
        sway = 0.125
        deform = "cage"
        tolerance = 0.25
        cage_resolution = [2, 3, 4]
        weights = "nearest-vertex")");
    const Camera camera = scene.camera.value_or(Camera{});
    EXPECT_EQ(std::tuple(camera.eye, camera.target, camera.up, camera.fov),
              std::tuple(Vec3{1, 2, 3}, Vec3{4, 5, 6.5}, Vec3{0, 0, 1}, 30));
    const Sun sun = scene.lighting.sun.value_or(Sun{});
    EXPECT_EQ(std::tuple(sun.direction, sun.color), std::tuple(Vec3{0, 1, 0}, Vec3{4, 2, 1}));
    EXPECT_EQ(scene.lighting.environment.value_or(Environment{}).color, (Vec3{0.5, 0.5, 0.5}));
    const ObjectDescription& object = scene.objects.at(0);
    EXPECT_LT(length(object.transforms.at(0).point({1, 1, 1}) - Vec3{7, 22, 34}), 1e-5);
    const Wind wind = object.wind.value_or(Wind{});
    EXPECT_EQ(std::tuple(wind.direction, wind.up), std::tuple(Vec3{0, 1, 0}, Vec3{0, 0, 1}));
    EXPECT_THAT((std::array{wind.sway, wind.frequency, wind.lean, wind.ripple, wind.gustiness,
                            wind.gust_length, wind.gust_period}),
                testing::ElementsAre(0.125, 2, 0.25, 3, 0.75, 5, 7));
    EXPECT_EQ(object.bake.deform, Deform::cage);
    EXPECT_EQ(object.bake.tolerance, 0.25);
    EXPECT_EQ(object.bake.cage_resolution, (std::array{2, 3, 4}));
    EXPECT_EQ(object.bake.weights, CageWeights::nearest_vertex);
}

TEST(SceneFile, HasOnlyTheLightsThatItNamesIfItNamesAny) {
    const auto lights = [](const std::string& text) {
        const Lighting lighting = read_scene_text(text).lighting;
        return std::pair(lighting.sun.has_value(), lighting.environment.has_value());
    };
    EXPECT_EQ(lights(""), std::pair(true, true));
    EXPECT_EQ(lights("[sun]"), std::pair(true, false));
    EXPECT_EQ(lights("[environment]"), std::pair(false, true));
    const auto has_sky = [](const std::string& text) {
        return read_scene_text(text).lighting.environment.value_or(Environment{}).sky.has_value();
    };
    EXPECT_TRUE(has_sky("[environment]"));
    EXPECT_FALSE(has_sky("environment.color = 1"));
}

TEST(SceneFile, TakesABomCrlfAndSingleBrackets) {
    const SceneDescription scene =
        read_scene_text("\xEF\xBB\xBF[object]\r\nmodel = 'square.gltf'\r\nscatter.count = 1e2\r\n");
    EXPECT_EQ(scene.objects.at(0).transforms.size(), 100);
}

TEST(SceneFile, ChoosesAClipByNameOrIndexOrTakesTheFirst) {
    EXPECT_EQ(read_object("").clip, 0);
    EXPECT_EQ(read_object("clip = 'Sink'").clip, 1);
    EXPECT_EQ(read_object("clip = 1").clip, 1);
    EXPECT_EQ(read_object("clip = false").clip, std::nullopt);
    EXPECT_EQ(read_scene_text("object.model = 'square.gltf'").objects.at(0).clip, std::nullopt);
}

TEST(SceneFile, ScatterFillsItsRectangleWithEveryHeadingAndClipOffset) {
    constexpr int count = 8000;
    const auto object = read_object(
        "position = [100, 5, -50]\nrotation = [90, 0, 0]\nscatter = { count = 8000, area = [20, 6], seed = 1 "
        "}");
    ASSERT_EQ(object.transforms.size(), count);
    // Four independent, even draws fill the 16 combinations of their halves evenly.
    std::array<int, 16> cells{};
    for (int copy = 0; copy < count; ++copy) {
        const Transform& transform = object.transforms[copy];
        const Vec3 offset = transform.translation() - Vec3{100, 5, -50};
        const double clip_offset = object.clip_offsets.at(copy);
        ASSERT_TRUE(abs(offset.x) <= 10 && offset.y == 0 && abs(offset.z) <= 3 && clip_offset >= 0 &&
                    clip_offset < 2);
        ASSERT_NEAR(transform.vector({0, 0, -1}).y, 1, 1e-6) << "the heading must act after the rotation";
        ++cells.at(8 * int{abs(offset.x) > 5} + 4 * int{offset.z > 0} +
                   2 * int{transform.vector({1, 0, 0}).z > 0} + int{clip_offset > 1});
    }
    for (const int cell : cells) EXPECT_NEAR(cell, count / 16.0, 90);
}

TEST(SceneFile, ScatterFollowsFromItsSeedAlone) {
    const SceneDescription scene = read_scene_text(R"(object = [
        { model = "square.gltf", sway = 0.1, scatter = { count = 5 } },
        { model = "square.gltf", sway = 0.1, scatter = { count = 5 } },
        { model = "square.gltf", sway = 0.1, scatter = { count = 5, seed = 9 } },
        { model = "square.gltf", sway = 0.1, scatter = { count = 50, seed = 9 } }])");
    const auto last = [&](int object) { return scene.objects.at(object).transforms.at(4).rows; };
    const auto phases = [&](int object) { return scene.objects.at(object).wind.value_or(Wind{}).seed; };
    EXPECT_NE(last(0), last(1));
    EXPECT_NE(phases(0), phases(1));
    EXPECT_EQ(last(2), last(3));
    EXPECT_EQ(phases(2), phases(3));
}

TEST(SceneFile, EachCopyDrawsItsSpeedFromTheRange) {
    const auto speeds = [](const std::string& scatter) {
        return read_object("speed = [0.5, 1.5]\nscatter = " + scatter).clip_speeds;
    };
    const std::vector<double> many = speeds("{ count = 1000, seed = 1 }");
    EXPECT_THAT(std::ranges::min(many), testing::AllOf(testing::Ge(0.5), testing::Lt(0.52)));
    EXPECT_THAT(std::ranges::max(many), testing::AllOf(testing::Le(1.5), testing::Gt(1.48)));
    EXPECT_EQ(speeds("{ count = 1, seed = 1 }").at(0), many.at(0));
    EXPECT_NE(speeds("{ count = 1, seed = 2 }").at(0), many.at(0));
}

TEST(SceneFile, ErrorsGiveTheLineTheKeyAndTheLimit) {
    const std::string object = "[[object]]\nmodel = 'moving.gltf'\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\n[[objects]]", R"(line 2: unknown key "objects"; the nearest known name is "object")"},
        {"[camera]\r\nFOV = 1\r\naaa = 1",
         R"(line 2: unknown key "FOV" in camera; the nearest known name is "fov")"},
        {object + "pos = 1", R"(line 3: unknown key "pos" in object; the nearest known name is "position")"},
        {object + "scatter = { cuont = 1 }", R"(in object.scatter; the nearest known name is "count")"},
        {"[camera]\nfov = ", "line 2: not valid TOML"},
        {"[[camera]]", "line 1: camera is [a table], but must be one table"},
        {"object = 3", "must be tables, each under [[object]]"},
        {"camera.fov = 180", "camera.fov is 180, but must be a number from 0.001 to 179"},
        {"camera.fov = '45'", R"(camera.fov is "45", but must be a number)"},
        {"camera.eye = [1, 2]", "camera.eye is [1, 2], but must be a list of 3 numbers"},
        {"camera = { eye = [1, 2, 3], target = [1, 2, 3] }", "must differ from the eye"},
        {"camera.shutter = -1", "camera.shutter is -1, but must be a number from 0 to 3600"},
        {object + "spin = 90", "object.spin is 90, but must be a list of 3 numbers"},
        {"sun.direction = [0, 0, 0]", "a direction cannot be zero"},
        {"[wind]\ndirection = [0, -2, 0]", "line 2: the wind's direction is parallel"},
        {"environment.color = [1, -1, 1]", "numbers from 0 to"},
        {"\n\n[[object]]\nsway = 0.1", "line 3: an object needs a model"},
        {"[[object]]\nmodel = 'absent.glb'", "line 2: "},
        {object + "position = [0, nan, 0]", "line 3: object.position is [0, nan, 0], but"},
        {object + "sway = inf", "object.sway is inf, but must be a number from 0 to 1"},
        {object + "scale = [1, 0, 1]", "must not be zero"},
        {object + "deform = 'soft'", R"(must be "auto", "cage" or "exact")"},
        {object + "cage_resolution = 129", "whole numbers from 1 to 128"},
        {object + "scatter.count = 2.5", "object.scatter.count is 2.5, but must be a whole number"},
        {object + "scatter.count = 2e8\n" + object,
         "line 4: this object brings the scene to 200000001 copies"},
        {object + "clip = 'sinc'", R"(has no such clip; the nearest name is "Sink")"},
        {object + "clip = { Rise = 1, sinc = 1 }", R"(object.clip.sinc is 1, but)"},
        {object + "clip = { Rise = -1 }", "object.clip.Rise is -1, but must be a number from 0"},
        {object + "clip = { Rise = 0 }", "needs a clip with a weight above 0"},
        {object + "speed = 1e4", "from -1000 to 1000"},
        {object + "speed = [1, 2]", "a range needs a scatter"},
        {object + "speed = [2, 1]\nscatter.count = 2", "the lower speed must come first"},
        {object + "clip = false\noffset = 1", "line 4: object.offset is 1, but the object plays no clip"},
        {object + "weights = 'nearest'", R"(must be "fitted" or "nearest-vertex")"},
        {object + "weights = 'nearest-vertex'", "needs a cage_resolution"},
        {object + "clip = 2", "whole number from 0 to 1"},
        {object + "clip = true", "must be a name, an index or false"},
        {"object = { model = 'square.gltf', clip = 0 }", "has no clips"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT([&] { read_scene_text(text); }, fails_with(message)) << text;
}

TEST(AnimatedScene, LoadsEachFileOnceAndBakesItOncePerSetOfOptions) {
    const SceneDescription description = read_scene_text(R"(object = [
        { model = "square.gltf" }, { model = "./square.gltf" }, { model = "square.gltf", tolerance = 0.1 },
        { model = "ghost.gltf" }])");
    EXPECT_EQ(description.objects.at(0).model, description.objects.at(2).model);
    const AnimatedScene animated(description, Device({.kind = DeviceKind::cpu}));
    const auto bake_of = [&](int object) { return &animated.scene().copies().at(object).asset().data(); };
    EXPECT_EQ(bake_of(0), bake_of(1));
    EXPECT_NE(bake_of(0), bake_of(2));
    EXPECT_NE(bake_of(0), bake_of(3));
    EXPECT_FALSE(animated.moves());
}

TEST(AnimatedScene, AddsEachCopysOffsetToTheClock) {
    const ObjectDescription object{.model = read_object("").model,
                                   .transforms = {Transform{}, Transform::place({2, 0, 0})},
                                   .clip = 0,
                                   .clip_offsets = {0.25, 1.75}};
    AnimatedScene animated({.objects = {object}}, Device({.kind = DeviceKind::cpu}));
    EXPECT_EQ(animated.pose(0.5).instances, 2);
    EXPECT_NEAR(animated.scene().intersect(Ray{{0.7F, 0.2F, -1}}).t, 1.75, 1e-5);
    EXPECT_NEAR(animated.scene().intersect(Ray{{2.7F, 0.2F, -1}}).t, 1.25, 1e-5);
}

TEST(AnimatedScene, GoesOnWithoutRemovedCopies) {
    const auto model = read_object("").model;
    const ObjectDescription gone{.model = model, .transforms = {{}}, .clip = 0, .velocity = {1, 0, 0}};
    ObjectDescription halved = gone;
    halved.transforms.push_back(halved.transforms[0]);
    AnimatedScene animated({.objects = {gone, halved}}, Device({.kind = DeviceKind::cpu}));
    animated.pose(0);
    animated.scene().copies().at(0).remove();
    animated.scene().copies().at(1)[0].remove();
    animated.camera(1);
    animated.pose(0.5, {.duration = 0.1});
    const std::vector<Lidar> lidars{{.poses = {{{1.2, 0.2, -1}, {0, 0, 1}}}, .pulses = {{}, {.time = 0.1F}}}};
    const std::vector<LidarPoint> points = animated.scan_points(lidars, {.time = 0.5});
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ(points[0].instance, 2);
    EXPECT_NEAR(points[0].range, 1.5, 1e-3);
    EXPECT_NEAR(points[1].range, 1.6, 1e-3);

    animated.scene().copies().at(1).remove();
    animated.camera(1);
    EXPECT_TRUE(animated.scan_points(lidars).empty());
}

TEST(AnimatedScene, PlaysBlendsAtTheirSpeedAndOffsetInEitherForm) {
    const std::vector<std::pair<std::string, double>> heights{
        {"speed = 3", 1.5},
        {"speed = -1", 1.5},
        {"speed = 0\noffset = 0.25", 0.25},
        {"clip = { Rise = 3, Sink = 1 }", 0.25},
        {"clip = { 0 = 0.3, Sink = 0.7 }\nspeed = 2\noffset = 0.5", -0.6}};
    for (const std::string deform : {"deform = 'exact'\n", "deform = 'cage'\n"}) {
        for (const auto& [keys, height] : heights) {
            AnimatedScene animated({.objects = {read_object(deform + keys)}},
                                   Device({.kind = DeviceKind::cpu}));
            animated.camera(1);
            animated.pose(0.5);
            EXPECT_NEAR(animated.scene().intersect(Ray{{0.7F, 0.2F, -5}}).t, 5 + height, 1e-3)
                << deform << keys;
        }
    }
}

}  // namespace
}  // namespace tetray::test
