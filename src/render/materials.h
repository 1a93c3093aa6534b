// A scene's materials as kernels see them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/storage.h"
#include "geometry/texture_lookup.h"
#include "tetray/render.h"

namespace tetray {

/// An sRGB-encoded image whose pixels read as linear colours.
struct ImageView {
    Span<const std::array<std::uint8_t, 4>> pixels;
    Span<const float> linear_values;  ///< One for each byte value.
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    TETRAY_HD Vec3 operator()(std::size_t index) const {
        const std::array<std::uint8_t, 4> pixel = pixels[index];
        return {linear_values[pixel[0]], linear_values[pixel[1]], linear_values[pixel[2]]};
    }
};

struct MaterialView {
    Vec3 base_color;
    float translucency;
    Texture texture;
    ImageView image;  ///< Empty if there is no texture.
};

/// How a point scatters light.
struct Reflectance {
    Vec3 color;
    float translucency;
};

struct MaterialsView {
    Span<const Span<const MaterialView>> by_asset;
    Span<const MaterialView> overrides;
    Span<const Vec3> tints;
    Span<const Span<const Vec3>> triangle_colors;

    TETRAY_HD Reflectance at(const SurfacePoint& point, const Hit& hit) const {
        Reflectance reflectance = untinted(point, hit.triangle);
        if (hit.instance < tints.size()) reflectance.color = reflectance.color * tints[hit.instance];
        return reflectance;
    }

    TETRAY_HD Reflectance untinted(const SurfacePoint& point, std::uint32_t triangle) const {
        if (point.copies < triangle_colors.size()) {
            const Span<const Vec3> colors = triangle_colors[point.copies];
            if (colors.size() == 1 || triangle < colors.size())
                return {colors[colors.size() == 1 ? 0 : triangle], 0};
        }
        if (point.material_override != no_id)
            return {overrides[point.material_override].base_color,
                    overrides[point.material_override].translucency};
        const MaterialView& material = by_asset[point.asset][point.material];
        const ImageView& image = material.image;
        Vec3 color = material.base_color * Vec3{point.color.x, point.color.y, point.color.z};
        if (!image.pixels.empty()) {
            color = color * sample_texture(material.texture, image.width, image.height, point.uv, image);
        }
        return {color, material.translucency};
    }
};

/// Checks the lighting's tints and triangle colours. The view lasts as long as all three arguments.
MaterialsView upload_materials(const Snapshot& scene, const Lighting& lighting, Storage& storage);

}  // namespace tetray
