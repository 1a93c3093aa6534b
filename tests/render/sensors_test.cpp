// Cameras and lidars against closed forms. A lidar at rest looks down z, so its left is -x.
#include <algorithm>
#include <array>

#include "io/builtin/models.h"
#include "render/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"
#include "tetray/animated_scene.h"

namespace tetray::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

constexpr double degree = std::numbers::pi / 180;

Material grey(float value, float translucency = 0) {
    return {.base_color = {value, value, value, 1}, .translucency = translucency};
}

double distance(Vec3d a, Vec3d b) {
    return std::sqrt(dot(a - b, a - b));
}

Vec3d toward(double azimuth, double elevation) {
    const double level = std::cos(elevation * degree);
    return {-std::sin(azimuth * degree) * level, std::sin(elevation * degree),
            -std::cos(azimuth * degree) * level};
}

/// Neither side is a multiple of a tile's.
Lidar fan(Vec3d position = {0, 0, 10}) {
    return {.poses = {{position}},
            .beams = even_beams(11, -20, 20),
            .columns = 37,
            .azimuth_from = 37,
            .azimuth_to = -37};
}

Lidar one_pulse(std::uint32_t subrays = 16) {
    return {.poses = {{{0, 0, 10}}}, .pulses = {{}}, .divergence = 0.1F, .subrays = subrays, .returns = 3};
}

std::vector<LidarPoint> points_of(const Queries& scene, const Lidar& lidar, const ScanOptions& options = {}) {
    return scan_points(scene, {&lidar, 1}, options);
}

std::vector<float> ranges_of(const Queries& scene, const Lidar& lidar) {
    std::vector<float> ranges(lidar.size());
    scan(scene, {&lidar, 1}, {.ranges = ranges});
    return ranges;
}

auto is_echo(float range, float intensity) {
    return testing::AllOf(testing::Field(&LidarPoint::range, FloatNear(range, 1e-4F)),
                          testing::Field(&LidarPoint::intensity, FloatNear(intensity, intensity * 1e-4F)));
}

/// A wall that goes from z = 0 by `travel` in 0.1 s.
Scene moving_wall(const Device& device, Vec3 travel) {
    Scene scene(device);
    scene.add(bake(wall())).set_transforms(std::array{Transform{}, Transform::place(travel)}, 2);
    scene.commit({.duration = 0.1});
    return scene;
}

TETRAY_SUITE_ON_EACH_DEVICE(Lidars);

TEST_P(Lidars, ATiltedPlaneGivesItsRangesAndIntensities) {
    const Scene scene = scene_of(device(), {wall(grey(0.5F, 0.2F))}, Transform::place({0, 0, 0}, {0, 30, 0}));
    const Vec3d normal{std::sin(30 * degree), 0, std::cos(30 * degree)};
    Lidar lidar = fan();
    std::swap(lidar.beams[1], lidar.beams[7]);
    lidar.beams[3].azimuth = 1.5F;
    const std::vector<LidarPoint> points = points_of(scene, lidar);
    ASSERT_EQ(points.size(), lidar.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const LidarPoint& point = points[i];
        ASSERT_EQ(point.beam * lidar.columns + point.column, i);
        const Beam beam = lidar.beams[point.beam];
        const Vec3d direction = toward(37 - 2.0 * point.column + beam.azimuth, beam.elevation);
        const double cosine = -dot(direction, normal), range = 10 * normal.z / cosine;
        ASSERT_THAT(point, is_echo(range, 0.5 * 0.8 * cosine / range / range)) << i;
        ASSERT_LT(distance(point.position, Vec3d{0, 0, 10} + direction * range), 1e-4);
    }
    EXPECT_EQ(points_of(scene, lidar, {.intensities = false}).at(0).intensity, 0);
}

