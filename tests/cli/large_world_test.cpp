// A scene at map coordinates gives what it does at zero.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "cli/command.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

constexpr Vec3d zero{0, 0, 0}, map_place{500'000.123, 0, 5'000'000.456};

std::string text_of(Vec3d v) {
    return fmt::format("{},{},{}", v.x, v.y, v.z);
}

std::string camera(Vec3d at) {
    return fmt::format("[camera]\neye = [{}]\ntarget = [{}]\n", text_of(at + Vec3d{0.3, 2, 7}), text_of(at));
}

std::string village(Vec3d at) {
    return fmt::format(R"(
        [[object]]
        model = "square.gltf"
        position = [{0}]
        sway = 0.4
        scatter = {{ count = 20, area = 5 }}
        [[object]]
        model = "moving.gltf"
        position = [{0}]
        velocity = [1, 0, 0]
        spin = [0, 40, 0]
        scatter = {{ count = 10, area = 5 }}
        )",
                       text_of(at));
}

/// A file that holds three walls at `at`.
std::string tent(Vec3d at) {
    std::string model;
    for (const Vec3d corner : {Vec3d{-2, 0, -2}, {2, 0, -2}, {0, 0, 2}, {0, 2, 0}})
        model += fmt::format("v {} {} {}\n", at.x + corner.x, at.y + corner.y, at.z + corner.z);
    return model + "f 1 2 4\nf 2 3 4\nf 3 1 4\n";
}

/// Rays around each of the places in turn.
std::string rays_around(const std::vector<Vec3d>& places) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> draw(-1, 1);
    std::string rays;
    for (int ray = 0; ray < 600; ++ray) {
        const Vec3d start{2 * draw(engine), 0.5 + draw(engine) / 2, 8};
        const double time = 0.7 + draw(engine) / 20;
        for (const Vec3d place : places) rays += fmt::format("{},0,0,-1,{}\n", text_of(place + start), time);
    }
    return rays;
}

void expect_same_hits(const std::vector<HitRow>& found, const std::vector<HitRow>& expected) {
    ASSERT_EQ(found.size(), expected.size());
    EXPECT_GT(std::ranges::count_if(expected, [](const HitRow& row) { return row[2] >= 0; }), 200);
    for (std::size_t row = 0; row < found.size(); ++row)
        ASSERT_THAT(found[row], testing::Pointwise(testing::DoubleNear(1e-3), expected[row]));
}

void expect_same_picture(const Workshop& shop, const std::string& scene, const std::string& other) {
    const std::string options = " --size 48x32 --time 0.7 --shutter 0.05";
    const std::vector<float> found = shop.render(scene + options), expected = shop.render(other + options);
    double sum = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) sum += std::abs(found.at(i) - expected[i]);
    EXPECT_LT(sum / static_cast<double>(expected.size()), 1e-4);
}

TETRAY_SUITE_ON_EACH_DEVICE(MapCoordinates);

TEST_P(MapCoordinates, ASceneGivesTheSameHitsAndPictures) {
    const Workshop shop(GetParam());
    for (const bool is_framed : {true, false}) {
        shop.write("near.toml", (is_framed ? "" : camera(zero)) + village(zero));
        shop.write("far.toml", (is_framed ? "" : camera(map_place)) + village(map_place));
        expect_same_picture(shop, "far.toml", "near.toml");
    }
    expect_same_hits(shop.cast("far.toml --all", rays_around({map_place})),
                     shop.cast("near.toml --all", rays_around({zero})));
}

