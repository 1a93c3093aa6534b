// `tetray bake`, and the other commands on what it writes.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"

namespace tetray::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

Json bake(const Workshop& shop, const std::string& arguments) {
    return Json::parse(shop.succeed("bake " + arguments + " -o out.tetray --json").output);
}

Json first_object(const Workshop& shop, const std::string& arguments) {
    return Json::parse(shop.succeed("info " + arguments + " --json").output).at("objects").at(0);
}

TEST(BakeCommand, ReportsWhatItWrote) {
    const Workshop shop;
    const Json report = bake(shop, "square.gltf");
    EXPECT_EQ(report, (Json{{"triangles", 2},
                            {"tetrahedra", 0},
                            {"max_error", 0},
                            {"deform", "rigid"},
                            {"bytes", shop.read("out.tetray").size()},
                            {"cage_pays_from", nullptr}}));
    EXPECT_EQ(bake(shop, "moving.gltf").at("deform"), "exact");
    const Json swaying = bake(shop, "square.gltf --deform cage --sway 0.2 --tolerance 0.01");
    EXPECT_EQ(swaying.at("deform"), "cage");
    EXPECT_THAT(swaying.at("max_error").get<double>(), testing::AllOf(testing::Gt(0), testing::Le(0.01)));
    EXPECT_THAT(shop.succeed("bake square.gltf -o out.tetray").output, HasSubstr("deform      rigid\n"));
}

TEST(BakeCommand, ItsFileGivesTheModelsHitsUnderTheStoredOptions) {
    const Workshop shop;
    const std::string rays = "0.3,0.6,5,0,0,-1\n0.9,0.2,5,0,0,-1\n";
    bake(shop, "moving.gltf --deform cage");
    EXPECT_EQ(shop.cast("out.tetray --time 0.5", rays),
              shop.cast("moving.gltf --deform cage --time 0.5", rays));
    bake(shop, "ghost.gltf --no-alpha");
    EXPECT_EQ(shop.cast("out.tetray", rays), shop.cast("square.gltf", rays));
}

TEST(BakeCommand, FlagsOverrideTheStoredOptions) {
    const Workshop shop;
    const Json report = bake(shop, "moving.gltf --cage-resolution 3x2X1 --weights nearest-vertex");
    EXPECT_EQ(report.at("deform"), "cage");
    EXPECT_EQ(first_object(shop, "out.tetray").at("tetrahedra"), report.at("tetrahedra"));
    EXPECT_EQ(first_object(shop, "out.tetray --deform exact").at("form"), "exact");
    EXPECT_EQ(first_object(shop, "out.tetray --tolerance 0.01").at("form"), "exact");
}

TEST(BakeCommand, WrongUsageWritesNothing) {
    const Workshop shop;
    const std::vector<std::string> before = shop.listing();
    for (const std::string flags :
         {"-o out.glb", "--cage-resolution 4x4", "--cage-resolution 4x4x129", "--weights nearest-vertex",
          "--sway 2", "--time 1", "--deform exact --cage-resolution 2x2x2"})
        EXPECT_EQ(shop.run("bake square.gltf -o out.tetray " + flags).status, 2) << flags;
    EXPECT_EQ(shop.run("bake absent.glb -o out.tetray").status, 1);
    EXPECT_EQ(shop.listing(), before);
    bake(shop, "square.gltf");
    EXPECT_THAT(shop.run("bake out.tetray -o out.tetray").messages, HasSubstr("would replace the input"));
}

TEST(BakeCommand, TheFoxIsTooSmallForACage) {
    if (!public_assets()) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Workshop shop;
    std::filesystem::copy(public_assets().value_or("") / "characters/Fox.glb", shop.path());
    EXPECT_EQ(bake(shop, "Fox.glb").at("deform"), "exact");
}

}  // namespace
}  // namespace tetray::test