TEST_P(Lidars, AHalfCoveringPlaneTakesHalfOfTheBeam) {
    const Scene scene = scene_of(device(), {rectangle({0, -5}, {5, 5}, 5, grey(0.1F)), wall(grey(0.8F))});
    const auto near = is_echo(5, 0.5F * 0.1F / 25), far = is_echo(10, 0.5F * 0.8F / 100);
    Lidar lidar = one_pulse();
    const std::vector<LidarPoint> both = points_of(scene, lidar);
    ASSERT_THAT(both, ElementsAre(near, far));
    EXPECT_EQ(std::tuple(both[1].instance, both[1].return_number, both[1].return_count), std::tuple(1, 2, 2));
    EXPECT_THAT(ranges_of(scene, lidar), ElementsAre(both[0].range, both[1].range, infinity));

    lidar.range_resolution = 6;
    EXPECT_THAT(points_of(scene, lidar), ElementsAre(is_echo(7.5F, 0.006F)));
    lidar = one_pulse();
    lidar.threshold = 0.003F;
    EXPECT_THAT(points_of(scene, lidar), ElementsAre(far));
    EXPECT_NEAR(ranges_of(scene, lidar)[0], 10, 1e-4);
    lidar = one_pulse();
    lidar.min_range = 6;
    EXPECT_THAT(points_of(scene, lidar), ElementsAre(is_echo(10, 0.008F)));
    lidar = one_pulse();
    lidar.max_range = 6;
    EXPECT_THAT(points_of(scene, lidar), ElementsAre(near));
}

TEST_P(Lidars, TheBeamIsGaussianAndEchoesAreChosen) {
    // The beam's radius is two standard deviations. The edges lie one of those to either side of the axis.
    const float deviation = std::tan(0.1F / 4 * pi / 180), tail = std::erfc(1 / std::sqrt(2.0F)) / 2;
    const Scene scene = scene_of(device(), {rectangle({8 * deviation, -5}, {5, 5}, 2),
                                            rectangle({-9 * deviation, -5}, {5, 5}, 1), wall()});
    Lidar lidar = one_pulse(255);
    const std::vector<LidarPoint> all = points_of(scene, lidar);
    ASSERT_EQ(all.size(), 3);
    EXPECT_NEAR(all[0].intensity * 64, tail, 0.015);
    EXPECT_NEAR(all[1].intensity * 81, 1 - 2 * tail, 0.03);
    EXPECT_NEAR(all[2].intensity * 100, tail, 0.015);
    const auto kept = [&](KeptEchoes keep, std::uint32_t returns) {
        lidar.keep = keep;
        lidar.returns = returns;
        std::vector<std::uint32_t> instances(returns);
        scan(scene, {&lidar, 1}, {.instances = instances});
        return instances;
    };
    EXPECT_THAT(kept(KeptEchoes::first, 1), ElementsAre(0));
    EXPECT_THAT(kept(KeptEchoes::strongest, 1), ElementsAre(1));
    EXPECT_THAT(kept(KeptEchoes::strongest, 2), ElementsAre(0, 1));
    EXPECT_THAT(kept(KeptEchoes::last, 2), ElementsAre(1, 2));
}

TEST_P(Lidars, GrazedGroundGivesOneEchoAndASheetAboveItAnother) {
    const Model ground = rectangle({-500, -500}, {500, 500});
    // The mean of height / sine over a Gaussian of elevations, to second order.
    const auto mean_range = [](double height) {
        const double spread = 0.17 / 4 * degree / std::tan(2 * degree);
        return static_cast<float>(height / std::sin(2 * degree) * (1 + spread * spread));
    };
    Lidar lidar{.poses = {{{0, 0, 1.8}, {-1, 0, 0}, {0, 0, 1}}},
                .beams = {{-2}},
                .columns = 1,
                .divergence = 0.17F,
                .returns = 16};
    const Scene scene = scene_of(device(), {ground});
    for (const std::uint32_t subrays : {16, 64, 256}) {
        for (const float resolution : {0.0F, 0.3F}) {
            lidar.subrays = subrays;
            lidar.range_resolution = resolution;
            const std::vector<LidarPoint> points = points_of(scene, lidar);
            ASSERT_EQ(points.size(), 1) << subrays << " " << resolution;
            EXPECT_NEAR(points[0].range, mean_range(1.8), 0.01);
            EXPECT_NEAR(points[0].intensity, std::pow(std::sin(2 * degree), 3) / 1.8 / 1.8, 1e-7);
            EXPECT_EQ(ranges_of(scene, lidar)[0], points[0].range);
        }
    }
    // It takes half of the beam. It is lower than the resolution, but far nearer in range.
    const Scene stepped = scene_of(device(), {rectangle({-500, 0}, {500, 500}, 0.28F), ground});
    lidar.subrays = 64;
    const std::vector<float> ranges = ranges_of(stepped, lidar);
    EXPECT_THAT(std::vector(ranges.begin(), ranges.begin() + 3),
                ElementsAre(FloatNear(mean_range(1.52), 0.2F), FloatNear(mean_range(1.8), 0.2F), infinity));
}

