#pragma once

#include <memory>
#include <mutex>

#include "render/materials.h"
#include "tetray/sensors.h"

namespace tetray {

class TextureCache::Store {
public:
    /// The scene's materials, which are uploaded only if they are not those of the last call.
    std::shared_ptr<const MaterialsView> materials_of(const Snapshot& scene);

private:
    struct Entry;

    std::mutex mutex_;
    std::shared_ptr<const Entry> last_;
};

}  // namespace tetray
