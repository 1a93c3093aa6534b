#pragma once

#include "tetray/render.h"

namespace tetray {

struct Axes {
    Vec3 forward;
    Vec3 right;
    Vec3 up;
};

/// Unit vectors at right angles. If `up` lies along the direction, another is picked.
Axes axes_looking(Vec3 direction, Vec3 up);

/// A camera as kernels see it.
struct CameraView {
    Vec3 eye;
    Vec3 forward;
    Vec3 pixel_right;  ///< One pixel's step on the image plane, which lies at a distance of 1.
    Vec3 pixel_down;
    Vec2 center;  ///< In pixels.

    /// `point` is in pixels from the picture's top left corner. The direction is a unit vector.
    TETRAY_HD Ray ray_through(Vec2 point) const {
        const Vec2 offset = point - center;
        return {eye, normalize(forward + pixel_right * offset.x + pixel_down * offset.y)};
    }

    /// Where a direction ahead of the eye is seen, in pixels from the centre.
    TETRAY_HD Vec2 offset_toward(Vec3 direction) const {
        return Vec2{dot(direction, pixel_right), dot(direction, pixel_down)} *
               (1 / (dot(direction, forward) * dot(pixel_right, pixel_right)));
    }
};

/// Checks the camera.
CameraView make_view(const Camera& camera, std::uint32_t width, std::uint32_t height);

}  // namespace tetray
