#include <webp/encode.h>

#include "gltf_fixture.h"

namespace tetray::test {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

/// The triangle has a texture. The file's first image is used only as a normal map, and does not exist.
class GltfMaterials : public GltfFixture {
protected:
    GltfMaterials() {
        save_png({1, 1, {{1, 2, 3, 4}}}, folder.path() / "leaf.png");
        set("material", "0");
        set("/materials", R"([{"name": "leaf", "normalTexture": {"index": 0},
                               "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}])");
        set("/textures", R"([{"source": 0}, {"source": 1}])");
        set("/images", R"([{"uri": "absent.png"}, {"uri": "leaf.png"}])");
    }

    Material material() const { return load_glb().materials.at(0); }
    Texture texture() const { return material().base_color_texture.value_or(Texture{}); }

    const std::string texture_info = "/materials/0/pbrMetallicRoughness/baseColorTexture";
};

TEST_F(GltfMaterials, OnlyUsedImagesAreDecodedAndEachOnce) {
    set("/materials/1", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})");
    set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}})");
    set("/meshes/0/primitives/2", R"({"attributes": {"POSITION": 0}, "material": 1})");
    set("/meshes/0/primitives/3", R"({"attributes": {"POSITION": 0}, "material": 0})");
    const Model model = load_glb();
    EXPECT_THAT(model.mesh.materials, ElementsAre(0, 1, 2, 0));
    ASSERT_EQ(model.materials.size(), 3);
    EXPECT_EQ(model.materials[0].name, "leaf");
    EXPECT_EQ(model.materials[0].base_color, (Vec4{1, 1, 1, 1}));
    EXPECT_EQ(model.materials[1].base_color, Material().base_color);
    EXPECT_FALSE(model.materials[1].base_color_texture);
    ASSERT_EQ(model.images.size(), 1);
    EXPECT_THAT(model.images[0].pixels, ElementsAre(Pixel{1, 2, 3, 4}));
}

TEST_F(GltfMaterials, AnUnreadableImageIsNamed) {
    expect_error_with("/textures/1/source", "0", "absent.png: cannot read");
    expect_error_with("/images/1", R"({"name": "bark", "bufferView": 0})", R"(image "bark": not a PNG)");
}

TEST_F(GltfMaterials, WebpIsPreferredToItsFallback) {
    const Pixel pixel{9, 8, 7, 255};
    std::uint8_t* data = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(pixel.data(), 1, 1, 4, &data);
    set_view("/images/2/bufferView", std::string(data, data + size));
    WebPFree(data);
    set("/textures/1/extensions/EXT_texture_webp/source", "2");
    EXPECT_THAT(load_glb().images.at(0).pixels, ElementsAre(pixel));
}

TEST_F(GltfMaterials, AlphaModesBecomeCutoffs) {
    set("/materials/0/alphaCutoff", "0.25");
    EXPECT_EQ(material().alpha_cutoff, 0);
    set("/materials/0/alphaMode", R"("BLEND")");
    EXPECT_EQ(material().alpha_cutoff, 0.5F);
    set("/materials/0/alphaMode", R"("MASK")");
    EXPECT_EQ(material().alpha_cutoff, 0.25F);
}

TEST_F(GltfMaterials, FactorsAreRead) {
    set("/materials/0/pbrMetallicRoughness/baseColorFactor", "[0.25, 0.5, 1.5, 0.75]");
    set("/materials/0/extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", "0.125");
    EXPECT_EQ(material().base_color, (Vec4{0.25F, 0.5F, 1, 0.75F}));
    EXPECT_EQ(material().translucency, 0.125F);
    set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor", "[0, 1, 0, 1]");
    EXPECT_EQ(material().base_color, (Vec4{0, 1, 0, 1}));
}

TEST_F(GltfMaterials, SamplersAndTransformsAreRead) {
    set("/textures/1/sampler", "0");
    set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
    set(texture_info + "/extensions/KHR_texture_transform",
        R"({"offset": [5, 7], "scale": [2, 3], "rotation": 1.570796})");
    const Texture read = texture();
    EXPECT_EQ(read.wrap_u, Wrap::clamp);
    EXPECT_EQ(read.wrap_v, Wrap::mirror);
    EXPECT_TRUE(read.nearest);
    // A quarter turn counter-clockwise takes right (+u) to up (-v), and down (+v) to right.
    EXPECT_THAT(read.transform, ElementsAre(is_near(0, 3, 5), is_near(-2, 0, 7)));
}

TEST_F(GltfMaterials, UvsComeFromTheSetThatTheTextureUses) {
    for (const int index : {0, 1, 2}) {
        set_accessor("attributes/TEXCOORD_" + std::to_string(index), "VEC2", std::vector<float>(6, index));
    }
    EXPECT_EQ(load_glb().mesh.uvs.at(0).x, 0);
    set(texture_info + "/texCoord", "1");
    EXPECT_EQ(load_glb().mesh.uvs.at(0).x, 1);
    set(texture_info + "/extensions/KHR_texture_transform/texCoord", "2");
    EXPECT_EQ(load_glb().mesh.uvs.at(0).x, 2);
}

}  // namespace
}  // namespace tetray::test
