#include "gltf_fixture.h"

namespace tetray::test {
namespace {

using testing::FieldsAre;

class GltfRig : public GltfFixture {
protected:
    /// Node 3 is the parent of 1 and 2, which are joints. The last vertex has a weight in each of two sets.
    void add_skin() {
        set("/nodes", R"([{"mesh": 0, "skin": 0, "scale": [-9, 9, 9]}, {"translation": [1, 0, 0]},
                          {"translation": [2, 0, 0]}, {"children": [1, 2, 4]}, {}])");
        set("/scenes/0/nodes", "[0, 3]");
        set("/skins/0/joints", "[2, 1]");
        set_accessor<std::uint8_t>("attributes/JOINTS_0", "VEC4", {0, 77, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
        set_accessor("attributes/WEIGHTS_0", "VEC4", {1, 0, 0, 0, 0, 0, 1, 0, 0.25F, 0, 0, 0});
        set_accessor<std::uint16_t>("attributes/JOINTS_1", "VEC4", std::vector<std::uint16_t>(12, 1));
        set_accessor("attributes/WEIGHTS_1", "VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.75F});
    }
};

TEST_F(GltfRig, ASkinnedMeshIgnoresItsNodeAndKeepsEveryWeight) {
    add_skin();
    const Model model = load_glb();
    EXPECT_THAT(model.mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
    EXPECT_THAT(model.mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
    const Rig& rig = model.rig;
    ASSERT_EQ(rig.nodes.size(), 3);
    ASSERT_EQ(rig.joints.size(), 2);
    EXPECT_EQ(rig.nodes.at(rig.joints[0].node).translation.x, 2);
    EXPECT_EQ(rig.nodes.at(rig.joints[1].node).translation.x, 1);
    EXPECT_EQ(rig.nodes.at(rig.joints[1].node).parent, 0);
    EXPECT_EQ(rig.influences_per_vertex, 2);
    EXPECT_THAT(rig.influences, ElementsAre(FieldsAre(0, 1), FieldsAre(0, 0), FieldsAre(1, 1),
                                            FieldsAre(0, 0), FieldsAre(1, 0.75F), FieldsAre(0, 0.25F)));
}

TEST_F(GltfRig, BadSkinsAreErrors) {
    add_skin();
    expect_error_with("/skins/0/joints", "[2]",
                      R"(mesh "leaves": a vertex uses joint 1, but the skin has only 1)");
    expect_error_with("/skins/0/joints", "[]", "skins[0] has no joints");
    expect_error_with("attributes/WEIGHTS_1", "", "WEIGHTS_1 is missing");
    set_accessor("/skins/0/inverseBindMatrices", "MAT4", std::vector<float>(16));
    expect_error("has 1 matrices for 2 joints");
    set_accessor("attributes/WEIGHTS_1", "VEC4", std::vector<float>(12, -1));
    expect_error("vertex 0 has the negative weight -1");
}

TEST_F(GltfRig, AMeshUnderAnAnimatedNodeRidesOnOneJoint) {
    set("/nodes",
        R"([{"mesh": 0, "translation": [0, 0, 4]}, {"mesh": 0, "scale": [-1, 1, 1]}, {"children": [1]}])");
    set("/scenes/0/nodes", "[0, 2]");
    animate(0, 2, "rotation", {0, 2}, {0, 0, 0, 1, 0, 1, 0, 0}, "STEP");
    const Model model = load_glb();
    EXPECT_EQ(model.mesh.positions.at(1), (Vec3{1, 0, 4}));
    EXPECT_EQ(model.mesh.positions.at(4), (Vec3{1, 0, 0}));
    EXPECT_THAT(model.mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{3, 5, 4}));
    EXPECT_THAT(model.rig.influences, ElementsAre(FieldsAre(0, 0), FieldsAre(0, 0), FieldsAre(0, 0),
                                                  FieldsAre(0, 1), FieldsAre(0, 1), FieldsAre(0, 1)));
    EXPECT_EQ(model.rig.joints.at(0).node, 1);
    EXPECT_THAT(model.clips.at(0).channels,
                ElementsAre(FieldsAre(Channel::Property::rotation, 0, Interpolation::step, ElementsAre(0, 2),
                                      ElementsAre(0, 0, 0, 1, 0, 1, 0, 0))));
}

TEST_F(GltfRig, ClipsKeepTheirIndexAndDurationWhenChannelsMoveNothing) {
    set("/nodes/1", R"({"name": "camera"})");
    animate(0, 1, "translation", {0, 7}, std::vector<float>(6));
    animate(1, 0, "scale", {0, 1}, std::vector<float>(18, 1), "CUBICSPLINE");
    animate(1, 1, "scale", {0, 3}, std::vector<float>(6));
    set("/animations/1/name", R"("Run")");
    const Model model = load_glb();
    ASSERT_EQ(model.clips.size(), 2);
    EXPECT_EQ(model.clips[1].name, "Run");
    EXPECT_EQ(model.clips[0].channels.back().times.back(), 7);
    EXPECT_EQ(model.clips[1].channels.back().times.back(), 3);
    EXPECT_EQ(model.rig.joints.size(), 1);
}

TEST_F(GltfRig, MorphTargetsAreTransformedAndWeightedPerNode) {
    set_accessor("attributes/NORMAL", "VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    set("targets/0", "{}");
    set_accessor("targets/1/POSITION", "VEC3", {0, 0, 0, 1, 1, 1, 0, 0, 0});
    set_accessor("targets/1/NORMAL", "VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 0});
    set("/meshes/0/weights", "[0.25, 0.5]");
    set("/nodes/1", R"({"mesh": 0, "weights": [1, 2], "translation": [9, 9, 9], "scale": [2, 3, 4]})");
    set("/scenes/0/nodes", "[0, 1]");
    animate(0, 1, "weights", {0, 1}, {0, 0, 1, 1});
    const Model model = load_glb();
    EXPECT_TRUE(model.rig.joints.empty());
    EXPECT_THAT(model.rig.morph_weights, ElementsAre(0.25F, 0.5F, 1, 2));
    // The morphed normal (1, 0, 1) becomes (1/2, 0, 1/4), which is along (0, 0, 1) + (2, 0, 0).
    EXPECT_THAT(model.rig.morph_targets,
                ElementsAre(FieldsAre(1, ElementsAre(Vec3{1, 1, 1}), ElementsAre(Vec3{1, 0, 0}), 1),
                            FieldsAre(4, ElementsAre(Vec3{2, 3, 4}), ElementsAre(Vec3{2, 0, 0}), 3)));
    EXPECT_EQ(model.clips.at(0).channels.at(0).target, 2);
    expect_error_with("/meshes/0/weights", "[1]", "meshes[0].weights has 1 numbers, but must have 2");
}

TEST_F(GltfRig, BadAnimationsAreErrors) {
    animate(0, 0, "translation", {0, 1}, std::vector<float>(6));
    const std::string sampler = "/animations/0/samplers/0";
    expect_error_with(sampler + "/interpolation", R"("CUBICSPLINE")",
                      "output has 2 elements, but must have 6");
    expect_error_with("/animations/0/channels/0/sampler", "1", "is 1, but there are only 1 samplers");
    expect_error_with("/animations/0/channels/0/target/path", R"("rotation")", "has 3 components");
    expect_error_with("/nodes/0/matrix", "[2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]", "may not have a matrix");
    set_accessor(sampler + "/input", "SCALAR", {2, 1});
    expect_error("goes back in time at key 1, from 2 to 1");
}

}  // namespace
}  // namespace tetray::test
