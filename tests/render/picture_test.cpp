#include <algorithm>
#include <set>

#include "render/fixtures.h"
#include "render/sampler.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Pictures);

/// Soft shadows, occlusion, clouds and edges: every use of random numbers shows.
Picture noisy_picture(const Device& device, std::uint32_t seed) {
    const Scene scene =
        scene_of(device, {rectangle({-1, -1}, {0.7F, 0.4F}), rectangle({0, 0}, {0.3F, 0.2F}, 0.3F)});
    return render(scene, front_camera, {.environment = Environment{.sky = Sky{.clouds = 0.5F}}},
                  {.width = 61, .height = 35, .samples = 20, .seed = seed});
}

TEST(Seeds, GiveOnePictureAtAnyThreadCount) {
    const auto pixels = [](int threads, std::uint32_t seed) {
        return noisy_picture(Device({DeviceKind::cpu, threads}), seed).pixels;
    };
    EXPECT_TRUE(pixels(1, 7) == pixels(2, 7));
    EXPECT_TRUE(pixels(1, 7) == pixels(5, 7));
    EXPECT_FALSE(pixels(1, 7) == pixels(1, 8));
}

TEST_P(Pictures, AgreeWithTheCpu) {
    const Picture picture = noisy_picture(device(), 3);
    const Picture expected = noisy_picture(Device({DeviceKind::cpu, 1}), 3);
    // Devices round sines differently, which can tip a single sample over an edge.
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        ASSERT_THAT(picture.pixels[i], is_color(expected.pixels[i], 0.05F)) << i;
    }
    EXPECT_THAT(mean(picture), is_color(mean(expected), 1e-4F));
}

TEST_P(Pictures, AnEdgePixelShowsItsCoverage) {
    for (const float covered : {0.1F, 0.37F, 0.8F}) {
        const Scene scene = scene_of(device(), {rectangle({-2, -2}, {covered / 4, 2})});
        const Picture picture = render_square(scene, sun_only({0, 0, 1}), 8, 64);
        for (std::uint32_t y = 0; y < 8; ++y)
            EXPECT_THAT(pixel_at(picture, 4, y), is_grey(covered, 1.0F / 64));
    }
}

TEST_P(Pictures, ProgressRisesToOne) {
    std::vector<double> reports;
    render(scene_of(device(), {}), {}, {}, {50, 30, 40, 0, [&](double done) { reports.push_back(done); }});
    ASSERT_GT(reports.size(), 1);
    EXPECT_TRUE(std::ranges::is_sorted(reports));
    EXPECT_EQ(reports.back(), 1);
}

TEST(Options, BadOnesAreNamed) {
    const Scene scene = scene_of(Device({.kind = DeviceKind::cpu}), {});
    EXPECT_THAT([&] { render(scene, {}, {}, {.width = 0}); },
                fails_with("width is 0, but must be from 1 to"));
    EXPECT_THAT([&] { render(scene, {}, {}, {.height = 4'000'000'000}); },
                fails_with("height is 4000000000"));
    EXPECT_THAT([&] { render(scene, {}, {}, {.samples = 0}); }, fails_with("samples is 0"));
}

TEST(Samples, EachAlignedRunFillsEveryGridOfItsSize) {
    constexpr std::uint32_t count = 64;
    for (std::uint32_t run = 0; run < 20; ++run) {
        for (std::uint32_t columns = 1; columns <= count; columns *= 2) {
            const std::uint32_t rows = count / columns;
            std::set<std::pair<int, int>> cells;
            for (std::uint32_t i = 0; i < count; ++i) {
                const Vec2 point = Sampler{run, run * count + i}.draw(SampleUse::sun);
                cells.emplace(point.x * columns, point.y * rows);
            }
            EXPECT_EQ(cells.size(), count);
        }
    }
}

std::array<std::uint8_t, 4> shown(Vec3 radiance) {
    return Picture{1, 1, {radiance}}.to_image().pixels.at(0);
}

TEST(ToneMap, ShowsMidtonesAsPlainSrgb) {
    EXPECT_THAT(shown({0.5F, 0.18F, 0.002F}), testing::ElementsAre(188, 118, 7, 255));
    EXPECT_THAT(shown({-1, NAN, 0}), testing::ElementsAre(0, 0, 0, 255));
    EXPECT_THAT(shown({infinity, 0, 0}), testing::ElementsAre(255, 255, 255, 255));
    EXPECT_THAT(([] { Picture{2, 2, {}}.to_image(); }), fails_with("2 x 2, but has 0 pixels"));
}

TEST(ToneMap, BrightensSteadilyAndKeepsTheHue) {
    const auto linear = [](std::uint8_t byte) { return std::pow((byte / 255.0 + 0.055) / 1.055, 2.4); };
    std::array<std::uint8_t, 4> last{};
    for (int step = 0; step < 12; ++step) {
        const auto color = shown(Vec3{1, 0.4F, 0.1F} * (0.3F * std::pow(1.3F, static_cast<float>(step))));
        for (int part = 0; part < 3; ++part) EXPECT_GE(color[part], last[part]);
        const double hue = (linear(color[1]) - linear(color[2])) / (linear(color[0]) - linear(color[2]));
        EXPECT_NEAR(hue, 1.0 / 3, 0.03);
        last = color;
    }
}

}  // namespace
}  // namespace tetray::test
