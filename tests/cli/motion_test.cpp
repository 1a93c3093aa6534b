// Velocity, spin, the shutter, and the windows of time in which `cast` commits.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "cli/command.h"
#include "support/devices.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

using testing::HasSubstr;

constexpr double clock_time = 1.7e9;

/// The default, for the unit square.
constexpr double tolerance = 0.005 * std::numbers::sqrt2;

/// `count` even steps from `first` to `last`, shuffled.
std::vector<double> sweep(double first, double last, int count) {
    std::vector<double> times(count);
    for (int i = 0; i < count; ++i) times[i] = first + (last - first) * i / (count - 1);
    std::shuffle(times.begin(), times.end(), std::mt19937(1));
    return times;
}

std::string rays_at(const std::vector<double>& times, const std::string& ray = "0.75,0.25,5,0,0,-1") {
    std::string rays;
    for (const double time : times) rays += fmt::format("{},{}\n", ray, time);
    return rays;
}

/// Of the rays that were cast last.
std::string summary(const Workshop& shop, const std::string& scene) {
    return shop.succeed("cast --rays rays.csv -o hits.csv " + scene).messages;
}

TETRAY_SUITE_ON_EACH_DEVICE(Motion);

TEST_P(Motion, ASweepIsOneCommitOnAnyClock) {
    const Workshop shop(GetParam());
    for (const double start : {0.0, clock_time}) {
        const std::vector<double> times = sweep(start + 0.5, start + 0.6, 1000);
        const std::vector<HitRow> rows = shop.cast("moving.gltf", rays_at(times));
        ASSERT_EQ(rows.size(), times.size());
        for (std::size_t ray = 0; ray < rows.size(); ++ray)
            ASSERT_NEAR(rows[ray][1], 5 - (times[ray] - start), 1e-4);
        EXPECT_THAT(summary(shop, "moving.gltf"), testing::ContainsRegex("commits +1, with [0-9]+ keys"));
    }
}

TEST_P(Motion, AFewTimesGetStillCommits) {
    const Workshop shop(GetParam());
    shop.write("rays.csv", rays_at({0.5, 0.51, 0.5, 0.52}));
    EXPECT_THAT(summary(shop, "moving.gltf"), HasSubstr("3, all still"));
}

TEST_P(Motion, NoRaySeesAClipHalfwayThroughItsJump) {
    const Workshop shop(GetParam());
    shop.write("scene.toml",
               "object = [{ model = 'moving.gltf' }, { model = 'square.gltf', position = [0, 0, -1] }]");
    for (const auto& [first, last] :
         {std::pair(1.5, 4.5), {1.9, 2.0}, {clock_time - 0.05, clock_time + 0.05}}) {
        const std::vector<double> times = sweep(first, last, 3001);
        const std::vector<HitRow> rows = shop.cast("scene.toml --all", rays_at(times));
        ASSERT_EQ(rows.size(), 2 * times.size());
        for (std::size_t ray = 0; ray < times.size(); ++ray) {
            ASSERT_EQ(rows[2 * ray][0], ray);
            ASSERT_NEAR(rows[2 * ray][1], 5 - std::fmod(times[ray], 2), tolerance) << times[ray];
            ASSERT_NEAR(rows[2 * ray + 1][1], 6, 1e-4);
        }
        EXPECT_THAT(summary(shop, "scene.toml"),
                    testing::ContainsRegex("commits +[0-9]{1,2}, with [^;]*\n(rebuilt|load)"));
    }
}

TEST_P(Motion, AFastClipIsFollowedInEitherDirection) {
    const Workshop shop(GetParam());
    for (const double speed : {997.0, -997.0}) {
        shop.write("scene.toml", fmt::format("object = {{ model = 'moving.gltf', speed = {} }}", speed));
        const std::vector<double> times = sweep(0.0001, 0.1, 3000);
        const std::vector<HitRow> rows = shop.cast("scene.toml", rays_at(times));
        for (std::size_t ray = 0; ray < times.size(); ++ray)
            ASSERT_NEAR(rows.at(ray)[1], 5 - std::fmod(200 + speed * times[ray], 2), tolerance) << times[ray];
    }
}

TEST_P(Motion, WindowsThatLackKeysAreSplit) {
    const Workshop shop(GetParam());
    shop.write(
        "scene.toml",
        "wind = { direction = [0, 0, 1], frequency = 211 }\nobject = { model = 'square.gltf', sway = 0.3 }");
    const std::string ray = "0.5,0.8,5,0,0,-1";
    const std::vector<double> times = sweep(0, 0.1, 5000);
    const std::vector<HitRow> rows = shop.cast("scene.toml", rays_at(times, ray));
    EXPECT_THAT(summary(shop, "scene.toml"), HasSubstr("lacked keys"));
    for (int row = 0; row < 10; ++row)
        EXPECT_NEAR(rows.at(row)[1], shop.cast("scene.toml", rays_at({times[row]}, ray)).at(0)[1], tolerance);
}

