// Pictures of a committed scene. Part of tetray::render.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tetray/scene.h"

namespace tetray {

/// A right-handed pinhole camera.
struct Camera {
    Vec3 eye{0, 0, 5};
    Vec3 target{0, 0, 0};
    Vec3 up{0, 1, 0};
    float fov = 45;  ///< Vertical, in degrees.

    /// A view from the front, a little to the side and above, that holds all of `bounds`.
    static Camera framing(const Box& bounds, float aspect_ratio);
};

struct Sun {
    Vec3 direction{0.5F, 0.8F, 0.35F};  ///< Toward the sun.
    Vec3 color{3.0F, 2.8F, 2.5F};       ///< Linear irradiance on a surface that faces it.
};

/// Light from every direction, also seen where rays miss.
struct Environment {
    Vec3 color{0.35F, 0.5F, 0.8F};  ///< Linear radiance.
};

struct Lighting {
    std::optional<Sun> sun = Sun{};
    std::optional<Environment> environment = Environment{};
};

struct RenderOptions {
    std::uint32_t width = 1280;
    std::uint32_t height = 720;
    std::uint32_t samples = 16;  ///< Per pixel.
    std::uint32_t seed = 0;
    /// Called now and then, on the calling thread, with the fraction done.
    std::function<void(double)> progress;
};

/// Linear radiance, in rows from top to bottom.
struct Picture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<Vec3> pixels;

    /// Tone-mapped and sRGB-encoded, for display.
    Image to_image() const;
};

/// Renders on the scene's device. A seed gives the same picture at any thread count.
Picture render(const Scene& scene, const Camera& camera, const Lighting& lighting = {},
               const RenderOptions& options = {});

}  // namespace tetray
