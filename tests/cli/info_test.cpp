// The tests that read JSON: `tetray info`, and the reference hits of the public models.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "io/files.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

constexpr const char* three_forms = R"(
    [[object]]
    model = "square.gltf"
    position = [-20, 0, 0]
    [[object]]
    model = "moving.gltf"
    scatter = { count = 3, area = 2 }
    [[object]]
    model = "square.gltf"
    sway = 0.1
    deform = "cage"
    cage_resolution = 1
    scatter = { count = 1000, area = 2 })";

TETRAY_SUITE_ON_EACH_DEVICE(Info);

TEST_P(Info, CountsEveryCopyAndNamesItsForm) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", three_forms);
    const Json info = Json::parse(shop.succeed("info scene.toml --json").output);
    EXPECT_EQ(info.at("instances"), 1004);
    EXPECT_EQ(info.at("triangles"), 2008);
    EXPECT_GT(info.at("bytes"), 0);
    EXPECT_NEAR(info.at("bounds").at(0).at(0).get<double>(), -20, 1e-3);
    const Json& objects = info.at("objects");
    ASSERT_EQ(objects.size(), 3);
    EXPECT_EQ(objects[0].at("form"), "rigid");
    EXPECT_EQ(objects[1].at("form"), "exact");
    EXPECT_EQ(objects[1].at("clips").at(1), Json({{"name", "Sink"}, {"duration", 2}}));
    EXPECT_EQ(objects[2].at("form"), "cage");
    EXPECT_EQ(objects[2].at("first_instance"), 4);
    EXPECT_EQ(objects[1].at("max_error"), 0);
    EXPECT_GT(objects[2].at("max_error"), 0);
    EXPECT_GT(info.at("tetrahedra"), 0);
    EXPECT_EQ(info.at("tetrahedra"), 1000 * objects[2].at("tetrahedra").get<int>());
    EXPECT_THAT(shop.succeed("info scene.toml").output,
                testing::AllOf(HasSubstr("2,008"), HasSubstr("max_error"), HasSubstr("\"Sink\", 2 s")));
}

TEST_P(Info, TheCommandLineOverridesTheFile) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", three_forms);
    const auto tetrahedra = [&](const std::string& options) {
        return Json::parse(shop.succeed("info scene.toml --json " + options).output)
            .at("tetrahedra")
            .get<int>();
    };
    EXPECT_EQ(tetrahedra("--deform exact"), 0);
    EXPECT_GT(tetrahedra("--tolerance 0.001"), tetrahedra(""));
}

TEST_P(Info, SummariesNameEachFormAndStayShort) {
    const Workshop shop(GetParam());
    const auto summary = [&](const std::string& scene) {
        shop.write("scene.toml", scene);
        return shop.succeed("render scene.toml -o a.png --size 8x8 --samples 1").messages;
    };
    EXPECT_THAT(summary(three_forms),
                testing::AllOf(testing::ContainsRegex("3 x .*moving.gltf: exact\n"),
                               testing::ContainsRegex("1,000 x .*square.gltf: cage of [0-9]+ tetrahedra\n")));
    std::string many;
    for (int i = 1; i <= 9; ++i)
        many += fmt::format("[[object]]\nmodel = 'moving.gltf'\ndeform = 'cage'\ntolerance = 0.0{}\n", i);
    EXPECT_THAT(summary(many), testing::AllOf(HasSubstr("tetrahedra, max_error "), HasSubstr(" 5 more")));
}

void expect_reference_hits(const Workshop& shop, const std::filesystem::path& assets, const Json& reference) {
    const Json model = std::filesystem::absolute(assets / reference.at("file").get<std::string>()).string();
    const Json clip = reference.at("clip").is_null() ? Json(false) : reference.at("clip");
    shop.write("scene.toml", fmt::format("[[object]]\nmodel = {}\nclip = {}", model.dump(), clip.dump()));
    std::string rays;
    for (const Json& ray : reference.at("rays"))
        rays += fmt::format("{}\n", fmt::join(ray.get<std::vector<double>>(), ","));
    const auto rows = shop.cast("scene.toml --no-alpha --time " + reference.at("time").dump(), rays);

    const auto [lower, upper] = reference.at("bounds").get<std::array<std::array<double, 3>, 2>>();
    const double radius = std::hypot(upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]) / 2;
    ASSERT_EQ(rows.size(), reference.at("t").size());
    for (std::size_t ray = 0; ray < rows.size(); ++ray) {
        const Json& t = reference.at("t")[ray];
        const double expected = t.is_null() ? infinity : t.get<double>();
        ASSERT_THAT(rows[ray][1], testing::DoubleNear(expected, 2e-4 * radius)) << "ray " << ray;
    }
}

TETRAY_SUITE_ON_EACH_DEVICE(CastPublicModels);

TEST_P(CastPublicModels, MatchesEveryReference) {
    const auto assets = public_assets();
    if (!assets) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Workshop shop(GetParam());
    int checked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*assets / "references")) {
        SCOPED_TRACE(entry.path().filename().string());
        EXPECT_NO_THROW(expect_reference_hits(shop, *assets, Json::parse(read_file(entry.path()))));
        ++checked;
    }
    EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace tetray::test
