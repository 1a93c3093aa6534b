#include "render/camera.h"

#include <limits>

#include "core/fail.h"
#include "render/checks.h"
#include "render/directions.h"

namespace tetray {
namespace {

float half_image_height(float fov) {
    return std::tan(to_radians(fov) / 2);
}

/// Toward the eye. What is nearly flat is seen from its broad side.
Vec3 vantage(Vec3 extent) {
    constexpr float flat = 0.1F;
    if (extent.y < flat * min(extent.x, extent.z)) return {0.25F, 1.2F, 1};
    if (extent.x < flat * min(extent.y, extent.z)) return {1, 0.25F, 0.3F};
    if (extent.z < flat * min(extent.x, extent.y)) return {0.2F, 0.15F, 1};
    return {0.55F, 0.28F, 1};
}

}  // namespace

Axes axes_looking(Vec3 direction, Vec3 up) {
    // A cross product of unit vectors that is shorter than this is mostly rounding error.
    constexpr float parallel = 1e-5F;
    const Vec3 forward = normalize(direction);
    Vec3 right = cross(forward, normalize(up));
    if (length(right) < parallel) {
        right =
            cross(forward, abs(forward.z) < 0.9F ? Vec3{0, 0, forward.y > 0 ? 1.0F : -1.0F} : Vec3{0, 1, 0});
    }
    const Vec3 upright = normalize(cross(right, forward));
    return {forward, cross(forward, upright), upright};
}

Viewpoint Camera::viewpoint(std::uint32_t width, std::uint32_t height) const {
    const float pixel_size = 2 * half_image_height(fov) / static_cast<float>(height);
    return {
        .eye = eye,
        .pixel_size = pixel_size,
        .forward = target - eye,
        .half_diagonal = pixel_size * std::hypot(static_cast<float>(width), static_cast<float>(height)) / 2};
}

Camera Camera::framing(const Box& bounds, float aspect_ratio) {
    constexpr float filled_share = 0.94F;
    constexpr float framing_fov = 30;  // A longish lens flatters a model.
    if (!(aspect_ratio > 0 && aspect_ratio < infinity)) {
        fail("the aspect ratio is {}, but must be above 0 and finite", aspect_ratio);
    }
    if (bounds.is_empty()) return {};
    check_finite("the lower corner of the bounds", bounds.lower);
    check_finite("the upper corner of the bounds", bounds.upper);

    const Vec3 half = bounds.lower == bounds.upper ? Vec3{1, 1, 1} : bounds.extent() / 2;
    const Axes axes = axes_looking(-vantage(half), {0, 1, 0});
    const float slope = half_image_height(framing_fov) * filled_share;
    // Far from the origin, the eye must stand enough rounding steps away to keep its direction.
    float distance = 8 * std::numeric_limits<float>::epsilon() * max_abs(bounds.center());
    for (int index = 0; index < 8; ++index) {
        const auto sign = [&](int bit) { return (index & bit) != 0 ? 1.0F : -1.0F; };
        const Vec3 corner = half * Vec3{sign(1), sign(2), sign(4)};
        const float reach = max(abs(dot(corner, axes.right)) / aspect_ratio, abs(dot(corner, axes.up)));
        distance = max(distance, reach / slope - dot(corner, axes.forward));
    }
    return {.eye = bounds.center() - axes.forward * distance, .target = bounds.center(), .fov = framing_fov};
}

CameraView make_view(const Camera& camera, std::uint32_t width, std::uint32_t height) {
    check_finite("the camera's eye", camera.eye);
    check_finite("the camera's target", camera.target);
    check_direction("the camera's up", camera.up);
    if (camera.eye == camera.target) {
        fail("the camera's eye and target are both {}, but must differ", to_text(camera.eye));
    }
    check_finite("the step from the camera's eye to its target", camera.target - camera.eye);
    if (!(camera.fov > 0 && camera.fov < 180)) {
        fail("the camera's fov is {}, but must be above 0 and below 180 degrees", camera.fov);
    }
    const Axes axes = axes_looking(camera.target - camera.eye, camera.up);
    const Vec2 center{static_cast<float>(width) / 2, static_cast<float>(height) / 2};
    const float pixel = half_image_height(camera.fov) / center.y;
    return {camera.eye, axes.forward, axes.right * pixel, axes.up * -pixel, center};
}

}  // namespace tetray
