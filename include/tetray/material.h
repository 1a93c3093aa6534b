// What a surface looks like, and where it has holes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tetray/math.h"

namespace tetray {

/// Rows run from top to bottom. Colour is sRGB-encoded; alpha is linear and not premultiplied.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::array<std::uint8_t, 4>> pixels;  ///< Red, green, blue, alpha.
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// How to read an image. (0, 0) is its top left corner and (1, 1) its bottom right.
struct Texture {
    std::uint32_t image = 0;  ///< Index into `Model::images`.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;  ///< Take the nearest pixel instead of blending four.
    /// The image is read at (dot(transform[0], p), dot(transform[1], p)), where p = (u, v, 1).
    std::array<Vec3, 2> transform{{{1, 0, 0}, {0, 1, 0}}};
};

struct Material {
    std::string name;
    /// Linear red, green, blue and alpha. The texture and the vertex colours multiply it.
    Vec4 base_color{0.8F, 0.8F, 0.8F, 1};
    std::optional<Texture> base_color_texture;
    /// Rays pass through wherever alpha is below this. At 0 the material is opaque.
    float alpha_cutoff = 0;
    /// The share of diffuse light that leaves on the far side, as through a leaf: 0 to 1.
    float translucency = 0;
};

}  // namespace tetray
