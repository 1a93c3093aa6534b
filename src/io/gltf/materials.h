// The materials that primitives use, and the images that those use.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/gltf/document.h"

namespace tetray::gltf {

struct MaterialUse {
    std::uint32_t material = 0;  ///< Index into `MaterialTable::materials()`.
    std::size_t uv_set = 0;      ///< The n of the TEXCOORD_n that its base colour texture reads.
};

/// Materials and images are numbered in the order of first use.
class MaterialTable {
public:
    explicit MaterialTable(const Document& document) : document_(&document) {}

    /// `reference` is a primitive's `material`. If it is absent, the primitive gets a default one.
    MaterialUse use(const Json& reference);

    const std::vector<Material>& materials() const { return materials_; }

    /// In parallel.
    std::vector<Image> decode_images() const;

private:
    MaterialUse add(const Json& json);
    Texture read_texture(const Json& texture, const Json& transform);

    const Document* document_;
    std::vector<Material> materials_;
    std::map<std::optional<std::size_t>, MaterialUse> uses_;  ///< By index in the file.
    std::map<std::size_t, std::uint32_t> image_numbers_;      ///< By index in the file.
};

}  // namespace tetray::gltf
