#include "io/assimp/materials.h"

#include <algorithm>
#include <set>

#include "io/files.h"
#include "io/images/decode_image.h"
#include "io/parallel.h"

namespace tetray::assimp {
namespace {

constexpr float mask_cutoff = 0.5F;
constexpr std::uint8_t full = 255;

/// What assimp gives for an MTL material without Kd.
constexpr float absent_diffuse = 0.6F;

aiTextureType color_type(const aiMaterial& material) {
    return material.GetTextureCount(aiTextureType_DIFFUSE) > 0 ? aiTextureType_DIFFUSE
                                                               : aiTextureType_BASE_COLOR;
}

/// Kinds that models often name, and that `decode_image` does not read.
bool is_unsupported_image(const std::string& name) {
    static const std::set<std::string> extensions{".bmp", ".dds", ".exr", ".gif", ".hdr",
                                                  ".psd", ".tga", ".tif", ".tiff"};
    return extensions.contains(lower_case_extension(name));
}

Texture read_texture(const aiMaterial& material, aiTextureType type, std::uint32_t image) {
    const auto wrap = [&](const char* key) {
        int mode = aiTextureMapMode_Wrap;
        material.Get(key, type, 0, mode);
        return mode == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat;
    };
    aiUVTransform uv;
    material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
    // The file's v runs upward, and ours downward.
    return {.image = image,
            .wrap_u = wrap(_AI_MATKEY_MAPPINGMODE_U_BASE),
            .wrap_v = wrap(_AI_MATKEY_MAPPINGMODE_V_BASE),
            .transform = {{{uv.mScaling.x, 0, uv.mTranslation.x},
                           {0, uv.mScaling.y, 1 - uv.mScaling.y - uv.mTranslation.y}}}};
}

/// `color` with the alpha of `mask`, or with its grey if it has none, at the finer of their sizes.
Image apply_mask(const Image& color, const Image& mask) {
    const bool is_grey = std::ranges::all_of(mask.pixels, [](const auto& pixel) { return pixel[3] == full; });
    const Image& finer = color.pixels.size() > mask.pixels.size() ? color : mask;
    Image image{finer.width, finer.height};
    image.pixels.reserve(finer.pixels.size());
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x) {
            const auto at = [&](const Image& from) {
                return from
                    .pixels[y * from.height / image.height * from.width + x * from.width / image.width];
            };
            image.pixels.emplace_back(at(color))[3] = at(mask)[is_grey ? 1 : 3];
        }
    }
    return image;
}

}  // namespace

unsigned uv_set_of(const aiMaterial& material) {
    int set = 0;
    material.Get(AI_MATKEY_UVWSRC(color_type(material), 0), set);
    return set;
}

MaterialTable::MaterialTable(const Source& source, SideFiles& files, std::filesystem::path base)
    : source_(source), files_(&files), base_(std::move(base)) {}

std::uint32_t MaterialTable::use(std::uint32_t index) {
    if (source_.purpose == Purpose::later_frame) return 0;
    const auto [entry, is_new] = material_numbers_.try_emplace(index, materials_.size());
    if (is_new) materials_.push_back(read_material(*source_.scene.mMaterials[index]));
    return entry->second;
}

Material MaterialTable::read_material(const aiMaterial& source) {
    Material material;
    const std::string name = source.GetName().C_Str();
    const bool has_materials = source_.format == Format::obj || source_.format == Format::fbx;
    aiColor3D color;
    if (has_materials && name != AI_DEFAULT_MATERIAL_NAME) {
        material.name = name;
        if (source.Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS) {
            const auto unit = [](float value) { return value > 0 ? min(value, 1) : 0; };
            material.base_color = {unit(color.r), unit(color.g), unit(color.b), 1};
        }
    }
    const Layers layers{use_picture(source, color_type(source)), use_picture(source, aiTextureType_OPACITY)};
    if (!layers.first && !layers.second) return material;

    const std::uint32_t image = image_numbers_.try_emplace(layers, image_numbers_.size()).first->second;
    material.base_color_texture =
        read_texture(source, layers.first ? color_type(source) : aiTextureType_OPACITY, image);
    if (layers.second) material.alpha_cutoff = mask_cutoff;
    // Only in MTL does the colour multiply the texture, and Maya writes black there beside one.
    const bool tints =
        source_.format == Format::obj && !color.IsBlack() && color != aiColor3D(absent_diffuse);
    if (layers.first && !tints) material.base_color = {1, 1, 1, 1};
    return material;
}

std::optional<std::size_t> MaterialTable::use_picture(const aiMaterial& material, aiTextureType type) {
    aiString path;
    if (material.GetTexture(type, 0, &path) != AI_SUCCESS || path.length == 0) return std::nullopt;
    const std::string name = path.C_Str();
    const auto [entry, is_new] = picture_numbers_.try_emplace(name);
    if (!is_new) return entry->second;

    const std::string label = fmt::format("texture {:?}", name);
    const aiTexture* embedded = source_.scene.GetEmbeddedTexture(name.c_str());
    // With no height, the width counts the bytes of a file.
    const bool is_embedded = embedded != nullptr && embedded->mHeight == 0 && embedded->mWidth > 0;
    const auto file = is_embedded ? std::nullopt : files_->find(name, base_);
    if (!is_embedded && !file) {
        files_->warn(label + " is missing, and is left out");
    } else if (is_unsupported_image(name)) {
        files_->warn(label + " is not PNG, JPEG or WebP, and is left out");
    } else {
        entry->second = pictures_.size();
        pictures_.push_back(
            {label, file ? files_->read(*file)
                         : std::string(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth)});
    }
    return entry->second;
}

void MaterialTable::move_into(Model& model) {
    model.materials = std::move(materials_);
    const std::vector<std::pair<Layers, std::uint32_t>> images(image_numbers_.begin(), image_numbers_.end());
    model.images.resize(images.size());
    for_each_in_parallel(images.size(), [&](std::size_t entry) {
        const auto decode = [&](std::size_t index) {
            return decode_image(pictures_[index].bytes, pictures_[index].name);
        };
        const auto& [color, mask] = images[entry].first;
        Image image = color ? decode(*color) : Image{1, 1, {{full, full, full, full}}};
        if (mask) image = mask == color ? apply_mask(image, image) : apply_mask(image, decode(*mask));
        model.images[images[entry].second] = std::move(image);
    });
}

}  // namespace tetray::assimp
