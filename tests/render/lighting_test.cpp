#include "render/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

using testing::Each;

TETRAY_SUITE_ON_EACH_DEVICE(Shading);

TEST_P(Shading, APlaneFollowsTheCosineLawOnEitherSide) {
    for (const float turn : {0.0F, 180.0F}) {
        const Scene scene = scene_of(device(), {wall({.base_color = {0.2F, 0.5F, 0.8F, 1}})},
                                     Transform::place({0, 0, 0}, {0, turn, 0}));
        for (const float angle : {0.0F, 0.7F, 1.5F, 2.0F}) {
            const Picture picture =
                render_square(scene, sun_only(Vec3{std::sin(angle), 0, std::cos(angle)} * 7));
            EXPECT_THAT(picture.pixels, Each(is_color(Vec3{0.2F, 0.5F, 0.8F} * max(std::cos(angle), 0))));
        }
    }
}

TEST_P(Shading, ASlantedPlaneDoesNotShadowItselfAtAnySize) {
    for (const float size : {1e-4F, 1.0F, 1e4F}) {
        const Transform place = Transform::place(Vec3{3, 2, 1} * size, {20, 30, 40}, Vec3{1, 1, 1} * size);
        const Camera camera{.eye = place.point({0, 0, 1}), .target = place.point({0, 0, 0})};
        const Picture picture = render(scene_of(device(), {wall()}, place), camera,
                                       sun_only(place.vector({4, 0, 3})), {.width = 16, .height = 16});
        EXPECT_THAT(picture.pixels, Each(is_grey(0.6F))) << size;
    }
}

TEST_P(Shading, SmoothNormalsSetTheCosine) {
    Model model = wall();
    model.mesh.normals.assign(4, {0.6F, 0, 0.8F});
    EXPECT_THAT(render_square(scene_of(device(), {model}), sun_only({0, 0, 1})).pixels, Each(is_grey(0.8F)));
}

TEST_P(Shading, SmoothNormalsThatLieInTheSurfaceAreIgnored) {
    Model model = wall();
    model.mesh.normals.assign(4, {0, -0.99F, 0.14F});
    EXPECT_THAT(render_square(scene_of(device(), {model}), sun_only({0, 3, 4})).pixels, Each(is_grey(0.8F)));
}

TEST_P(Shading, TranslucencySharesTheSunBetweenTheSides) {
    const Scene scene = scene_of(device(), {wall({.base_color = {1, 1, 1, 1}, .translucency = 0.25F})});
    EXPECT_THAT(render_square(scene, sun_only({0, 0, 1})).pixels, Each(is_grey(0.75F)));
    EXPECT_THAT(render_square(scene, sun_only({0, 0, -1})).pixels, Each(is_grey(0.25F)));
}

TEST_P(Shading, AWhiteSheetVanishesInAFurnace) {
    for (const float translucency : {0.0F, 0.3F, 1.0F}) {
        Model sheet = rectangle({-0.6F, -0.3F}, {0.4F, 0.7F}, 0, {"", {1, 1, 1, 1}, {}, 0, translucency});
        sheet.mesh.normals = {{-0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}, {0, 0.6F, 0.8F}, {0, 0, 1}};
        const Picture picture =
            render_square(scene_of(device(), {sheet}), uniform_light({0.5F, 1, 2}), 13, 21);
        EXPECT_THAT(picture.pixels, Each(is_color({0.5F, 1, 2})));
    }
}

TEST_P(Shading, ACanopyHidesItsFormFactorOfTheEnvironment) {
    // From a point to a square of side 2 that is centred 1 above it.
    const float form_factor = 4 / pi * std::sqrt(0.5F) * std::atan(std::sqrt(0.5F));
    const Scene scene = scene_of(device(), {wall(), rectangle({-1, -1}, {1, 1}, 1)});
    const Picture picture = render(scene, {.eye = {0, 0, 0.5F}, .fov = 0.1F}, uniform_light(),
                                   {.width = 8, .height = 8, .samples = 128});
    EXPECT_THAT(mean(picture), is_grey(1 - form_factor, 0.003F));
}

TEST_P(Shading, AShadowFallsAwayFromTheSun) {
    const Scene scene = scene_of(device(), {wall(), rectangle({2, 4.5F}, {3, 5}, 2)});
    const Picture picture = render_square(scene, sun_only({1, 2, 1}));
    for (std::uint32_t y = 0; y < 8; ++y) {
        for (std::uint32_t x = 0; x < 8; ++x) {
            const float lit = x >= 4 && y < 2 ? 0 : 1 / std::sqrt(6.0F);
            EXPECT_THAT(pixel_at(picture, x, y), is_grey(lit)) << x << ", " << y;
        }
    }
}

TEST_P(Shading, APenumbraShowsTheOpenPartOfTheSunsDisc) {
    const Scene scene = scene_of(device(), {wall(), rectangle({0, -50}, {50, 50}, 100)});
    const Lighting lighting{Sun{{0, 0, 1}, {pi, pi, pi}, 0.5F}, std::nullopt};
    const Picture picture =
        render(scene, front_camera, lighting, {.width = 16, .height = 16, .samples = 256});
    for (std::uint32_t x = 2; x < 14; ++x) {
        const float edge = ((static_cast<float>(x) + 0.5F) / 8 - 1) / (100 * std::tan(pi / 360));
        const float segment = (std::acos(edge) - edge * std::sqrt(1 - edge * edge)) / pi;
        EXPECT_THAT(pixel_at(picture, x, 8), is_grey(segment, 0.03F)) << x;
    }
}

