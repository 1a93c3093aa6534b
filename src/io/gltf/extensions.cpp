#include "io/gltf/extensions.h"

namespace tetray::gltf {
namespace {

constexpr auto supported = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
});

/// These change only lights, metadata, or parts of a material that `Material` does not have.
constexpr auto harmless = std::to_array<std::string_view>({
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
});

}  // namespace

void check_required_extensions(const Document& document) {
    for (const Json& extension : document["extensionsRequired"].elements()) {
        const std::string_view name = extension.text();
        if (std::ranges::count(supported, name) + std::ranges::count(harmless, name) == 0) {
            fail("the file requires the extension {:?}, which is not supported", name);
        }
    }
}

}  // namespace tetray::gltf
