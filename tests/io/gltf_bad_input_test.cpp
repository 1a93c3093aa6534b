#include <random>

#include "gltf_fixture.h"
#include "io/files.h"

namespace tetray::test {
namespace {

class GltfBadInput : public GltfFixture {
protected:
    void expect_file_error(const std::string& name, const std::string& bytes, const std::string& text) const {
        EXPECT_THAT([&] { load(folder.write(name, bytes)); }, fails_with(text));
    }

    void use_most_features() {
        set("/nodes",
            R"([{"mesh": 0, "skin": 0}, {"mesh": 0, "children": [2], "rotation": [0, 1, 0, 0]}, {}])");
        set("/scenes/0/nodes", "[0, 1]");
        set("/skins/0/joints", "[1, 2]");
        set_accessor("/skins/0/inverseBindMatrices", "MAT4", std::vector<float>(32, 1));
        set_accessor("/nodes/1/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "VEC3",
                     {1, 1, 1, 2, 2, 2});
        set_accessor<std::uint16_t>("indices", "SCALAR", {0, 1, 2});
        set_accessor("attributes/JOINTS_0", "VEC4", std::vector<std::uint8_t>(12, 1));
        set_accessor("attributes/WEIGHTS_0", "VEC4", std::vector<float>(12, 0.25F));
        set("attributes/NORMAL", "0");
        set("targets", R"([{"POSITION": 0, "NORMAL": 0}])");
        set("/accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5121, "bufferView": 4},
                                       "values": {"bufferView": 1}})");
        animate(0, 2, "scale", {0, 1}, std::vector<float>(18, 1), "CUBICSPLINE");
        animate(0, 0, "weights", {0, 1}, {0, 1});
        save_png({1, 1, {{1, 2, 3, 4}}}, folder.path() / "leaf.png");
        set_view("/images/0/bufferView", read_file(folder.path() / "leaf.png"));
        set("/textures/0/source", "0");
        set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
        set("material", "0");
    }

    /// Whether the file loads. Either the model must be consistent, or the error must name the file.
    bool loads(const std::string& bytes) const {
        std::filesystem::remove(folder.path() / "model.glb");  // Overwriting would wait for the disk.
        try {
            expect_consistent(load(folder.write("model.glb", bytes)));
            return true;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr("model.glb: "));
            EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
            return false;
        }
    }

    static void expect_consistent(const Model& model) {
        const std::size_t count = model.mesh.positions.size();
        for (const Vec3 position : model.mesh.positions) EXPECT_TRUE(is_in_range(position));
        for (const Triangle& triangle : model.mesh.triangles) EXPECT_LT(std::ranges::max(triangle), count);
        EXPECT_EQ(model.rig.influences.size(), count * model.rig.influences_per_vertex);
        for (const Influence influence : model.rig.influences)
            EXPECT_LT(influence.joint, model.rig.joints.size());
    }
};

