#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "cli/command.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Baked positions are quantised.
constexpr double closeness = 1e-4;

/// Straight down onto triangle 0 of the square, at u = 0.5 and v = 0.25.
constexpr const char* probe = "0.75,0.25,5,0,0,-1\n";

constexpr const char* two_layers = R"(
    [[object]]
    model = "square.gltf"
    position = [0, 0, 1]
    [[object]]
    model = "moving.gltf")";

auto is_row(const HitRow& row) {
    return testing::Pointwise(testing::DoubleNear(closeness), row);
}

auto is_probe_hit(double ray, double t, double instance = 0) {
    return is_row({ray, t, instance, 0, 0.5, 0.25});
}

HitRow miss(double ray) {
    return {ray, infinity, -1, -1, 0, 0};
}

TETRAY_SUITE_ON_EACH_DEVICE(Cast);

TEST_P(Cast, NamesTheSourceTriangleFromBothSidesInEveryForm) {
    const Workshop shop(GetParam());
    for (const std::string deform : {"auto", "cage", "exact"}) {
        EXPECT_THAT(shop.cast("square.gltf --deform " + deform,
                              probe + std::string("0.25,0.75,-3,0,0,2\n2,2,5,0,0,-1\n")),
                    ElementsAre(is_probe_hit(0, 5), is_row({1, 1.5, 0, 1, 0.25, 0.5}), miss(2)))
            << deform;
    }
}

TEST_P(Cast, UnusableRaysMissAndHarmNoOther) {
    const std::string rays =
        "nan,0.25,5,0,0,-1,0\n0.75,0.25,5,0,0,0,0\n0.75,0.25,5,0,0,-1,nan\n0.75,0.25,5,0,0,-1,1\n";
    EXPECT_THAT(Workshop(GetParam()).cast("moving.gltf", rays),
                ElementsAre(miss(0), miss(1), miss(2), is_probe_hit(3, 4)));
}

TEST_P(Cast, NoRaysGiveNoRowsAndNoObjectsGiveMisses) {
    const Workshop shop(GetParam());
    EXPECT_THAT(shop.cast("moving.gltf", ""), ElementsAre());
    EXPECT_THAT(shop.cast("moving.gltf --all", "ox,oy,oz,dx,dy,dz,time\n"), ElementsAre());
    shop.write("empty.toml", "");
    EXPECT_THAT(shop.cast("empty.toml", probe), ElementsAre(miss(0)));
    shop.write("none.toml", "[object]\nmodel = 'moving.gltf'\nsway = 0.1\nscatter.count = 0");
    EXPECT_THAT(shop.cast("none.toml", probe), ElementsAre(miss(0)));
}

TEST_P(Cast, AModelPlaysItsFirstClipInALoop) {
    const Workshop shop(GetParam());
    EXPECT_THAT(shop.cast("moving.gltf --time 0.5", probe), ElementsAre(is_probe_hit(0, 4.5)));
    EXPECT_THAT(shop.cast("moving.gltf --time 1000001.25", probe), ElementsAre(is_probe_hit(0, 3.75)));
    EXPECT_THAT(shop.cast("moving.gltf --time -0.5", probe), ElementsAre(is_probe_hit(0, 3.5)));
}

TEST_P(Cast, EachRaySeesThePoseAtItsOwnTime) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", two_layers);
    std::mt19937 random(1);
    std::string rays;
    std::vector<testing::Matcher<HitRow>> nearest;
    std::vector<testing::Matcher<HitRow>> all;
    for (int ray = 0; ray < 200; ++ray) {
        const double time = 0.05 + 0.1 * static_cast<double>(random() % 20);
        const bool aside = random() % 4 == 0;
        rays += fmt::format("{},0.25,5,0,0,-1,{}\n", aside ? 2 : 0.75, time);
        if (aside) {
            nearest.emplace_back(miss(ray));
            continue;
        }
        std::array layers{is_probe_hit(ray, 4, 0), is_probe_hit(ray, 5 - time, 1)};
        nearest.emplace_back(layers[time > 1 ? 1 : 0]);
        all.insert(all.end(), {nearest.back(), layers[time > 1 ? 0 : 1]});
    }
    EXPECT_THAT(shop.cast("scene.toml --time 7", rays), testing::ElementsAreArray(nearest));
    EXPECT_THAT(shop.cast("scene.toml --all", rays), testing::ElementsAreArray(all));
}

TEST_P(Cast, AlphaMasksHoldUnlessTurnedOff) {
    const Workshop shop(GetParam());
    EXPECT_THAT(shop.cast("ghost.gltf", probe), ElementsAre(miss(0)));
    EXPECT_THAT(shop.cast("ghost.gltf --no-alpha", probe), ElementsAre(is_probe_hit(0, 5)));
}

TEST_P(Cast, SwayMovesTheTopWithinItsLimitAndNotTheRoot) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", "[wind]\ndirection = [0, 0, 1]\n[[object]]\nmodel = 'square.gltf'\nsway = 0.1");
    std::string rays;
    for (int step = 0; step < 20; ++step)
        rays += fmt::format("0.5,0.0001,5,0,0,-1,{0}\n0.5,0.9,5,0,0,-1,{0}\n", 0.3 * step);
    double farthest = 0;
    for (const HitRow& row : shop.cast("scene.toml", rays)) {
        const bool is_root = std::fmod(row[0], 2) == 0;
        EXPECT_NEAR(row[1], 5, is_root ? closeness : 0.1);
        farthest = std::max(farthest, 5 - row[1]);
    }
    EXPECT_GT(farthest, 0.02);
}

TEST_P(Cast, NumPyFilesHoldTheSameFloatsAsText) {
    const Workshop shop(GetParam());
    const std::vector<float> rays{0.1F, 0.7F, 3.3F, 0.01F, 0.02F, -0.9F, 2, 2, 5, 0, 0, -1};
    shop.write("rays.npy",
               npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 6), }", bytes_of(rays)));
    shop.succeed("cast square.gltf --rays rays.npy -o hits.NPY");
    const std::string file = shop.read("hits.NPY");
    EXPECT_THAT(file, HasSubstr("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 6"));
    std::vector<HitRow> text = shop.cast("square.gltf", "0.1,0.7,3.3,0.01,0.02,-0.9\n2,2,5,0,0,-1\n");
    EXPECT_NEAR(text.at(0)[1], 3.3 / 0.9, closeness);
    for (double& value : text[0]) value = static_cast<float>(value);
    EXPECT_EQ(npy_elements<HitRow>(file), text);
}

TEST_P(Cast, LongTablesKeepTheirOrder) {
    constexpr int count = 60'000;
    const Workshop shop(GetParam());
    shop.write("scene.toml", two_layers);
    std::string rays;
    for (int ray = 0; ray < count; ++ray)
        rays += fmt::format("{},0.25,{},0,0,-1\n", ray % 3 == 0 ? 2 : 0.75, 2 + ray % 7);
    const std::vector<HitRow> rows = shop.cast("scene.toml --all", rays);
    ASSERT_EQ(rows.size(), count / 3 * 4);
    auto row = rows.begin();
    for (int ray = 0; ray < count; ++ray) {
        if (ray % 3 == 0) continue;
        ASSERT_THAT(*row++, is_probe_hit(ray, 1 + ray % 7, 0));
        ASSERT_THAT(*row++, is_probe_hit(ray, 2 + ray % 7, 1));
    }
}

}  // namespace
}  // namespace tetray::test
