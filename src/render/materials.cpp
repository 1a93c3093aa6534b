#include "render/materials.h"

#include <algorithm>

#include "render/checks.h"
#include "render/srgb.h"

namespace tetray {
namespace {

Span<const float> upload_srgb_table(Storage& storage) {
    std::vector<float> values(256);
    for (std::size_t byte = 0; byte < values.size(); ++byte) {
        values[byte] = decode_srgb(static_cast<float>(byte) / 255);
    }
    return storage.upload(values);
}

/// Uploads each image that a material uses, once.
Span<const MaterialView> upload_materials(Span<const Material> materials, Span<const Image> sources,
                                          Span<const float> srgb_table, Storage& storage) {
    std::vector<ImageView> images(sources.size());
    std::vector<MaterialView> views;
    for (const Material& material : materials) {
        const Vec4 color = material.base_color;
        MaterialView view{{color.x, color.y, color.z}, material.translucency};
        if (material.base_color_texture) {
            view.texture = *material.base_color_texture;
            const Image& source = sources[view.texture.image];
            ImageView& image = images[view.texture.image];
            if (image.pixels.empty()) {
                image = {storage.share(source.pixels), srgb_table, source.width, source.height};
            }
            view.image = image;
        }
        views.push_back(view);
    }
    return storage.upload(views);
}

Span<const Span<const Vec3>> upload_triangle_colors(const Lighting& lighting, Storage& storage) {
    std::vector<Span<const Vec3>> views;
    for (const std::vector<Vec3>& colors : lighting.triangle_colors) {
        for (const Vec3 color : colors) check_color("a triangle's colour", color);
        views.push_back(storage.share(colors));
    }
    return storage.upload(views);
}

}  // namespace

MaterialsView upload_materials(const Snapshot& scene, const Lighting& lighting, Storage& storage) {
    for (const Vec3 tint : lighting.tints) check_color("a tint", tint);
    const Span<const float> srgb_table = upload_srgb_table(storage);
    std::vector<Span<const MaterialView>> by_asset;
    for (const std::optional<Asset>& asset : scene.assets()) {
        by_asset.push_back(
            asset ? upload_materials(asset->model().materials, asset->model().images, srgb_table, storage)
                  : Span<const MaterialView>());
    }
    return {storage.upload(by_asset), upload_materials(scene.materials(), {}, srgb_table, storage),
            storage.share(lighting.tints), upload_triangle_colors(lighting, storage)};
}

}  // namespace tetray
