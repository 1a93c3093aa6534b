#include "gltf_fixture.h"

namespace tetray::test {
namespace {

using GltfGeometry = GltfFixture;

TEST_F(GltfGeometry, AStillFileHasNoRig) {
    const Model model = load(folder.write("Tree.GLB", glb()));
    EXPECT_EQ(model.name, "Tree.GLB");
    EXPECT_THAT(model.mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
    EXPECT_THAT(model.mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
    EXPECT_TRUE(model.mesh.normals.empty() && model.mesh.uvs.empty() && model.mesh.colors.empty());
    EXPECT_TRUE(model.rig.nodes.empty() && model.rig.joints.empty() && model.rig.influences.empty());
    EXPECT_EQ(model.rig.influences_per_vertex, 0);
}

TEST_F(GltfGeometry, BuffersComeFromFilesAndDataUris) {
    const std::vector<Vec3> expected = load_glb().mesh.positions;
    std::filesystem::create_directory(folder.path() / "in side");
    folder.write("in side/❤ 100%.bin", buffer);
    for (const char* uri :
         {R"("in side/❤ 100%.bin")", R"("in%20side/%E2%9d%a4%20100%25.bin")",
          R"("./in side\\..\\in side\\❤ 100%.bin")",
          R"("data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")"}) {
        set("/buffers/0/uri", uri);
        EXPECT_EQ(load_gltf().mesh.positions, expected) << uri;
    }
    EXPECT_EQ(load(folder.write("marked.gltf", "\xEF\xBB\xBF" + gltf() + "\r\n")).mesh.positions, expected);
}

TEST_F(GltfGeometry, StripsAndFansAreUnrolledAndLinesSkipped) {
    set_accessor("attributes/POSITION", "VEC3", std::vector<float>(15));
    set("/meshes/0/primitives/1", R"({"mode": 1, "attributes": {"POSITION": 0}})");
    set("mode", "5");
    EXPECT_THAT(load_glb().mesh.triangles,
                ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}, Triangle{2, 3, 4}));
    set("mode", "6");
    set_accessor<std::uint8_t>("indices", "SCALAR", {4, 3, 2, 2, 1, 0});
    EXPECT_THAT(load_glb().mesh.triangles,
                ElementsAre(Triangle{3, 2, 4}, Triangle{2, 2, 4}, Triangle{2, 1, 4}, Triangle{1, 0, 4}));
}

TEST_F(GltfGeometry, InterleavedAndNormalizedIntegersAreRead) {
    const std::string accessor = set_accessor<std::int16_t>(
        "attributes/POSITION", "VEC3", {9, 32767, 0, 0, 9, 0, -32768, 0, 9, 0, 0, -16384});
    set(accessor + "/count", "3");
    set(accessor + "/byteOffset", "2");
    set("/bufferViews/1/byteStride", "8");
    EXPECT_THAT(load_glb().mesh.positions,
                ElementsAre(is_near(32767, 0, 0), is_near(0, -32768, 0), is_near(0, 0, -16384)));
    set(accessor + "/normalized", "true");
    EXPECT_THAT(load_glb().mesh.positions, ElementsAre(Vec3{1, 0, 0}, Vec3{0, -1, 0}, is_near(0, 0, -0.5)));
}

TEST_F(GltfGeometry, SparseValuesApplyAndUnusedVerticesAreDropped) {
    const std::string accessor = set_accessor("attributes/POSITION", "VEC3", std::vector<float>(15, 1));
    set_accessor<std::uint16_t>("indices", "SCALAR", {4, 1, 3});
    set(accessor + "/sparse", R"({"count": 2, "indices": {"componentType": 5121}})");
    set_view(accessor + "/sparse/indices/bufferView", bytes_of<std::uint8_t>({2, 3}));
    set_view(accessor + "/sparse/values/bufferView", bytes_of<float>({2, 2, 2, 3, 3, 3}));
    const Mesh mesh = load_glb().mesh;
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3{1, 1, 1}, Vec3{3, 3, 3}, Vec3{1, 1, 1}));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{2, 0, 1}));

    set(accessor + "/bufferView", "");
    EXPECT_THAT(load_glb().mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{3, 3, 3}, Vec3{0, 0, 0}));
    set_view(accessor + "/sparse/indices/bufferView", bytes_of<std::uint8_t>({2, 5}));
    expect_error("has the sparse index 5, but only 5 elements");
}

