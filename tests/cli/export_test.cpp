#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "cli/command.h"
#include "support/devices.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

constexpr const char* every_form = R"(object = [
    { model = "square.gltf", scale = [-3, 2, 1] },
    { model = "moving.gltf", scatter = { count = 4, area = 4 } },
    { model = "moving.gltf", deform = "cage", scatter = { count = 4, area = 4 } },
    { model = "square.gltf", sway = 0.3, deform = "cage", scatter = { count = 4, area = 4 } },
    { model = "square.gltf", sway = 0.3, cage_resolution = 3, scatter = { count = 0 } }])";

TETRAY_SUITE_ON_EACH_DEVICE(Export);

TEST_P(Export, RaysCastAtTheFileGiveTheHitsOfTheScene) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", every_form);
    std::seed_seq seed{1};
    std::mt19937 engine(seed);
    std::uniform_real_distribution<float> draw(-1, 1);
    std::string rays;
    for (int ray = 0; ray < 500; ++ray) {
        const std::array place{draw(engine), draw(engine), draw(engine)};
        rays += fmt::format("{},{},9,{},0,-9\n", 3 * place[0], 0.5F + place[1] / 2, place[2]);
    }
    const std::vector<HitRow> expected = shop.cast("scene.toml --time 0.7 --all", rays);
    EXPECT_GT(expected.size(), 500);
    for (const std::string file : {"posed.PLY", "posed.obj"}) {
        shop.succeed("export scene.toml --time 0.7 -o " + file);
        const std::vector<HitRow> found = shop.cast(file + " --all", rays);
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t row = 0; row < found.size(); ++row) {
            ASSERT_EQ(found[row][0], expected[row][0]);
            ASSERT_NEAR(found[row][1], expected[row][1], 1e-4);
        }
    }
}

TEST_P(Export, TheCageFollowsTheClipAndLeavesOutOtherObjects) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", R"(object = [{ model = "square.gltf", position = [50, 0, 0] },
                                          { model = "moving.gltf", cage_resolution = 2 }])");
    const auto cage_at = [&](const std::string& time) {
        shop.succeed("export scene.toml --cage -o cage.ply --time " + time);
        return load(shop.path() / "cage.ply").mesh.positions;
    };
    const std::vector<Vec3> before = cage_at("0"), after = cage_at("1.5");
    ASSERT_EQ(before.size(), after.size());
    for (std::size_t i = 0; i < before.size(); ++i) {
        EXPECT_LT(before[i].x, 10);
        EXPECT_LT(length(after[i] - before[i] - Vec3{0, 0, 1.5F}), 1e-3);
    }
}

TEST(ExportLimits, ASceneOfTooManyTrianglesIsRefused) {
    const Workshop shop;
    std::string model = "v 0 0 0\nv 1 0 0\n";
    for (int i = 0; i < 1001; ++i) model += fmt::format("v 0 1 {}\nf 1 2 -1\n", i);
    shop.write("fan.obj", model);
    shop.write("scene.toml", "object = { model = 'fan.obj', scatter.count = 100000 }");
    const auto before = shop.listing();
    const Outcome outcome = shop.run("export scene.toml -o all.ply");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.messages, testing::HasSubstr("100100000 triangles, but the limit is 100000000"));
    EXPECT_EQ(shop.listing(), before);
}

}  // namespace
}  // namespace tetray::test