TEST_P(Shading, TexturesAreUprightAndMultiplyEveryOtherColor) {
    Model model = rectangle({-1, -1}, {1, 1}, 0, {"", {1, 0.5F, 1, 1}, Texture{.nearest = true}});
    model.images = {{2, 2, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {128, 128, 128, 255}}}};
    model.mesh.colors.assign(4, {1, 1, 0.25F, 1});
    Lighting lighting = sun_only({0, 0, 1});
    lighting.tints = {{9, 9, 9}, {0.75F, 1, 1}};
    const Picture picture =
        render_square(scene_of(device(), {rectangle({5, 5}, {6, 6}), model}), lighting, 2);
    constexpr float linear_128 = 0.2158605F;
    EXPECT_THAT(picture.pixels,
                testing::ElementsAre(is_color({0.75F, 0, 0}), is_color({0, 0.5F, 0}), is_color({0, 0, 0.25F}),
                                     is_color(Vec3{0.75F, 0.5F, 0.25F} * linear_128)));
}

TEST_P(Shading, ViewAndSunPassThroughAlphaHoles) {
    Model mask = rectangle({-1, -1}, {1, 1}, 0, {"", {1, 0, 0, 1}, Texture{.nearest = true}, 0.5F});
    mask.images = {{2, 1, {{255, 255, 255, 0}, {255, 255, 255, 255}}}};
    const Scene scene = scene_of(device(), {mask, rectangle({-9, -9}, {9, 9}, -0.1F)});
    const Picture picture = render_square(scene, sun_only({0, 0, 1}));
    EXPECT_THAT(pixel_at(picture, 2, 4), is_grey(1));
    EXPECT_THAT(pixel_at(picture, 5, 4), is_color({1, 0, 0}));
}

TEST_P(Shading, HazeFadesExponentiallyIntoTheSky) {
    const Sky white{.horizon = {1, 1, 1}, .ground = {1, 1, 1}, .haze_distance = 4};
    const Picture picture =
        render(scene_of(device(), {wall({.base_color = {0, 0, 0, 1}})}), {.eye = {0, 0, 6}, .fov = 0.1F},
               {std::nullopt, Environment{{1, 1, 1}, white}}, {.width = 2, .height = 2});
    EXPECT_THAT(picture.pixels,
                Each(is_color({1 - std::exp(-1.2F), 1 - std::exp(-1.5F), 1 - std::exp(-2.1F)})));
}

TEST_P(Shading, FullBounceKeepsAFurnaceWhiteUnderACanopy) {
    const Sky white{.horizon = {1, 1, 1}, .ground = {1, 1, 1}, .bounce = 1};
    const Scene scene = scene_of(device(), {wall(), rectangle({-1, -1}, {1, 1}, 1.5F)});
    EXPECT_THAT(render_square(scene, {std::nullopt, Environment{{1, 1, 1}, white}}).pixels, Each(is_grey(1)));
}

TEST_P(Shading, TheSkyRunsFromGroundThroughHorizonToZenith) {
    const Scene empty = scene_of(device(), {});
    const Lighting lighting{std::nullopt, Environment{{0, 0, 1}, Sky{{0, 1, 0}, {1, 0, 0}}}};
    const auto seen = [&](Vec3 target) {
        return mean(render(empty, {.eye = {0, 0, 0}, .target = target, .fov = 0.01F}, lighting, {1, 1}));
    };
    EXPECT_THAT(seen({0, -1, 0}), is_color({1, 0, 0}, 1e-3F));
    EXPECT_THAT(seen({1, 0, 0}), is_color({0, 1, 0}, 1e-3F));
    EXPECT_THAT(seen({0, 1, 0}), is_color({0, 0, 1}, 1e-3F));
}

TEST_P(Shading, WithoutLightsAllIsBlack) {
    const Scene scene = scene_of(device(), {rectangle({0, 0}, {1, 1})});
    EXPECT_THAT(render_square(scene, {std::nullopt, std::nullopt}).pixels, Each(is_grey(0, 0)));
}

TEST(Lights, BadOnesAreNamed) {
    const Scene scene = scene_of(Device({.kind = DeviceKind::cpu}), {});
    const auto expect_error = [&](const Lighting& lighting, const std::string& text) {
        EXPECT_THAT([&] { render_square(scene, lighting); }, fails_with(text));
    };
    expect_error(sun_only({0, 0, 0}), "the sun's direction is (0, 0, 0)");
    expect_error(sun_only({0, NAN, 0}), "the sun's direction is (0, nan, 0)");
    expect_error({.sun = Sun{.radius = 50}}, "the sun's radius is 50, but must be from 0 to 45");
    expect_error(uniform_light({1, -1, 1}), "the environment's color is (1, -1, 1)");
    expect_error({.environment = Environment{.sky = Sky{.haze_distance = 0}}}, "haze_distance is 0");
    expect_error({.tints = {{infinity, 1, 1}}}, "a tint is (inf, 1, 1)");
}

}  // namespace
}  // namespace tetray::test
