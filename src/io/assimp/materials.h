#pragma once

#include <map>

#include "io/assimp/side_files.h"
#include "io/assimp/source.h"

namespace tetray::assimp {

/// Numbers materials and images in the order of first use.
class MaterialTable {
public:
    /// Textures are looked for from `base` first.
    MaterialTable(const Source& source, SideFiles& files, std::filesystem::path base);

    /// The model's index for the scene's material.
    std::uint32_t use(std::uint32_t index);

    /// Decodes the images, in parallel.
    void move_into(Model& model);

private:
    /// A file's bytes.
    struct Picture {
        std::string name;
        std::string bytes;
    };

    /// Into `pictures_`: the colour and the alpha mask of one image.
    using Layers = std::pair<std::optional<std::size_t>, std::optional<std::size_t>>;

    Material read_material(const aiMaterial& source);
    std::optional<std::size_t> use_picture(const aiMaterial& material, aiTextureType type);

    Source source_;
    SideFiles* files_;
    std::filesystem::path base_;
    std::map<std::uint32_t, std::uint32_t> material_numbers_;
    std::vector<Material> materials_;
    std::map<std::string, std::optional<std::size_t>> picture_numbers_;
    std::vector<Picture> pictures_;
    std::map<Layers, std::uint32_t> image_numbers_;
};

/// The set of texture coordinates that the material's texture reads.
unsigned uv_set_of(const aiMaterial& material);

}  // namespace tetray::assimp
