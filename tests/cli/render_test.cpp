#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "cli/command.h"
#include "support/devices.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

using testing::HasSubstr;

/// At 8 x 4 pixels, each is one unit wide in the plane z = 0, and the square fills column 4 of row 1.
constexpr const char* facing_the_square = R"(
    [[object]]
    model = "moving.gltf"
    [camera]
    eye = [0, 0, 2]
    target = [0, 0, 0]
    fov = 90
)";
constexpr std::size_t square_pixel = 8 + 4;

std::vector<Vec3> render_pixels(const Workshop& shop, const std::string& arguments) {
    shop.succeed("render -o picture.npy " + arguments);
    return npy_elements<Vec3>(shop.read("picture.npy"));
}

TETRAY_SUITE_ON_EACH_DEVICE(RenderCommand);

TEST_P(RenderCommand, ASunAloneGivesLambertsLawOnBlack) {
    const Workshop shop(GetParam());
    shop.write("scene.toml",
               std::string(facing_the_square) +
                   "[sun]\ndirection = [0, 3, 4]\ncolor = [1, 2, 3]\nintensity = 2\nradius = 0");
    const std::vector<Vec3> pixels = render_pixels(shop, "scene.toml --size 8x4 --integrator direct");
    EXPECT_THAT(shop.read("picture.npy"), HasSubstr("'<f4', 'fortran_order': False, 'shape': (4, 8, 3"));
    ASSERT_EQ(pixels.size(), 32);
    const Vec3 lit = Vec3{2, 4, 6} * (0.5F * 0.8F / std::numbers::pi_v<float>);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        EXPECT_LT(length(pixels[i] - (i == square_pixel ? lit : Vec3{0, 0, 0})), 1e-3) << "pixel " << i;
    }
}

TEST_P(RenderCommand, AnEnvironmentAloneIsSeenAndReflected) {
    const Workshop shop(GetParam());
    shop.write("scene.toml", std::string(facing_the_square) + "[environment]\ncolor = [0.25, 0.5, 4]");
    const std::vector<Vec3> pixels = render_pixels(shop, "scene.toml --size 8x4 --samples 256");
    EXPECT_LT(length(pixels.at(0) - Vec3{0.25F, 0.5F, 4}), 1e-3);
    EXPECT_NEAR(pixels.at(square_pixel).z, 2, 0.05);
}

TEST_P(RenderCommand, WritesAPngAndSaysWhereAndHowLongItTook) {
    const Workshop shop(GetParam());
    const Outcome outcome = shop.succeed("render square.gltf --output Out.PNG --size 24X16 --samples 1");
    const Image image = load_image(shop.path() / "Out.PNG");
    EXPECT_EQ(image.width, 24);
    EXPECT_EQ(image.height, 16);
    EXPECT_NE(image.pixels.at(8 * 24 + 12), image.pixels.at(0)) << "the model is not in the middle";
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.messages, HasSubstr(std::filesystem::canonical(shop.path() / "Out.PNG").string()));
    EXPECT_THAT(outcome.messages, testing::Not(HasSubstr("\r"))) << "a progress bar without a terminal";
    for (const std::string label : {"device", "triangles", "tetrahedra", "memory", "load", "bake", "pose",
                                    "refit", "top tree", "render"}) {
        EXPECT_THAT("\n" + outcome.messages, HasSubstr("\n" + label + " "));
    }
}

TEST_P(RenderCommand, AFrameIsThePictureAtItsTimeFromOneCamera) {
    const Workshop shop(GetParam());
    const std::string common = "render moving.gltf --size 16x16 --samples 2 ";
    shop.succeed(common + "--frames 9-11 --fps 8 -o take#1_###.npy");
    shop.succeed(common + "--time 1.25 -o single.npy --threads 1");
    shop.succeed(common + "--time 1.25 -o reseeded.npy --seed 1");
    EXPECT_EQ(
        std::ranges::count_if(shop.listing(), [](const auto& name) { return name.starts_with("take"); }), 3);
    EXPECT_EQ(shop.read("take#1_011.npy"), shop.read("single.npy"));
    EXPECT_NE(shop.read("take#1_009.npy"), shop.read("single.npy"));
    EXPECT_NE(shop.read("reseeded.npy"), shop.read("single.npy"));
}

TEST_P(RenderCommand, FramingHoldsTheWholeMotionAtAnyFieldOfView) {
    constexpr int side = 48;
    const Workshop shop(GetParam());
    for (const std::string camera : {"", "camera.fov = 10", "camera.fov = 80"}) {
        shop.write("scene.toml", camera + "\nenvironment.color = 1\nobject.model = 'moving.gltf'");
        for (const std::string time : {"0", "1.99"}) {
            const auto pixels = render_pixels(shop, "scene.toml --size 48x48 --samples 1 --time " + time);
            int covered = 0;
            for (int i = 0; i < side * side; ++i) {
                if (pixels.at(i).x > 0.99F) continue;
                ++covered;
                EXPECT_TRUE(i / side % (side - 1) != 0 && i % side % (side - 1) != 0)
                    << camera << " at " << time;
            }
            EXPECT_GT(covered, side) << camera << " at " << time;
        }
    }
}

TEST_P(RenderCommand, ShowsErrorFromDarkBlueToYellowAboveALegend) {
    const Workshop shop(GetParam());
    // Pixels are 1/16 wide. The left square is still; the right one bends through too coarse a cage.
    shop.write("scene.toml", R"(
        camera = { eye = [0, 0, 2], target = [0, 0, 0], fov = 90 }
        object = [{ model = "square.gltf", position = [-1.5, 0, 0] },
                  { model = "square.gltf", position = [0.5, 0, 0], sway = 0.05, cage_resolution = 1 }])");
    const std::string command = "scene.toml --size 64x64 --samples 64 --show error";
    const std::vector<Vec3> pixels = render_pixels(shop, command);
    const Vec3 least = pixels.at(62 * 64 + 16), most = pixels.at(62 * 64 + 48);
    EXPECT_TRUE(least.z > least.y && most.y > 4 * most.z && most.y > 4 * least.z);
    EXPECT_LT(length(pixels.at(24 * 64 + 16) - least), 0.02);
    EXPECT_LT(std::min(length(pixels.at(20 * 64 + 44) - most), length(pixels.at(28 * 64 + 52) - most)), 0.05);
    EXPECT_THAT(shop.succeed("render -o a.png " + command).messages, HasSubstr("0 (dark blue) to 0.0"));
}

TEST_P(RenderCommand, LevelsOfDetailAreUsedOnlyWhenAskedFor) {
    const Workshop shop(GetParam());
    constexpr int side = 40;
    std::string hill;
    for (int i = 0; i < side * side; ++i) {
        const int x = i % side, y = i / side;
        hill += fmt::format("v {} {} {}\n", x, y, (x * x + y * y) / 100.0);
        if (x > 0 && y > 0) hill += fmt::format("f -1 -2 {} {}\n", -side - 2, -side - 1);
    }
    shop.write("hill.obj", hill);
    const auto summary = [&](const std::string& options) {
        return shop.succeed("render " + options + " hill.obj -o a.png --size 16x16").messages;
    };
    EXPECT_THAT(summary(""), testing::Not(HasSubstr("levels")));
    EXPECT_THAT(summary("--lod"), HasSubstr("levels      0 + "));
    EXPECT_THAT(summary("--lod 0"), HasSubstr("levels      1 copies"));
}

}  // namespace
}  // namespace tetray::test
