#include "render/sensors/texture_cache.h"

#include <algorithm>

namespace tetray {

struct TextureCache::Store::Entry {
    const Backend* backend;  ///< The storage keeps it alive.
    std::vector<std::optional<Asset>> assets;
    std::vector<Material> overrides;
    Storage storage;
    MaterialsView view;

    explicit Entry(const Snapshot& scene)
        : backend(&scene.device().backend()),
          assets(scene.assets()),
          overrides(scene.materials().begin(), scene.materials().end()),
          storage(scene.device()),
          view(upload_materials(scene, {}, storage)) {}

    bool serves(const Snapshot& scene) const {
        const auto bake = [](const std::optional<Asset>& asset) { return asset ? &asset->data() : nullptr; };
        const auto look = [](const Material& own) { return std::pair(own.base_color, own.translucency); };
        return backend == &scene.device().backend() &&
               std::ranges::equal(assets, scene.assets(), {}, bake, bake) &&
               std::ranges::equal(overrides, scene.materials(), {}, look, look);
    }
};

TextureCache::TextureCache() : store_(std::make_shared<Store>()) {}

std::shared_ptr<const MaterialsView> TextureCache::Store::materials_of(const Snapshot& scene) {
    const std::scoped_lock lock(mutex_);
    if (!last_ || !last_->serves(scene)) {
        last_.reset();
        last_ = std::make_shared<const Entry>(scene);
    }
    return {last_, &last_->view};
}

}  // namespace tetray
