#include "render/materials.h"

#include <algorithm>
#include <unordered_map>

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
Span<const MaterialView> upload_model(const Model& model, Span<const float> srgb_table, Storage& storage) {
    std::vector<ImageView> images(model.images.size());
    std::vector<MaterialView> views;
    for (const Material& material : model.materials) {
        const Vec4 color = material.base_color;
        MaterialView view{{color.x, color.y, color.z}, material.translucency};
        if (material.base_color_texture) {
            view.texture = *material.base_color_texture;
            const Image& source = model.images[view.texture.image];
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

Span<const Span<const Vec3>> upload_triangle_colors(const Scene& scene, const Lighting& lighting,
                                                    Storage& storage) {
    const std::vector<Copies> objects = scene.copies();
    std::vector<Span<const Vec3>> views;
    for (std::size_t i = 0; i < std::min(objects.size(), lighting.triangle_colors.size()); ++i) {
        const std::vector<Vec3>& colors = lighting.triangle_colors[i];
        const Asset asset = objects[i].asset();
        const std::size_t triangles = asset.model().mesh.triangles.size();
        if (colors.size() > 1 && colors.size() != triangles)
            fail("{}: {} colours were given for {} triangles", asset.model().name, colors.size(), triangles);
        for (const Vec3 color : colors) check_color("a triangle's colour", color);
        views.push_back(storage.share(colors));
    }
    return storage.upload(views);
}

}  // namespace

MaterialsView upload_materials(const Scene& scene, const Lighting& lighting, Storage& storage) {
    for (const Vec3 tint : lighting.tints) check_color("a tint", tint);
    const Span<const float> srgb_table = upload_srgb_table(storage);
    std::unordered_map<const Model*, Span<const MaterialView>> by_model;
    std::vector<Span<const MaterialView>> by_copies;
    for (const Copies& copies : scene.copies()) {
        const Asset asset = copies.asset();
        const auto [entry, is_new] = by_model.try_emplace(&asset.model());
        if (is_new) entry->second = upload_model(asset.model(), srgb_table, storage);
        by_copies.push_back(entry->second);
    }
    return {storage.upload(by_copies), storage.share(lighting.tints),
            upload_triangle_colors(scene, lighting, storage)};
}

}  // namespace tetray