TEST_P(Motion, RaysMeetAMovingSpinningSquareWhereItIs) {
    const Workshop shop(GetParam());
    shop.write("scene.toml",
               "object = { model = 'square.gltf', position = [3, 0, 1], velocity = [0, 0, 2], spin = [0, 0, "
               "9000] }");
    const std::vector<double> times = sweep(-0.2, 0.3, 2000);
    std::string rays;
    for (const double time : times) {
        // Above the square's own point (0.75, 0.25).
        const double angle = 50 * std::numbers::pi * time, x = std::cos(angle), y = std::sin(angle);
        rays += fmt::format("{},{},5,0,0,-1,{}\n", 3 + 0.75 * x - 0.25 * y, 0.75 * y + 0.25 * x, time);
    }
    const std::vector<HitRow> rows = shop.cast("scene.toml", rays);
    for (std::size_t ray = 0; ray < times.size(); ++ray) {
        const HitRow expected{static_cast<double>(ray), 4 - 2 * times[ray], 0, 0, 0.5, 0.25};
        ASSERT_THAT(rows.at(ray), testing::Pointwise(testing::DoubleNear(1e-4), expected));
    }
}

TEST_P(Motion, WindOnAMovingCopyMatchesStillFrames) {
    const Workshop shop(GetParam());
    for (const std::string motion : {"", "velocity = [100, 0, 0]", "spin = [0, 300, 0]"}) {
        shop.write("scene.toml",
                   "[wind]\ndirection = [1, 0, 2]\n[object]\nmodel = 'square.gltf'\nsway = 0.3\n" + motion);
        const auto ray_at = [&](double time) {
            return fmt::format("{},0.8,5,0,0,-1,{}\n", 0.5 + (motion.starts_with('v') ? 100 * time : 0),
                               time);
        };
        const std::vector<double> times = sweep(0, 0.1, 2000);
        std::string rays;
        for (const double time : times) rays += ray_at(time);
        const std::vector<HitRow> rows = shop.cast("scene.toml", rays);
        for (int ray = 0; ray < 6; ++ray)
            EXPECT_NEAR(rows.at(ray)[1], shop.cast("scene.toml", ray_at(times[ray])).at(0)[1], tolerance)
                << motion;
    }
}

TEST_P(Motion, EachCopySpinsAboutItsOwnOrigin) {
    const Workshop shop(GetParam());
    shop.write(
        "scene.toml",
        "object = { model = 'square.gltf', scatter.count = 3, velocity = [0, 4, 0], spin = [90, 0, 0] }");
    const auto corners_at = [&](const std::string& time) {
        shop.succeed("export scene.toml -o posed.ply --time " + time);
        return load(shop.path() / "posed.ply").mesh.positions;
    };
    const std::vector<Vec3> before = corners_at("0"), after = corners_at("1");
    ASSERT_EQ(before.size(), after.size());
    for (std::size_t i = 0; i < before.size(); ++i) {
        const Vec3 pivot = before[i - i % (before.size() / 3)], arm = before[i] - pivot;
        EXPECT_LT(length(after[i] - pivot - Vec3{arm.x, 4 - arm.z, arm.y}), 1e-4);
    }
}

TEST_P(Motion, TheShutterOpensAtTheFramesTime) {
    const Workshop shop(GetParam());
    // At time 1 the square's right edge is at the left of the picture, and half a second later at its right.
    shop.write("scene.toml", R"(
        camera = { eye = [0, 0, 1], target = [0, 0, 0], fov = 90, shutter = 0.5 }
        sun = { direction = [0, 0, 1], intensity = 6.2831853, radius = 0 }
        object = { model = "square.gltf", scale = 10, position = [-15, -5, 0], velocity = [4, 0, 0] })");
    for (const auto& [option, reach] : {std::pair("", 1.0), {"--shutter 0.25", 0.5}, {"--shutter 0", 1e-9}}) {
        const std::vector<float> values =
            shop.render(fmt::format("scene.toml --time 1 --size 8x8 --samples 1024 {}", option));
        for (int x = 0; x < 8; ++x)
            EXPECT_NEAR(values.at(3 * x), std::max(0.0, 1 - (x + 0.5) / 8 / reach), 0.02) << option;
    }
}

TEST_P(Motion, WholeTurnsBlurIntoRings) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", R"(
        camera = { eye = [0, 0, 1], target = [0, 0, 0], fov = 60 }
        sun = { direction = [0, 0, 1], intensity = 6.2831853, radius = 0 }
        object = { model = "square.gltf", spin = [0, 0, -720] })");
    EXPECT_THAT(shop.render("scene.toml --shutter 1 --size 8x8 --samples 1024"),
                testing::Each(testing::FloatNear(0.25F, 0.04F)));
    const Outcome refused = shop.run("render scene.toml --shutter 8 -o out.png");
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.messages, HasSubstr("5760 degrees in 8 s, but the limit in one frame is 5670"));
    EXPECT_EQ(shop.run("render scene.toml --shutter -1 -o out.png").status, 2);
}

}  // namespace
}  // namespace tetray::test