TEST_P(MapCoordinates, AModelFileGivesTheSameHitsAndPictures) {
    const Workshop shop(GetParam());
    constexpr Vec3d surveyed{500'000, 0, 5'000'000};
    shop.write("near.obj", tent(zero));
    shop.write("far.obj", tent(surveyed));
    expect_same_hits(shop.cast("far.obj", rays_around({surveyed})),
                     shop.cast("near.obj", rays_around({zero})));
    expect_same_picture(shop, "far.obj", "near.obj");

    // Scale and rotation act about the file's zero, and all else about the model.
    const std::string keys =
        "scale = 1.1\nrotation = [0, 30, 0]\nsway = 0.3\nspin = [0, 50, 0]\nscatter = { count = 3, area = 2 "
        "}";
    shop.write("near.toml", "[object]\nmodel = 'near.obj'\n" + keys);
    shop.write("far.toml", "[object]\nmodel = 'far.obj'\n" + keys);
    const double cosine = std::sqrt(0.75);
    const Vec3d turned =
        Vec3d{surveyed.x * cosine + surveyed.z / 2, 0, surveyed.z * cosine - surveyed.x / 2} * 1.1;
    expect_same_hits(shop.cast("far.toml", rays_around({turned})),
                     shop.cast("near.toml", rays_around({zero})));
}

TEST_P(MapCoordinates, AMixedSceneIsRightAroundEachRayAndTheCamera) {
    const Workshop shop(GetParam());
    // Each has the same first object and instance numbers, and so the same wind, but needs only one origin.
    const auto write = [&](const std::string& name, Vec3d shift, Vec3d eye) {
        shop.write(name, camera(eye + shift) + village(shift) + village(map_place + shift));
    };
    write("mixed.toml", zero, map_place);
    write("shifted.toml", -map_place, map_place);
    expect_same_picture(shop, "mixed.toml", "shifted.toml");
    const std::vector<HitRow> found = shop.cast("mixed.toml", rays_around({zero, map_place}));
    const std::array expected{shop.cast("mixed.toml", rays_around({zero})),
                              shop.cast("shifted.toml", rays_around({zero}))};
    for (std::size_t side = 0; side < 2; ++side) {
        std::vector<HitRow> own;
        for (std::size_t row = side; row < found.size(); row += 2)
            own.emplace_back(found[row])[0] = std::floor(found[row][0] / 2);
        expect_same_hits(own, expected[side]);
    }
}

TEST_P(MapCoordinates, RaysFromAfarShareTheOriginOfWhatTheySee) {
    const Workshop shop(GetParam());
    shop.write("rays.csv", "1e5,0,0,-1,0,0\n0,1e6,0,0,-1,0\n0.5,0.5,-1e7,0,0,1\n1e300,inf,0,0,0,1\n");
    EXPECT_THAT(shop.succeed("cast square.gltf --rays rays.csv -o hits.csv").messages,
                testing::Not(testing::HasSubstr("origins")));
}

TEST_P(MapCoordinates, ExportAndInfoGiveThePlacesInTheWorld) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", fmt::format(R"(object = [{{ model = "square.gltf", position = [0.001, 0, 0] }},
                                                      {{ model = "square.gltf", position = [{}] }}])",
                                         text_of(map_place)));
    shop.succeed("export scene.toml -o all.obj");
    EXPECT_THAT(shop.read("all.obj"),
                testing::AllOf(testing::HasSubstr("v 0.001 0 0\n"),
                               testing::ContainsRegex("v 500000.12(3|29)[0-9]* 0 5000000.45(6|59)")));
    shop.succeed("export scene.toml -o all.ply");
    const std::string ply = shop.read("all.ply"), end = "end_header\n";
    EXPECT_THAT(ply, testing::HasSubstr("property double x"));
    EXPECT_EQ(ply.substr(ply.find(end) + end.size(), sizeof(Vec3d)), bytes_of<double>({0.001F, 0, 0}));
    EXPECT_NE(ply.find(bytes_of<double>({500'000.0 + 0.123F, 0, 5'000'000.0 + 0.456F})), std::string::npos);

    const auto bounds = nlohmann::json::parse(shop.succeed("info scene.toml --json").output).at("bounds");
    EXPECT_NEAR(bounds[0][0].get<double>(), 0.001, 1e-3);
    EXPECT_NEAR(bounds[1][0].get<double>(), map_place.x + 1, 1e-3);
    EXPECT_NEAR(bounds[1][2].get<double>(), map_place.z, 1e-3);
    EXPECT_THAT(shop.succeed("info scene.toml").output, testing::HasSubstr("5000000.456]"));
}

}  // namespace
}  // namespace tetray::test
