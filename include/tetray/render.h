// Pictures of a committed scene. Part of tetray::render.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tetray/scene.h"

namespace tetray {

/// The most pixels along one side of a picture.
inline constexpr std::uint32_t max_picture_side = 16'384;

/// The most samples in one pixel.
inline constexpr std::uint32_t max_samples = 1U << 20;

/// A right-handed pinhole camera. Its positions are relative to `Scene::origin()`.
struct Camera {
    Vec3 eye{0, 0, 5};
    Vec3 target{0, 0, 0};
    Vec3 up{0, 1, 0};  ///< A camera that looks along this picks another axis: straight down, -z is up.
    float fov = 45;    ///< Vertical, in degrees: above 0 and below 180.

    /// A view from the front, a little to the side and above, that holds all of `bounds`. The aspect ratio is
    /// width over height.
    static Camera framing(const Box& bounds, float aspect_ratio);

    /// For levels of detail in a picture of this many pixels.
    Viewpoint viewpoint(std::uint32_t width, std::uint32_t height) const;
};

struct Sun {
    Vec3 direction{0.8F, 0.65F, 0.5F};  ///< Toward the sun.
    Vec3 color{3.0F, 2.8F, 2.5F};       ///< Linear irradiance on a surface that faces it.
    float radius = 1;                   ///< Of its disc, in degrees, up to 45. It softens shadows.
};

/// A procedural sky, with y up. Colours are linear radiance.
struct Sky {
    Vec3 horizon{0.62F, 0.68F, 0.76F};
    Vec3 ground{0.17F, 0.175F, 0.19F};  ///< Well below the horizon.
    float glow = 0.15F;                 ///< The strength of the halo around the sun: 0 to 1.
    float clouds = 0;                   ///< How cloudy it looks: 0 to 1. Clouds cast no shadows.
    /// At this distance from the camera, in world units, green has faded 63% of the way into the sky. Blue
    /// fades 1.4 times as fast, and red 0.8 times.
    float haze_distance = infinity;
    /// Stands in for light between surfaces: what hides the sky from a point shines on it in the point's own
    /// colour, with this share of the average daylight: 0 to 1.
    float bounce = 0.35F;
};

/// Light from every direction, also seen where rays miss.
struct Environment {
    Vec3 color{0.35F, 0.5F, 0.8F};  ///< Linear radiance: the same everywhere, or with a sky, at the zenith.
    std::optional<Sky> sky = std::nullopt;
};

struct Lighting {
    std::optional<Sun> sun = Sun{};
    std::optional<Environment> environment = Environment{.sky = Sky{}};
    /// Multiplies the colour of each copy, by `Hit::instance`. Copies past the end keep their colour.
    std::vector<Vec3> tints = {};
    /// Replaces the materials of each of `Scene::copies()` with plain colours: one for each of its model's
    /// triangles, or one for all. Copies and triangles past the end keep their materials.
    std::vector<std::vector<Vec3>> triangle_colors = {};
};

struct RenderOptions {
    std::uint32_t width = 1280;
    std::uint32_t height = 720;
    std::uint32_t samples = 16;  ///< Per pixel. Powers of two are spread most evenly.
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

/// Renders on the scene's device. A seed gives the same picture at any thread count. Each pixel's samples
/// are spread evenly over `Snapshot::duration()`, which blurs what moves.
Picture render(const Queries& scene, const Camera& camera, const Lighting& lighting = {},
               const RenderOptions& options = {});

/// Shows where cages err.
struct ErrorView {
    /// White light from the camera's side, and each triangle coloured by `Copies::triangle_errors`: from dark
    /// blue at 0, through green, to yellow at `largest`.
    Lighting lighting;
    float largest = 0;

    /// Measures the errors, which do not depend on the time.
    ErrorView(const Scene& scene, const Camera& camera);

    /// Draws the ramp along the bottom, with 0 at the left and a tick at each quarter. A picture under 64
    /// pixels a side is left as it is.
    static void draw_legend(Picture& picture);
};

}  // namespace tetray
