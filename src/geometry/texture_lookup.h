// Where a texture is read. Alpha masks and shading share this, so holes and colours line up.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tetray/material.h"

namespace tetray {

/// A pixel index along one axis of the image, for a whole-numbered coordinate that may lie outside it.
TETRAY_HD std::uint32_t wrap_pixel(float coordinate, std::uint32_t size, Wrap wrap) {
    // Beyond this a float no longer tells pixels apart, and the conversion below could overflow.
    constexpr float reach = 0x1p30F;
    const int pixel = abs(coordinate) < reach ? static_cast<int>(coordinate) : 0;
    const int count = static_cast<int>(size);
    if (pixel >= 0 && pixel < count) return pixel;
    if (wrap == Wrap::clamp) return pixel < 0 ? 0 : count - 1;
    const int period = wrap == Wrap::mirror ? 2 * count : count;
    const int within = (pixel % period + period) % period;
    return within < count ? within : period - 1 - within;
}

/// Filters an image at `uv`. `fetch(index)` gives the linear value of a pixel, counted row by row.
template <class Fetch>
TETRAY_HD auto sample_texture(const Texture& texture, std::uint32_t width, std::uint32_t height, Vec2 uv,
                              const Fetch& fetch) {
    const Vec3 point{uv.x, uv.y, 1};
    const float centering = texture.nearest ? 0 : 0.5F;
    const float x = dot(texture.transform[0], point) * static_cast<float>(width) - centering;
    const float y = dot(texture.transform[1], point) * static_cast<float>(height) - centering;
    const float column = floorf(x);
    const float row = floorf(y);
    const std::size_t left = wrap_pixel(column, width, texture.wrap_u);
    const std::size_t top = std::size_t{width} * wrap_pixel(row, height, texture.wrap_v);
    if (texture.nearest) return fetch(top + left);

    const std::size_t right = wrap_pixel(column + 1, width, texture.wrap_u);
    const std::size_t bottom = std::size_t{width} * wrap_pixel(row + 1, height, texture.wrap_v);
    const float across = x - column;
    const float down = y - row;
    return (fetch(top + left) * (1 - across) + fetch(top + right) * across) * (1 - down) +
           (fetch(bottom + left) * (1 - across) + fetch(bottom + right) * across) * down;
}

}  // namespace tetray