TEST_P(Lidars, OneThatLooksAlongItsUpIsTurnedAsACameraIs) {
    const auto top_of = [&](Vec3 forward, Vec3 up) {
        const Vec3 turn = up.y == 1 ? Vec3{90, 0, 0} : Vec3{0, 0, 0};
        const Lidar lidar{.poses = {{to_double(-forward), forward, up}}, .pulses = {{{1, 0, 1}}}};
        return points_of(scene_of(device(), {wall()}, Transform::place({0, 0, 0}, turn)), lidar)
            .at(0)
            .position;
    };
    EXPECT_LT(distance(top_of({0, -1, 0}, {0, 1, 0}), {0, 0, -1}), 1e-4);
    EXPECT_LT(distance(top_of({0, 1, 0}, {0, 1, 0}), {0, 0, 1}), 1e-4);
    EXPECT_LT(distance(top_of({0, 0, -1}, {0, 0, 1}), {0, 1, 0}), 1e-4);
}

TEST_P(Lidars, PulsesPassTheTransparentPartsOfALeafAndSeeItsTexture) {
    Material material = grey(1);
    material.base_color_texture = Texture{.nearest = true};
    material.alpha_cutoff = 0.5F;
    Model leaf = rectangle({-50, -50}, {50, 50}, 5, material);
    leaf.images = {{2, 1, {{0, 255, 0, 255}, {0, 255, 0, 0}}}};
    const Scene scene = scene_of(device(), {leaf, wall()});
    const ScanOptions options{.textures = TextureCache()};
    const Lidar lidar = fan();
    // The cache must notice another scene.
    ASSERT_EQ(points_of(scene_of(device(), {wall(), wall()}), lidar, options).size(), lidar.size());
    const std::vector<LidarPoint> points = points_of(scene, lidar, options);
    ASSERT_EQ(points.size(), lidar.size());
    for (const LidarPoint& point : points) {
        const bool is_left = point.column <= 18;
        const double cosine = -toward(37 - 2.0 * point.column, lidar.beams[point.beam].elevation).z;
        const double range = (is_left ? 5 : 10) / cosine;
        ASSERT_THAT(point, is_echo(range, (is_left ? 0.7152 : 1) * cosine / range / range));
    }
}

TEST_P(Lidars, EachPatternFiresAtItsOwnTimes) {
    const Scene scene = moving_wall(device(), {0, 0, 2});
    for (const ScanPattern pattern : {ScanPattern::spinning, ScanPattern::raster, ScanPattern::zigzag}) {
        Lidar lidar = fan();
        lidar.pattern = pattern;
        lidar.period = 0.08;
        lidar.start = 0.01;
        lidar.beams[2].delay = 0.005F;
        const std::vector<LidarPoint> points = points_of(scene, lidar, {.time = 1.7e9});
        ASSERT_EQ(points.size(), lidar.size());
        for (const LidarPoint& point : points) {
            const double step =
                pattern == ScanPattern::zigzag && point.beam % 2 == 1 ? 36 - point.column : point.column;
            const double share = pattern == ScanPattern::spinning ? step / 37 : (point.beam + step / 37) / 11;
            ASSERT_NEAR(point.time, 0.01 + 0.08 * share + lidar.beams[point.beam].delay, 1e-7);
            ASSERT_NEAR(point.position.z, 20 * point.time, 1e-4);
        }
    }
    const Lidar table{.poses = {{{0, 0, 10}}},
                      .pulses = {{{3, 0, 4}, 0.1F}, {{-1, 0, 0}, 0}, {{2, 0, 0}, 0.05F}}};
    EXPECT_THAT(ranges_of(scene, table),
                ElementsAre(FloatNear(8 / 0.6F, 1e-4F), infinity, FloatNear(9, 1e-4F)));
}

