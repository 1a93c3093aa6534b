#include "render/materials.h"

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

}  // namespace

MaterialsView upload_materials(const Scene& scene, const std::vector<Vec3>& tints, Storage& storage) {
    for (const Vec3 tint : tints) check_color("a tint", tint);
    const Span<const float> srgb_table = upload_srgb_table(storage);
    std::unordered_map<const Model*, Span<const MaterialView>> by_model;
    std::vector<Span<const MaterialView>> by_copies;
    for (const Copies& copies : scene.copies()) {
        const Asset asset = copies.asset();
        const auto [entry, is_new] = by_model.try_emplace(&asset.model());
        if (is_new) entry->second = upload_model(asset.model(), srgb_table, storage);
        by_copies.push_back(entry->second);
    }
    return {storage.upload(by_copies), storage.share(tints)};
}

}  // namespace tetray
