#include "render/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Cameras);

TEST_P(Cameras, TheFieldOfViewIsVerticalAndPixelsAreSquare) {
    const Scene scene = scene_of(device(), {rectangle({1, 0}, {2, 1})});
    const Picture picture = render(scene, front_camera, sun_only({0, 0, 1}), {.width = 20, .height = 10});
    for (std::uint32_t y = 0; y < 10; ++y) {
        for (std::uint32_t x = 0; x < 20; ++x) {
            EXPECT_THAT(pixel_at(picture, x, y), is_grey(x >= 15 && y < 5 ? 1 : 0)) << x << ", " << y;
        }
    }
}

TEST_P(Cameras, LookingStraightDownPutsMinusZAtTheTop) {
    const Scene scene =
        scene_of(device(), {rectangle({0, 0}, {2, 2})}, Transform::place({0, 0, 0}, {-90, 0, 0}));
    const Picture picture = render(scene, {.eye = {0, 1, 0}}, sun_only({0, 1, 0}), {.width = 2, .height = 2});
    EXPECT_THAT(picture.pixels, testing::ElementsAre(is_grey(0), is_grey(1), is_grey(0), is_grey(0)));
}

/// How far toward the picture's edge the farthest corner appears: 1 is on it.
double reach_in_view(const Camera& camera, const Box& box, double aspect_ratio) {
    using Point = Vector3<double>;
    const auto from_eye = [&](Vec3 p) {
        return Point{p.x, p.y, p.z} - Point{camera.eye.x, camera.eye.y, camera.eye.z};
    };
    const auto unit = [](Point p) { return p / std::sqrt(dot(p, p)); };
    const Point forward = unit(from_eye(camera.target));
    const Point right = unit(cross(forward, Point{0, 1, 0}));
    double reach = 0;
    for (const float x : {box.lower.x, box.upper.x}) {
        for (const float y : {box.lower.y, box.upper.y}) {
            for (const float z : {box.lower.z, box.upper.z}) {
                const Point p = from_eye({x, y, z});
                if (!(dot(p, forward) > 0)) return infinity;
                const double off_axis =
                    std::max(std::abs(dot(p, right)) / aspect_ratio, std::abs(dot(p, cross(right, forward))));
                reach = std::max(reach, off_axis / dot(p, forward));
            }
        }
    }
    return reach / std::tan(camera.fov * pi / 360);
}

TEST(Framing, FillsThePictureWithAnyBox) {
    for (const Vec3 shape : {Vec3{1, 2, 3}, Vec3{1, 0, 1}, Vec3{0, 1, 1}, Vec3{1, 1, 0}, Vec3{0, 0, 1}}) {
        for (const float size : {1e-25F, 1.0F, 1e11F}) {
            for (const float aspect_ratio : {0.2F, 1.0F, 2.4F}) {
                const Box box{shape * size, shape * (3 * size)};
                EXPECT_NEAR(reach_in_view(Camera::framing(box, aspect_ratio), box, aspect_ratio), 0.95, 0.05);
            }
        }
    }
}

TEST(Framing, CopesWithAPointAndWithNothing) {
    for (const Vec3 point : {Vec3{0, 0, 0}, Vec3{5e5F, 0, 5e6F}, Vec3{1e12F, 1e12F, 1e12F}}) {
        EXPECT_LT(reach_in_view(Camera::framing({point, point}, 1), {point, point}, 1), 0.01);
    }
    const Camera camera = Camera::framing({}, 1);
    EXPECT_GT(length(camera.eye - camera.target), 0);
    EXPECT_THAT([] { Camera::framing({}, NAN); }, fails_with("the aspect ratio is nan"));
}

TEST(Framing, BadCamerasAreNamed) {
    const Scene scene = scene_of(Device({.kind = DeviceKind::cpu}), {});
    const auto expect_error = [&](const Camera& camera, const std::string& text) {
        EXPECT_THAT([&] { render(scene, camera); }, fails_with(text));
    };
    expect_error({.eye = {1, 2, 3}, .target = {1, 2, 3}}, "eye and target are both (1, 2, 3)");
    expect_error({.eye = {NAN, 0, 0}}, "the camera's eye is (nan, 0, 0)");
    expect_error({.target = {0, infinity, 0}}, "the camera's target is (0, inf, 0)");
    expect_error({.up = {0, 0, 0}}, "the camera's up is (0, 0, 0)");
    for (const float fov : {0.0F, 180.0F, NAN}) expect_error({.fov = fov}, "above 0 and below 180");
}

}  // namespace
}  // namespace tetray::test
