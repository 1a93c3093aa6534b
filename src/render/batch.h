// Which pixel and which sample each ray of a batch belongs to.
#pragma once

#include <cstddef>
#include <cstdint>

#include "render/sampler.h"

namespace tetray {

struct Pixel {
    std::uint32_t x, y;
};

/// Numbers a picture's pixels so that neighbours follow each other, as their rays then trace faster: in
/// rows of 8 x 8 tiles, and along a Z curve within each. Tiles may reach past the picture's edges.
struct Tiling {
    static constexpr std::uint32_t side = 8;
    static constexpr std::uint32_t tile_size = side * side;

    std::uint32_t width;
    std::uint32_t height;

    TETRAY_HD static std::uint32_t tiles_along(std::uint32_t pixels) { return (pixels + side - 1) / side; }
    TETRAY_HD std::uint32_t size() const { return tiles_along(width) * tiles_along(height) * tile_size; }
    TETRAY_HD bool contains(Pixel pixel) const { return pixel.x < width && pixel.y < height; }

    TETRAY_HD Pixel pixel(std::uint32_t number) const {
        const std::uint32_t tile = number / tile_size;
        const Pixel inner = in_tile(number);
        return {tile % tiles_along(width) * side + inner.x, tile / tiles_along(width) * side + inner.y};
    }

    TETRAY_HD static Pixel in_tile(std::uint32_t number) {
        return {even_bits(number), even_bits(number >> 1)};
    }

private:
    TETRAY_HD static std::uint32_t even_bits(std::uint32_t bits) {
        return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4);
    }
};

/// A run of samples in each of a run of pixels. Its rays go pixel by pixel.
struct Batch {
    Tiling tiling;
    std::uint32_t seed;
    std::uint32_t sample_stride;  ///< The picture's samples per pixel, rounded up to a power of two.
    std::uint32_t first_pixel = 0;
    std::uint32_t pixel_count = 0;
    std::uint32_t first_sample = 0;
    std::uint32_t sample_count = 0;

    TETRAY_HD std::size_t size() const { return std::size_t{pixel_count} * sample_count; }

    TETRAY_HD std::uint32_t pixel_number(std::size_t ray) const {
        return first_pixel + static_cast<std::uint32_t>(ray) / sample_count;
    }

    /// A tile's pixels take their samples from one sequence, so the errors of neighbours tend to cancel.
    TETRAY_HD Sampler sampler(std::size_t ray) const {
        const std::uint32_t number = pixel_number(ray);
        const std::uint32_t sample = first_sample + static_cast<std::uint32_t>(ray) % sample_count;
        return {hash(seed, number / Tiling::tile_size), number % Tiling::tile_size * sample_stride + sample};
    }
};

}  // namespace tetray
