// Models that are made of arrays move as those arrays say.
#include <gtest/gtest.h>

#include "c/fixtures.h"

namespace tetray::test {
namespace {

struct CModels : testing::Test, Row {
    void rebake(const TetrayBakeOptions* options = nullptr) {
        Held<TetrayAsset> baked;
        ok(tetray_bake(model, options, baked.out()));
        ok(tetray_copies_set_asset(copies, baked));
    }

    /// Where the middle copy's tip is along z: 1 at rest.
    float tip() {
        ok(tetray_scene_commit(scene, nullptr, nullptr));
        const TetrayRay ray = tetray_ray({1e-5F, 2e-5F, 10}, {0, 0, -1});
        TetrayHit hit;
        ok(tetray_intersect(scene, tetray_rays(&ray, 1), &hit, nullptr));
        return 10 - hit.t;
    }

    static constexpr float close = 1e-3F;
};

TEST_F(CModels, ClipsAndJointsDriveARig) {
    const TetrayNode node{TETRAY_NO_ID, {0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const TetrayJoint joint{0, places[1]};
    const std::vector<TetrayInfluence> influences(6, {0, 1});
    const TetrayVec3 offset{0, 0, 2};
    const TetrayMorphTarget target{.first_vertex = 4, .vertex_count = 1, .position_offsets = &offset};
    const float weight = 0;
    const TetrayRig rig{1, 1, 1, 1, 1, &node, &joint, influences.data(), &target, &weight};
    const float times[] = {0, 2}, values[] = {0, 0, 0, 0, 0, 4};
    const TetrayChannel channel{
        TETRAY_PROPERTY_TRANSLATION, 0, TETRAY_INTERPOLATION_LINEAR, 2, 6, times, values};
    const TetrayClip clip{.name = "rise", .channel_count = 1, .channels = &channel};
    ok(tetray_model_set_rig(model, &rig));
    ok(tetray_model_add_clip(model, &clip));
    rebake();

    const char* name = nullptr;
    float duration = 0;
    ok(tetray_model_clip(model, 0, &name, &duration));
    EXPECT_STREQ(name, "rise");
    EXPECT_EQ(duration, 2);

    const double time = 0.5;
    ok(tetray_copies_set_clip(copies, 0, &time, 1));
    EXPECT_NEAR(tip(), 2, close);
    const std::vector<TetrayPlayback> playbacks(3, {0, 1, 0.5, 2});
    ok(tetray_copies_set_clips(copies, playbacks.data(), 3, 0.25));
    EXPECT_NEAR(tip(), 3, close);
    const std::vector<TetrayTransform> joints(3, tetray_place({0, 0, 3}, {0, 0, 0}, {1, 1, 1}));
    const float weights[] = {0, 0.5F, 0};
    ok(tetray_copies_set_joints(copies, joints.data(), 3, weights, 3, 1));
    EXPECT_NEAR(tip(), 5, close);
    ok(tetray_copies_set_still(copies));
    EXPECT_NEAR(tip(), 1, close);
}

TEST_F(CModels, AVertexCacheIsPlayedAndReadBack) {
    std::vector<TetrayVec3> pulled(octahedron_positions, octahedron_positions + 6);
    pulled[4].z = 3;
    const TetrayFrame frames[] = {{0, octahedron_positions}, {1, pulled.data()}};
    const TetrayClip clip{.frame_count = 2, .frames = frames};
    Held<TetrayAsset> moving;
    const double time = 0.5;
    ok(tetray_asset_with_clip(asset, &clip, moving.out()));
    ok(tetray_copies_set_asset(copies, moving));
    ok(tetray_copies_set_clip(copies, 0, &time, 1));
    EXPECT_NEAR(tip(), 2, close);

    Held<TetrayModel> posed;
    TetrayModelInfo info;
    ok(tetray_copies_posed_mesh(copies, 1, posed.out()));
    ok(tetray_model_info(posed, &info));
    ASSERT_EQ(info.mesh.vertex_count, 6);
    EXPECT_EQ(info.mesh.positions[4].z, 2);
    EXPECT_EQ(info.mesh.normals, nullptr);
}

TEST_F(CModels, ATransparentTextureLetsRaysThroughUnlessAlphaIsOff) {
    const uint8_t clear[] = {255, 255, 255, 0};
    TetrayMaterial material = tetray_default_material();
    material.has_base_color_texture = true;
    material.alpha_cutoff = 0.5F;
    ok(tetray_model_add_image(model, 1, 1, clear));
    ok(tetray_model_add_material(model, &material));
    rebake();
    EXPECT_LT(tip(), -1e30F);

    TetrayBakeOptions options = tetray_default_bake_options();
    options.alpha = false;
    rebake(&options);
    EXPECT_NEAR(tip(), 1, close);
}

TEST_F(CModels, EditingAnAssetsModelLeavesTheAsset) {
    Held<TetrayModel> edited, again;
    TetrayModelInfo info;
    ok(tetray_asset_model(asset, edited.out()));
    ok(tetray_model_set_origin(edited, {5, 0, 0}));
    ok(tetray_asset_model(asset, again.out()));
    ok(tetray_model_info(again, &info));
    EXPECT_EQ(info.origin.x, 0);
    ok(tetray_model_info(edited, &info));
    EXPECT_EQ(info.origin.x, 5);
    EXPECT_STREQ(info.name, "octahedron");
}

}  // namespace
}  // namespace tetray::test