TEST_F(GltfGeometry, TheDefaultSceneIsFlattenedDepthFirst) {
    set("/nodes", R"([{"mesh": 0, "translation": [0, 0, 3]}, {"mesh": 0, "translation": [0, 0, 1]},
                      {"mesh": 0, "children": [3, 1], "matrix": [0,1,0,0, -1,0,0,0, 0,0,2,0, 5,0,0,1]},
                      {"mesh": 0, "rotation": [0, 0, 1, 0], "scale": [2, 2, 2]}, {"mesh": 0}])");
    set("/scenes", R"([{"nodes": [4]}, {"nodes": [2, 0]}])");
    set("/scene", "1");
    const Mesh mesh = load_glb().mesh;
    std::vector<Vec3> second_corners;
    second_corners.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) second_corners.push_back(mesh.positions[triangle[1]]);
    EXPECT_THAT(second_corners,
                ElementsAre(is_near(5, 1, 0), is_near(5, -2, 0), is_near(5, 1, 2), is_near(1, 0, 3)));

    set("/scene", "");
    EXPECT_EQ(load_glb().mesh.triangles.size(), 1);
    set("/scenes", "");
    EXPECT_EQ(load_glb().mesh.triangles.size(), 5);
}

TEST_F(GltfGeometry, NormalsAndFrontsAgreeUnderAnyScale) {
    set_accessor("attributes/POSITION", "VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    set_accessor("attributes/NORMAL", "VEC3", std::vector<float>(9, 0.57735F));
    for (const char* scale : {"[1, 2, 3]", "[-1, 2, 3]", "[-1, -2, 3]", "[-1e-9, -2e-9, -3e-9]"}) {
        set("/nodes/0/scale", scale);
        const Mesh mesh = load_glb().mesh;
        const auto corner = [&](int index) { return mesh.positions[mesh.triangles[0][index]]; };
        const Vec3 front = normalize(cross(corner(1) - corner(0), corner(2) - corner(0)));
        EXPECT_GT(dot(front, corner(0)), 0) << scale;
        EXPECT_THAT(mesh.normals, testing::Each(is_near(front.x, front.y, front.z))) << scale;
    }
}

TEST_F(GltfGeometry, InstancesAreExpandedUnderTheirNode) {
    const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    set("/nodes/0/scale", "[10, 10, 10]");
    set_accessor(attributes + "/TRANSLATION", "VEC3", {0, 0, 1, 0, 0, 2});
    set_accessor(attributes + "/SCALE", "VEC3", {1, 1, 1, 3, 1, 1});
    set(set_accessor<std::int8_t>(attributes + "/ROTATION", "VEC4", {0, 0, 0, 127, 0, 0, 90, 90}) +
            "/normalized",
        "true");
    EXPECT_THAT(load_glb().mesh.positions,
                ElementsAre(is_near(0, 0, 10), is_near(10, 0, 10), is_near(0, 10, 10), is_near(0, 0, 20),
                            is_near(0, 30, 20), is_near(-10, 0, 20)));
}

TEST_F(GltfGeometry, AttributesThatOnlySomePrimitivesHaveAreFilledIn) {
    set("/meshes/0/primitives/2", R"({"attributes": {"POSITION": 0}})");
    set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}})");
    const std::string middle = "/meshes/0/primitives/1/attributes/";
    set_accessor(middle + "NORMAL", "VEC3", {0, 0, 1, 0, 0, 1, NAN, 0, 0});
    set_accessor(middle + "TEXCOORD_0", "VEC2", std::vector<float>(6, 2));
    set_accessor(middle + "COLOR_0", "VEC3", std::vector<float>(9, 0.5F));
    const Mesh mesh = load_glb().mesh;
    for (int vertex = 0; vertex < 9; ++vertex) {
        const bool has_them = vertex / 3 == 1;
        EXPECT_EQ(mesh.normals.at(vertex), (has_them && vertex != 5 ? Vec3{0, 0, 1} : Vec3{0, 0, 0}));
        EXPECT_EQ(mesh.uvs.at(vertex), (has_them ? Vec2{2, 2} : Vec2{0, 0}));
        EXPECT_EQ(mesh.colors.at(vertex), (has_them ? Vec4{0.5F, 0.5F, 0.5F, 1} : Vec4{1, 1, 1, 1}));
    }
}

}  // namespace
}  // namespace tetray::test