TEST_F(GltfBadInput, FilesThatAreNotGltf) {
    EXPECT_THAT([&] { load(folder.path() / "absent.glb"); }, fails_with("absent.glb: cannot read"));
    expect_file_error("a.dae", "v 0 0 0", "must end in .gltf, .glb");
    expect_file_error("a.gltf", "", "the file is empty");
    expect_file_error("a.gltf", "{\n\"asset\": ", "invalid or truncated JSON: parse error at line 2");
    expect_file_error("a.gltf", std::string(200'000, '[') + std::string(200'000, ']'),
                      "the JSON must be an object");
    expect_file_error("a.glb", glb().substr(0, 40), "truncated: the file has 40 of its");
    expect_error_with("/asset/version", R"("1.0")", R"(the glTF version is "1.0")");
}

TEST_F(GltfBadInput, ErrorsNameTheThingTheValueAndTheLimit) {
    expect_error_with("/accessors/0/count", "4e9",
                      "accessors[0] needs 48000000000 bytes for 4000000000 elements");
    expect_error_with("/accessors/0/count", "-3", "accessors[0].count is -3, but must be a whole number");
    expect_error_with("/accessors/0/count", R"("3")",
                      "accessors[0].count must be a number, but its type is string");
    expect_error_with("/accessors/0/count", "", "accessors[0].count is missing");
    expect_error_with("/accessors/0/count", "2", "has 2 vertices, which is not a multiple of 3");
    expect_error_with("/accessors/0/type", R"("VEC2")",
                      "POSITION has 2 components in each element, but must have 3");
    expect_error_with("/accessors/0/componentType", "5130", "componentType has the unknown value 5130");
    expect_error_with("/accessors/0", R"({"type": "VEC3", "componentType": 5126, "count": 9e7})",
                      "claims 90000000");
    expect_error_with("/bufferViews/0/byteStride", "8", "byteStride is 8, but must be from 12 to 252");
    expect_error_with("/bufferViews/0/byteOffset", "4", "ends at byte 40, but its buffer has only 36");
    expect_error_with("/buffers/0/byteLength", "99", "buffers[0] is truncated: it has 36 of its 99 bytes");
    expect_error_with("/nodes/0/mesh", "1", "nodes[0].mesh is 1, but there are only 1 meshes");
    expect_error_with("/nodes/0/rotation", "[0, 0, 0, 0]", "nodes[0].rotation is zero");
    expect_error_with("/nodes/0", R"({"mesh": 0, "scale": [1e12, 1, 1], "translation": [1e12, 0, 0]})",
                      "beyond the limit");
    expect_error_with("mode", "0", "the scene has no triangles");
    set_accessor("attributes/POSITION", "VEC3", {0, 0, 0, 0, NAN, 0, 0, 0, 0});
    expect_error("POSITION holds NaN in element 1");
    set_accessor<std::uint16_t>("indices", "SCALAR", {0, 1, 2, 0, 9000, 1});
    expect_error(R"(model.glb: mesh "leaves": triangle 1 uses vertex 9000, but there are only 3)");
}

TEST_F(GltfBadInput, NodesMustFormShallowEnoughTrees) {
    expect_error_with("/nodes", R"([{"children": [1]}, {"children": [0]}])", "cycle");
    expect_error_with("/nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "node 2 has two parents");
    expect_error_with("/nodes/1", R"({"children": [0]})", "must be a root");
    expect_error_with("/scenes/0/nodes", "[0, 0]", "a second time");
    for (int node = 0; node < 10'000; ++node) {
        set("/nodes/" + std::to_string(node) + "/children/0", std::to_string(node + 1));
    }
    expect_error_with("/nodes/-", "{}", "node 10000 is nested deeper than the limit of 10000");
}

TEST_F(GltfBadInput, InstancingBeyondTheLimitIsRefused) {
    set_accessor("indices", "SCALAR", std::vector<std::uint8_t>(3 * 20'000));
    set_accessor("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "VEC3",
                 std::vector<float>(3 * 10'000));
    expect_error("has 200000000 triangles, but the limit is 100000000");
}

TEST_F(GltfBadInput, OnlyRequiredExtensionsThatMatterAreRefused) {
    set("/extensionsUsed", R"(["VENDOR_fur"])");
    set("/extensionsRequired", R"(["KHR_lights_punctual", "KHR_mesh_quantization"])");
    EXPECT_EQ(load_glb().mesh.triangles.size(), 1);
    expect_error_with("/extensionsRequired/-", R"("KHR_texture_basisu")",
                      R"(extension "KHR_texture_basisu")");
}

TEST_F(GltfBadInput, UrisStayInTheFolderUnlessAllowed) {
    const ScratchFolder other;
    const std::filesystem::path outside = other.write("data.bin", buffer);
    const std::string sibling = other.path().filename().string();
    std::filesystem::create_symlink(outside, folder.path() / "link.bin");
    for (const std::string& uri : {outside.string(), "../" + sibling + "/data.bin",
                                   "%2e%2e%2f" + sibling + "/data.bin", std::string("link.bin")}) {
        set("/buffers/0/uri", '"' + uri + '"');
        expect_error("outside the model's folder");
        EXPECT_EQ(load_gltf({.allow_outside_files = true}).mesh.triangles.size(), 1);
    }
    set("/buffers/0/uri", "\"file://" + outside.string() + '"');
    EXPECT_THAT([&] { load_gltf({.allow_outside_files = true}); }, fails_with("never URLs"));
    expect_error_with("/buffers/0/uri", R"("a%00.bin")", "not a file name");
    expect_error_with("/buffers/0/uri", R"("data:;base64,AA*A")", "not base64");
}

TEST_F(GltfBadInput, EveryTruncationIsAnError) {
    const std::string bytes = glb();
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_FALSE(loads(bytes.substr(0, size))) << size;
}

TEST_F(GltfBadInput, AnyJsonValueMayBeWrong) {
    use_most_features();
    ASSERT_TRUE(loads(glb()));
    for (const std::string& leaf : leaves()) {
        const std::string parent = leaf.substr(0, leaf.rfind('/'));
        for (const char* value :
             {"null", "0", "1", "3", "-1", "4294967296", "1e300", "[]", "{}", R"("\n")"}) {
            SCOPED_TRACE(leaf + " = " + value);
            loads(glb_with(leaf, value));
            if (value[0] > '9') loads(glb_with(parent, value));
        }
    }
}

TEST_F(GltfBadInput, AnyByteMayBeWrong) {
    use_most_features();
    const std::string good = glb();
    std::mt19937 random(1);
    int loaded = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        std::string bytes = good;
        const std::size_t reach = trial % 2 == 0 ? bytes.size() : buffer.size();
        for (int i = 0; i <= trial % 3; ++i) bytes.rbegin()[random() % reach] = static_cast<char>(random());
        loaded += loads(bytes) ? 1 : 0;
    }
    EXPECT_THAT(loaded, testing::AllOf(testing::Gt(100), testing::Lt(900)));
}

}  // namespace
}  // namespace tetray::test
