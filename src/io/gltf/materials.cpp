#include "io/gltf/materials.h"

#include <cmath>

#include "core/glm_bridge.h"
#include "io/images/decode_image.h"
#include "io/parallel.h"

namespace tetray::gltf {
namespace {

constexpr std::size_t gl_nearest = 9728;
constexpr std::size_t gl_repeat = 10497;
constexpr std::size_t gl_clamp_to_edge = 33071;
constexpr std::size_t gl_mirrored_repeat = 33648;

/// glTF's default for MASK. A ray either stops or passes, so BLEND gets it too.
constexpr double default_cutoff = 0.5;

float to_unit_range(double value) {
    return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

Wrap read_wrap(const Json& wrap) {
    switch (wrap.integer_or(gl_repeat)) {
        case gl_repeat:
            return Wrap::repeat;
        case gl_clamp_to_edge:
            return Wrap::clamp;
        case gl_mirrored_repeat:
            return Wrap::mirror;
        default:
            wrap.fail("has the unknown value {}", wrap.integer());
    }
}

/// KHR_texture_transform scales, then rotates counter-clockwise in the image, then offsets.
std::array<Vec3, 2> read_uv_transform(const Json& transform) {
    const auto [offset_u, offset_v] = transform["offset"].numbers_or<2>({0, 0});
    const auto [scale_u, scale_v] = transform["scale"].numbers_or<2>({1, 1});
    const double angle = transform["rotation"].number_or(0);
    return {from_glm(glm::dvec3(std::cos(angle) * scale_u, std::sin(angle) * scale_v, offset_u)),
            from_glm(glm::dvec3(-std::sin(angle) * scale_u, std::cos(angle) * scale_v, offset_v))};
}

float read_alpha_cutoff(const Json& material) {
    const Json mode = material["alphaMode"];
    if (!mode) return 0;
    const double cutoff = std::max(0.0, material["alphaCutoff"].number_or(default_cutoff));
    return static_cast<float>(
        mode.choice<double>({{"OPAQUE", 0}, {"MASK", cutoff}, {"BLEND", default_cutoff}}));
}

}  // namespace

MaterialUse MaterialTable::use(const Json& reference) {
    const auto index = reference ? std::optional(reference.integer()) : std::nullopt;
    const auto [entry, is_new] = uses_.try_emplace(index);
    if (is_new) entry->second = add(reference ? reference.follow("materials") : Json());
    return entry->second;
}

MaterialUse MaterialTable::add(const Json& json) {
    MaterialUse use{.material = static_cast<std::uint32_t>(materials_.size())};
    Material& material = materials_.emplace_back();
    if (!json) return use;

    const Json metallic = json["pbrMetallicRoughness"];
    const Json glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
    const Json factor = glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"];
    const auto [red, green, blue, alpha] = factor.numbers_or<4>({1, 1, 1, 1});
    material.name = json["name"].text_or("");
    material.base_color = {to_unit_range(red), to_unit_range(green), to_unit_range(blue),
                           to_unit_range(alpha)};
    material.alpha_cutoff = read_alpha_cutoff(json);
    material.translucency = to_unit_range(
        json.extension("KHR_materials_diffuse_transmission")["diffuseTransmissionFactor"].number_or(0));
    if (const Json info = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"]) {
        const Json transform = info.extension("KHR_texture_transform");
        material.base_color_texture = read_texture(info["index"].follow("textures"), transform);
        use.uv_set = transform["texCoord"].integer_or(info["texCoord"].integer_or(0));
    }
    return use;
}

Texture MaterialTable::read_texture(const Json& texture, const Json& transform) {
    const Json webp = texture.extension("EXT_texture_webp")["source"];
    const std::size_t image = (webp ? webp : texture["source"]).index_into("images");
    const Json sampler = texture["sampler"] ? texture["sampler"].follow("samplers") : Json();
    return {.image = image_numbers_.try_emplace(image, image_numbers_.size()).first->second,
            .wrap_u = read_wrap(sampler["wrapS"]),
            .wrap_v = read_wrap(sampler["wrapT"]),
            .nearest = sampler["magFilter"].integer_or(0) == gl_nearest,
            .transform = read_uv_transform(transform)};
}

std::vector<Image> MaterialTable::decode_images() const {
    const Document& document = *document_;
    const std::vector<std::pair<std::size_t, std::uint32_t>> used(image_numbers_.begin(),
                                                                  image_numbers_.end());
    std::vector<Image> images(used.size());
    for_each_in_parallel(used.size(), [&](std::size_t entry) {
        const auto [index, number] = used[entry];
        const Json image = document["images"].at(index);
        const std::string name = label("image", image, index);
        const Json view = image["bufferView"];
        images[number] = view ? decode_image(document.buffer_view(view), name)
                              : decode_image(document.read(image["uri"]), name);
    });
    return images;
}

}  // namespace tetray::gltf
