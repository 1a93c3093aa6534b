#pragma once

#include "tetray/render.h"

namespace tetray {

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
};

/// Checks the camera.
CameraView make_view(const Camera& camera, std::uint32_t width, std::uint32_t height);

}  // namespace tetray
