// From radiance to what a screen shows.
#include <algorithm>

#include "core/fail.h"
#include "render/blend.h"
#include "render/srgb.h"
#include "tetray/render.h"

namespace tetray {
namespace {

/// Colours whose brightest part is below this are shown as they are.
constexpr float shoulder_start = 0.6F;

/// Light this far above what a screen can show is halfway to white.
constexpr float bleaching_excess = 2.5F;

/// Rolls highlights off toward white, as film does. It only scales a colour and adds grey, which keeps its
/// hue.
Vec3 tone_map(Vec3 radiance) {
    const auto usable = [](float value) { return value > 0 ? min(value, max_coordinate) : 0; };
    const Vec3 color{usable(radiance.x), usable(radiance.y), usable(radiance.z)};
    const float peak = max_abs(color);
    if (peak <= shoulder_start) return color;

    // A hyperbola that leaves the straight part without a kink, and tends to 1.
    constexpr float headroom = 1 - shoulder_start;
    const float above = peak - shoulder_start;
    const float shown = shoulder_start + headroom * above / (above + headroom);
    const float excess = peak - shown;
    return mix(color / peak, Vec3{1, 1, 1}, excess / (excess + bleaching_excess)) * shown;
}

std::uint8_t to_byte(float linear) {
    return static_cast<std::uint8_t>(std::lrint(255 * encode_srgb(linear)));
}

}  // namespace

Image Picture::to_image() const {
    if (pixels.size() != std::size_t{width} * height) {
        fail("the picture is {} x {}, but has {} pixels", width, height, pixels.size());
    }
    Image image{width, height};
    image.pixels.resize(pixels.size());
    std::ranges::transform(pixels, image.pixels.begin(), [](Vec3 radiance) {
        const Vec3 color = tone_map(radiance);
        return std::array<std::uint8_t, 4>{to_byte(color.x), to_byte(color.y), to_byte(color.z), 255};
    });
    return image;
}

}  // namespace tetray
