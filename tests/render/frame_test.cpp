// Pictures of frames that last, of edited copies, and of snapshots.
#include "render/fixtures.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

Material black() {
    return {.base_color = {0, 0, 0, 1}};
}

/// A black half-plane at depth `z`, whose right edge goes from x = `from` to `from + 2` within a frame.
void add_curtain(Scene& scene, float z, float from) {
    const std::array keys{Transform::place({from, 0, 0}), Transform::place({from + 2, 0, 0})};
    scene.add(bake(rectangle({-50, -50}, {0, 50}, z, black()))).set_transforms(keys, 2);
}

/// The curtain reaches the column at x after (x + 1) / 2 of the frame.
void expect_ramp(const Picture& picture, float tolerance) {
    for (std::uint32_t y = 0; y < picture.height; ++y) {
        for (std::uint32_t x = 0; x < picture.width; ++x) {
            const float open = (static_cast<float>(x) + 0.5F) / static_cast<float>(picture.width);
            ASSERT_THAT(pixel_at(picture, x, y), is_grey(open, tolerance)) << x << ", " << y;
        }
    }
}

TETRAY_SUITE_ON_EACH_DEVICE(Frame);

TEST_P(Frame, AMovingEdgeLeavesARampOfCoverage) {
    Scene scene(device());
    add_curtain(scene, 0, -1);
    scene.commit({.duration = 0.02});
    // Times that were not stratified would err by 1 / 16 on average, and in some pixel by three times that.
    expect_ramp(render_square(scene, uniform_light(), 64, 64), 1.5F / 64);
}

TEST_P(Frame, AMovingShadowLeavesTheSameRamp) {
    Scene scene(device());
    scene.add(bake(wall()));
    add_curtain(scene, 2, -1);
    scene.commit({.duration = 3});
    expect_ramp(render_square(scene, sun_only({0, 0, 1}), 64, 64), 1.5F / 64);
}

TEST_P(Frame, ShadowRaysHaveTheTimeOfTheirCameraRay) {
    // The wall is in shadow exactly while the nearer curtain hides it, so the two do not multiply.
    Scene scene(device());
    scene.add(bake(wall()));
    add_curtain(scene, 1e-3F, -1);
    add_curtain(scene, 2, -1);
    scene.commit({.duration = 1});
    expect_ramp(render_square(scene, sun_only({0, 0, 1}), 64, 64), 2.0F / 64);
}

TEST_P(Frame, ADurationChangesNothingThatIsStill) {
    Scene scene = scene_of(device(), {wall(), rectangle({-0.3F, -0.2F}, {0.1F, 0.4F}, 0.3F)});
    const Picture still = render_square(scene, {}, 16);
    scene.commit({.duration = 1});
    EXPECT_EQ(render_square(scene, {}, 16).pixels, still.pixels);
}

TEST_P(Frame, EditsOfASliceShowAndLeaveASnapshotAsItWas) {
    const auto stripe = [](Vec4 color) {
        return bake(rectangle({0, -2}, {0.5F, 2}, 0, {.base_color = color}));
    };
    const auto expect_stripes = [](const Queries& frame, const std::array<Vec3, 4>& colors) {
        const Picture picture = render(frame, front_camera, sun_only({0, 0, 1}), {.width = 12, .height = 12});
        for (std::uint32_t i = 0; i < 4; ++i)
            EXPECT_THAT(pixel_at(picture, 3 * i + 1, 5), is_color(colors[i])) << i;
    };
    constexpr Vec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1}, nothing{0, 0, 0};
    Scene scene(device());
    std::vector<Transform> places;
    for (const float x : {-1.0F, -0.5F, 0.0F, 0.5F}) places.push_back(Transform::place({x, 0, 0}));
    Copies copies = scene.add(stripe({1, 0, 0, 1}), places);
    copies[1].set_materials(std::array{scene.add_material({.base_color = {0, 1, 0, 1}})});
    copies.slice(2, 1).set_asset(stripe({0, 0, 1, 1}));
    scene.commit();
    expect_stripes(scene, {red, green, blue, red});

    const Snapshot before = scene.snapshot();
    copies[1].set_materials(std::array{no_id});
    copies[2].remove();
    copies[3].set_asset(stripe({0, 1, 0, 1}));
    expect_stripes(before, {red, green, blue, red});
    scene.commit();
    expect_stripes(scene, {red, red, nothing, green});
    scene = Scene(device());
    expect_stripes(before, {red, green, blue, red});
}

}  // namespace
}  // namespace tetray::test
