// Holes in triangles.
#pragma once

#include <cstdint>

#include "geometry/mesh_view.h"
#include "geometry/texture_lookup.h"

namespace tetray {

/// What decides where one material is solid.
struct AlphaMask {
    float factor = 1;
    float cutoff = 0;
    Texture texture;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Span<const std::uint8_t> alphas;  ///< One per pixel; empty without a texture.
};

struct AlphaView {
    MeshView mesh;
    Span<const AlphaMask> masks;  ///< By material.

    TETRAY_HD bool is_solid(SourcePoint point) const {
        const AlphaMask& mask = masks[mesh.material(point.triangle)];
        float alpha = mask.factor * mesh.color(point).w;
        if (!mask.alphas.empty()) {
            const auto fetch = [&](std::size_t pixel) { return static_cast<float>(mask.alphas[pixel]); };
            alpha *= sample_texture(mask.texture, mask.width, mask.height, mesh.uv(point), fetch) / 255;
        }
        // Blending equal values can round them down by a few steps, which a cutoff of 1 would turn into
        // holes.
        constexpr float blend_error = 0x1p-20F;
        return alpha >= mask.cutoff * (1 - blend_error);
    }
};

}  // namespace tetray
