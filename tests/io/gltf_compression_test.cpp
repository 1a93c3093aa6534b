#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <meshoptimizer.h>

#include "gltf_fixture.h"

namespace tetray::test {
namespace {

class GltfCompression : public GltfFixture {
protected:
    /// Gives the accessor a view that holds `plain` compressed, and has no data of its own. Returns the
    /// pointer to the view's extension.
    std::string compress(const std::string& accessor, const std::string& plain, std::size_t stride,
                         const std::string& mode, const std::string& filter) {
        const std::size_t count = plain.size() / stride;
        std::vector<unsigned char> bytes(1024);
        const auto* indices = reinterpret_cast<const unsigned*>(plain.data());
        bytes.resize(mode == "ATTRIBUTES"
                         ? meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), plain.data(), count, stride)
                     : mode == "TRIANGLES"
                         ? meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices, count)
                         : meshopt_encodeIndexSequence(bytes.data(), bytes.size(), indices, count));
        const std::string view = fmt::format("/bufferViews/{}", view_count);
        set_view(accessor + "/bufferView", std::string(plain.size(), '\0'));
        std::string extension = view + "/extensions/" + extension_name;
        set(view + "/byteStride", std::to_string(stride));
        set(extension, fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "byteStride": {},
                                        "count": {}, "mode": "{}", "filter": "{}"}})",
                                   buffer.size(), bytes.size(), stride, count, mode, filter));
        set_view("/extras", bytes_of(bytes));
        view_count += 2;
        return extension;
    }

    std::string extension_name = "EXT_meshopt_compression";
    std::size_t view_count = 1;
};

TEST_F(GltfCompression, MeshoptModesAndFiltersAreDecoded) {
    set("attributes", R"({"POSITION": 0, "NORMAL": 1, "COLOR_0": 2})");
    set("indices", "3");
    set("/accessors/1", R"({"type": "VEC3", "componentType": 5122, "normalized": true, "count": 3})");
    set("/accessors/2", R"({"type": "VEC4", "componentType": 5123, "normalized": true, "count": 3})");
    set("/accessors/3", R"({"type": "SCALAR", "componentType": 5125, "count": 3})");
    const std::array<float, 12> numbers{0.6F, 0, 0.8F, 1, 0, 1, 0, 1, 0, 0, 1, 0};
    std::string filtered(36, '\0');
    meshopt_encodeFilterExp(filtered.data(), 3, 12, 20, numbers.data(), meshopt_EncodeExpSeparate);
    compress("/accessors/0", filtered, 12, "ATTRIBUTES", "EXPONENTIAL");
    filtered.resize(24);
    meshopt_encodeFilterOct(filtered.data(), 3, 8, 16, numbers.data());
    compress("/accessors/1", filtered, 8, "ATTRIBUTES", "OCTAHEDRAL");
    extension_name = "KHR_meshopt_compression";
    meshopt_encodeFilterColor(filtered.data(), 3, 8, 16, numbers.data());
    compress("/accessors/2", filtered, 8, "ATTRIBUTES", "COLOR");

    for (const char* mode : {"TRIANGLES", "INDICES"}) {
        compress("/accessors/3", bytes_of<std::uint32_t>({0, 2, 1}), 4, mode, "NONE");
        const Mesh mesh = load_glb().mesh;
        EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 2, 1}));
        EXPECT_THAT(mesh.positions, ElementsAre(is_near(0.6, 0, 0.8), is_near(1, 0, 1), is_near(0, 1, 0)));
        EXPECT_THAT(mesh.normals, ElementsAre(is_near(0.6, 0, 0.8), is_near(0, 1, 0), is_near(0, 0, 1)));
        EXPECT_NEAR(mesh.colors.at(0).z, 0.8, 1e-3);
    }
}

TEST_F(GltfCompression, BadMeshoptViewsAreErrors) {
    const std::string extension = compress("/accessors/0", buffer, 12, "ATTRIBUTES", "NONE");
    expect_error_with(extension + "/count", "1e9", "compressed bytes can hold");
    expect_error_with(extension + "/byteStride", "6", "is 6, but must be a multiple of 4 up to 256");
    expect_error_with(extension + "/filter", R"("QUATERNION")", "is 12, but must be a multiple of 8");
    expect_error_with(extension + "/byteLength", "9", "holds damaged data");
}

TEST_F(GltfCompression, DracoIsDecodedOrRefused) {
    const std::array<Vec3, 3> corners{{{1, 2, 3}, {4, 5, 6}, {7, 9, 8}}};
    const std::array<std::uint8_t, 4> color{255, 0, 51, 255};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetPerFaceAttributeValueForFace(0, draco::FaceIndex(0), color.data());
    builder.SetAttributeValuesForFace(1, draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    const std::string extension = "extensions/KHR_draco_mesh_compression";
    set(extension + "/attributes", R"({"COLOR_0": 0, "POSITION": 1})");
    set_view(extension + "/bufferView", std::string(encoded.data(), encoded.size()));
    set("/accessors/0/bufferView", "");
    set("/accessors/1", R"({"type": "VEC4", "componentType": 5121, "normalized": true, "count": 3})");
    set("attributes/COLOR_0", "1");
    const Mesh mesh = load_glb().mesh;
    EXPECT_EQ(mesh.triangles.size(), 1);
    EXPECT_THAT(mesh.positions, testing::UnorderedElementsAreArray(corners));
    EXPECT_EQ(mesh.colors, std::vector(3, Vec4{1, 0, 0.2F, 1}));

    expect_error_with(extension + "/attributes/POSITION", "5", "has no such attribute");
    for (std::size_t size = 0; size < encoded.size(); ++size) {
        expect_error_with("/bufferViews/1/byteLength", std::to_string(size), "holds damaged data");
    }
}

}  // namespace
}  // namespace tetray::test