TEST_P(Lidars, AMovingPlatformAtMapCoordinatesIsPrecise) {
    constexpr Vec3d place{500'000.123, 300, 5'000'000.456}, velocity{30, 0, -20};
    constexpr double clock = 1000;
    Scene scene(device());
    scene.add(bake(wall()), std::array{PreciseTransform::moved({}, place)});
    scene.commit();
    const auto pose_at = [&](double time) {
        return SensorPose{place + Vec3d{0, 0, 10} + velocity * time,
                          to_float(toward(200 * time, 0)),
                          {0, 1, 0},
                          clock + time};
    };
    Lidar driven = fan(), keyed = fan();
    driven.poses = {pose_at(-0.5)};
    driven.velocity = velocity;
    driven.spin = {0, 200, 0};
    keyed.poses = {pose_at(-1), pose_at(-0.6), pose_at(0.03), pose_at(0.5), pose_at(0.7)};
    for (const Lidar& lidar : {driven, keyed}) {
        const auto in = [&](PointFrame frame) {
            return points_of(scene, lidar, {.time = clock, .frame = frame});
        };
        const auto world = in(PointFrame::world), raw = in(PointFrame::sensor),
                   straight = in(PointFrame::sweep);
        ASSERT_EQ(world.size(), lidar.size());
        const auto to_sensor = [](Vec3d v) { return Vec3d{-v.z, -v.x, v.y}; };
        for (std::size_t i = 0; i < world.size(); ++i) {
            const double time = 0.1 * world[i].column / 37, azimuth = 37 - 2.0 * world[i].column;
            const double elevation = lidar.beams[world[i].beam].elevation;
            const Vec3d direction = toward(azimuth + 200 * time, elevation);
            const double range = (10 - 20 * time) / -direction.z;
            const Vec3d point = pose_at(time).position + direction * range;
            ASSERT_LT(distance(world[i].position, point), 1e-4);
            ASSERT_LT(distance(raw[i].position, to_sensor(toward(azimuth, elevation)) * range), 1e-4);
            ASSERT_LT(distance(straight[i].position, to_sensor(point - pose_at(0).position)), 1e-4);
        }
    }
}

TEST_P(Lidars, EachPulseSeesAWalkingCharacterAtItsOwnTime) {
    const auto model = std::make_shared<const Model>(builtin::skinned_creature(1));
    const BakeOptions exact{.deform = Deform::exact, .tolerance = 0.0005F};
    AnimatedScene animated(
        {.objects =
             {{.model = model, .bake = exact, .transforms = {{}}, .clip = 0, .velocity = {0.5, 0, 0}}}},
        device());
    Lidar lidar = animated.lidars().at(0);
    lidar.beams = even_beams(40, -12, 12);
    lidar.columns = 200;
    lidar.period = 0.3;
    const auto ranges_at = [&](double time) {
        animated.pose(time);
        return ranges_of(animated.scene(), lidar);
    };
    std::vector<float> swept(lidar.size());
    animated.scan({&lidar, 1}, {.ranges = swept}, {.time = 0.2});
    const std::vector<float> frozen = ranges_at(0.2);
    int hits = 0, wrong = 0, moved = 0;
    for (std::size_t column = 70; column < 130; column += 3) {
        const std::vector<float> still = ranges_at(0.2 + 0.3 * static_cast<double>(column) / 200);
        for (std::size_t i = column; i < still.size(); i += lidar.columns) {
            hits += still[i] < infinity ? 1 : 0;
            wrong += abs(swept[i] - still[i]) > 0.005F ? 1 : 0;
            moved += abs(frozen[i] - still[i]) > 0.005F ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 100);
    EXPECT_GT(moved, hits / 2);
    EXPECT_LE(wrong, hits / 100);  // Within the tolerance, a pulse may still slip past an outline.
}

TEST_P(Lidars, ManyEqualOneAtATimeInAnyMemory) {
    Scene scene(Device({.kind = GetParam(), .threads = 1}));
    scene.add(bake(wall())).set_ids(std::array{7U});
    scene.add(bake(rectangle({0, -2}, {3, 2}, 4))).set_masks(std::array{2U});
    scene.commit();
    std::vector<Lidar> lidars{
        fan(), fan({1, 1, 8}), one_pulse(), {.poses = {{{0, 0, 9}}}, .beams = even_beams(3, 0, 9)}};
    lidars[0].mask = 1;
    // More rays than a batch holds on one thread.
    lidars[1].divergence = 3;
    lidars[1].subrays = 99;
    lidars[1].returns = 2;
    std::vector<LidarPoint> expected;
    std::size_t slots = 0;
    for (const Lidar& lidar : lidars) {
        for (LidarPoint point : points_of(scene, lidar)) {
            point.lidar = static_cast<std::uint16_t>(&lidar - lidars.data());
            ASSERT_TRUE(point.lidar != 0 || point.id == 7);
            expected.push_back(point);
        }
        slots += lidar.size();
    }
    std::optional<Buffer<LidarPoint>> room;
    std::vector<double> reports;
    scan_points(scene, lidars, [&](std::size_t count) { return room.emplace(scene.device(), count).span(); },
                {.progress = [&](double done) { reports.push_back(done); }});
    EXPECT_TRUE(std::ranges::is_sorted(reports) && reports.back() == 1);
    const auto fields = [](const LidarPoint& p) {
        return std::tuple(p.position, p.range, p.intensity, p.time, p.id, p.column, p.beam, p.lidar,
                          p.return_number);
    };
    EXPECT_TRUE(room && std::ranges::equal(room->download(), expected, {}, fields, fields));

    Buffer<Vec3d> positions(scene.device(), slots);
    scan(scene, lidars, {.positions = positions.span()});
    std::vector<Vec3d> dense = positions.download();
    std::erase_if(dense, [](Vec3d position) { return std::isnan(position.x); });
    EXPECT_TRUE(std::ranges::equal(dense, expected, {}, {}, &LidarPoint::position));
    EXPECT_TRUE(scan_points(scene, {}).empty());
}

TEST_P(Lidars, BadSettingsAreNamed) {
    const Scene scene = moving_wall(device(), {0, 0, 1});
    const float nan = std::nanf("");
    const std::vector<std::pair<Lidar, std::string>> cases{
        {{.period = 0.2}, "fires at 0.1998047 s, but the frame's duration is 0.1 s"},
        {{.poses = {}}, "has no poses"},
        {{.poses = {{}, {}}}, "pose 1 has the time 0"},
        {{.poses = {{}, {.time = 0.05}}}, "poses span only 0 to 0.05 s"},
        {{.poses = {{}, {.time = 1}}, .spin = {0, 1, 0}}, "velocity and spin must be zero"},
        {{.poses = {{.position = {nan, 0, 0}}}}, "position is (nan, 0, 0)"},
        {{.poses = {{.forward = {0, 0, 0}}}}, "forward is (0, 0, 0)"},
        {{.beams = {}}, "number of beams is 0"},
        {{.beams = {{}, {91}}}, "beam 1: elevation is 91, but must be from -90 to 90"},
        {{.columns = 1U << 30}, "but the limit is 1073741824"},
        {{.pulses = {{}, {{0, 0, 0}}}}, "direction of the lidar's pulse 1"},
        {{.pulses = {{.time = nan}}}, "time of the lidar's pulse 0 is nan"},
        {{.min_range = 2, .max_range = 1}, "max_range is 1"},
        {{.divergence = -1}, "divergence is -1"},
        {{.returns = 0}, "number of returns is 0"}};
    for (const auto& [lidar, message] : cases) {
        const std::vector<Lidar> two{fan(), lidar};
        EXPECT_THAT([&] { scan_points(scene, two); },
                    testing::AllOf(fails_with(message), fails_with("lidar 1: ")));
    }
    std::vector<float> few(3);
    EXPECT_THAT([&] { scan(scene, std::array{fan()}, {.times = few}); },
                fails_with("times has room for 3 values, but the sensors give 407"));
    const ScanOptions interrupted{.progress = [](double /*done*/) { throw Error("stop"); }};
    EXPECT_THAT([&] { points_of(scene, fan(), interrupted); }, fails_with("stop"));
}

TETRAY_SUITE_ON_EACH_DEVICE(CameraSensors);

/// Its focal length is 5 pixels.
const CameraSensor front_sensor{{.eye = {0, 0, 2}, .fov = 90}, 13, 10};

/// At a depth of 1.
Vec3 through(std::size_t pixel) {
    const std::size_t row = pixel / 13;
    return {(static_cast<float>(pixel % 13) - 6) / 5, (4.5F - static_cast<float>(row)) / 5, -1};
}

TEST_P(CameraSensors, ATiltedPlaneGivesItsDepthsAndNormalFromEitherSide) {
    const Vec3 normal{0, -std::sin(pi / 9), std::cos(pi / 9)};
    for (const float tilt : {20.0F, 200.0F}) {
        const Scene scene = scene_of(device(), {rectangle({-0.1F, -50}, {50, 50})},
                                     Transform::place({0, 0, 0}, {tilt, 0, 0}));
        const Capture image =
            capture(scene, front_sensor, {.ranges = true, .normals = true, .instances = true});
        EXPECT_TRUE(image.ids.empty() && image.motions.empty());
        for (std::size_t i = 0; i < front_sensor.size(); ++i) {
            const bool hits = through(i).x >= 0;
            const float depth = hits ? -2 * normal.z / dot(through(i), normal) : infinity;
            ASSERT_THAT(image.depths[i], FloatNear(depth, 1e-5F)) << i;
            ASSERT_THAT(image.ranges[i], FloatNear(depth * length(through(i)), 1e-5F));
            ASSERT_THAT(image.normals[i], is_color(hits ? normal : Vec3{0, 0, 0}));
            ASSERT_EQ(image.instances[i], hits ? 0 : no_id);
        }
    }
}

TEST_P(CameraSensors, MotionsFollowTheSurfaceAndTheCamera) {
    const auto motions = [](const Scene& scene, const CameraSensor& camera) {
        return capture(scene, camera, {.depths = false, .motions = true}).motions;
    };
    CameraSensor moving = front_sensor;
    moving.end_camera = {.eye = {-0.2F, -0.1F, 1.5F}, .target = {-0.2F, -0.1F, 0}, .fov = 90};
    const Scene still = scene_of(device(), {wall()});
    for (const std::vector<Vec2>& image :
         {motions(moving_wall(device(), {0.2F, 0.1F, 0.5F}), front_sensor), motions(still, moving)}) {
        for (std::size_t i = 0; i < front_sensor.size(); ++i) {
            const Vec3 step = ((through(i) * 2 + Vec3{0.2F, 0.1F, 0}) / 1.5F - through(i)) * 5;
            ASSERT_NEAR(image[i].x, step.x, 2e-3);
            ASSERT_NEAR(image[i].y, -step.y, 2e-3);
        }
    }
    EXPECT_TRUE(std::isnan(motions(moving_wall(device(), {0, 0, 3}), front_sensor)[0].x));
    EXPECT_THAT([&] { motions(still, front_sensor); },
                fails_with("a frame with a duration or an end_camera"));
}

TEST_P(CameraSensors, ManyEqualOneAtATime) {
    const Scene scene = scene_of(Device({.kind = GetParam(), .threads = 1}), {rectangle({0, 0}, {1, 1})});
    std::vector<CameraSensor> cameras{front_sensor, {{.eye = {1, 0, 2}}, 301, 203}, {front_camera, 1, 1}};
    std::vector<float> expected;
    for (const CameraSensor& camera : cameras)
        std::ranges::copy(capture(scene, camera).depths, std::back_inserter(expected));
    Buffer<float> depths(scene.device(), expected.size());
    capture(scene, cameras, {.depths = depths.span()});
    EXPECT_TRUE(depths.download() == expected);
    cameras[2].width = 0;
    EXPECT_THAT([&] { capture(scene, cameras, {}); }, fails_with("camera 2: the camera's width is 0"));
}

}  // namespace
}  // namespace tetray::test
