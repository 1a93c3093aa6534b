// Wind, skins and morph targets.
#include <set>

#include "animation/sway.h"
#include "core/oracle.h"
#include "core/rigs.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Animation);

/// A wall in the plane z = 0, from y = 0 up to 8, blown along z. This is how far it has moved at a height.
float deflection(const Scene& scene, float x, float height) {
    return scene.intersect(Ray{{x, height, -10}, {0, 0, 1}}).t - 10;
}

TEST_P(Animation, WindHoldsTheRootsAndMovesTheTopByTheSway) {
    for (const Deform deform : {Deform::exact, Deform::cage}) {
        Scene scene(device());
        Copies wall = scene.add(bake(grid(8), {.deform = deform, .tolerance = 1.5e-4F}));
        wall.set_wind({.sway = 0.05F, .direction = {0, 0, 3}, .lean = 1, .gustiness = 0}, 7);
        scene.commit();
        EXPECT_NEAR(deflection(scene, 4, 1e-4F), 0, 1e-5F);
        EXPECT_NEAR(deflection(scene, 4, 4), 0.1F, 2e-3F);
        EXPECT_NEAR(deflection(scene, 4, 7.98F), 0.4F, 2e-3F);
    }
}

TEST_P(Animation, WindBlowsInWorldSpaceHoweverACopyIsTurned) {
    Scene scene(device());
    // The wall's x axis points down, so its roots are at x = 8.
    scene.add(bake(grid(8)), Transform::place({0, 8, 0}, {180, 0, -90}))
        .set_wind({.direction = {0, 0, 1}, .lean = 1, .gustiness = 0}, 0);
    scene.commit();
    EXPECT_NEAR(deflection(scene, -4, 1e-3F), 0, 1e-5F);
    EXPECT_NEAR(deflection(scene, -4, 4), 0.1F, 2e-3F);
}

TEST_P(Animation, SwayIsAFractionOfTheHeightUnderUnevenScale) {
    Scene scene(device());
    scene.add(bake(grid(8)), Transform::place({0, 0, 0}, {0, 0, 0}, {1, 4, 0.5F}))
        .set_wind({.direction = {0, 0, 1}, .lean = 1, .gustiness = 0}, 0);
    scene.commit();
    EXPECT_NEAR(deflection(scene, 4, 16), 0.05F * 32 / 4, 1e-2F);
}

TEST_P(Animation, EachCopySwingsWithItsOwnPhaseAndGustsComeAndGo) {
    std::vector<Transform> row(20);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = Transform::place({20.0F * i, 0, 0});
    Scene scene(device());
    Copies walls = scene.add(bake(grid(8)), row);
    walls.set_wind({.direction = {0, 0, 1}, .gustiness = 0}, 0);
    scene.commit();
    std::set<long> bends;
    for (const Transform& transform : row)
        bends.insert(std::lround(1e4F * deflection(scene, transform.translation().x + 4, 7)));
    EXPECT_GE(bends.size(), 18);

    std::set<float> strengths;
    for (int frame = 0; frame < 60; ++frame) {
        walls.set_wind({.direction = {0, 0, 1}, .lean = 1, .gustiness = 0.8F}, 1e9 + 0.5 * frame);
        EXPECT_FALSE(scene.commit().top_rebuilt);
        strengths.insert(deflection(scene, 4, 4) / 0.1F);
    }
    EXPECT_THAT(*strengths.begin(), testing::AllOf(testing::Ge(0.19F), testing::Le(0.4F)));
    EXPECT_THAT(*strengths.rbegin(), testing::AllOf(testing::Ge(0.8F), testing::Le(1.02F)));
}

TEST_P(Animation, ACageFollowsTheWindWithinItsTolerance) {
    const Model model = soup(300, 1);
    std::uint64_t coarser = 0;
    for (const float tolerance : {0.01F, 0.002F, 0.0005F}) {
        const Wind wind{.sway = 0.4F, .direction = {1, 0, 1}, .lean = 0.2F, .gustiness = 0};
        const Asset asset = bake(model, {.deform = Deform::cage, .tolerance = tolerance});
        Scene scene(device());
        scene.add(asset).set_wind(wind, 1.3);
        const CommitStats stats = scene.commit();
        EXPECT_GT(stats.tetrahedra, std::exchange(coarser, stats.tetrahedra));

        const Sway sway = make_sway(wind, 1.3, asset.rest_bounds(), {}, 0);
        const std::vector<Ray> rays = rays_through(stats.bounds, 3000, 1);
        const std::vector<Hit> hits = scene.intersect(rays);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            if (!hits[i]) continue;
            const Vec3* corners = &model.mesh.positions[3 * hits[i].triangle];
            const Vec3 rest =
                corners[0] + (corners[1] - corners[0]) * hits[i].u + (corners[2] - corners[0]) * hits[i].v;
            ASSERT_LE(length(sway(rest) - (rays[i].origin + rays[i].direction * hits[i].t)),
                      tolerance * length(asset.rest_bounds().extent()));
        }
    }
}

TEST_P(Animation, WhereNoCageMeetsTheToleranceOnlyAutomaticFallsBack) {
    Scene scene(device());
    Copies automatic = scene.add(bake(sphere(30), {.tolerance = 1e-7F}), std::vector<Transform>(5000));
    automatic.set_wind({}, 0);
    EXPECT_EQ(automatic.form(), Form::exact);
    Copies forced = scene.add(bake(cube(), {.deform = Deform::cage, .tolerance = 1e-7F}));
    EXPECT_THAT([&] { forced.set_wind({}, 0); },
                fails_with("cube: no cage meets the tolerance 1e-07; the best error reached is"));
}

TEST_P(Animation, EachCopyPlaysALoopingClipAtItsOwnTime) {
    const Model model = puppet();
    const std::array transforms{Transform{}, Transform::place({5, 0, 0}), Transform::place({0, 0, 4})};
    const std::array times{0.5, 5.2, -0.25};
    const std::array shares{0.25F, 0.6F, 0.875F};
    Scene scene(device());
    scene.add(bake(model), transforms).set_clip(0, times);
    scene.commit();

    Oracle oracle;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const Bend pose = puppet_pose(90 * shares[i], shares[i]);
        oracle.add_mesh(model.mesh.triangles, bent(model.mesh.positions, pose), transforms[i]);
    }
    EXPECT_TRUE(oracle.agrees_with(scene));
}

TEST_P(Animation, ClipsAreBlendedOffsetAndSpedUpForEachCopy) {
    Model model = puppet();
    // It lifts the joint by 2 in one second, and leaves the turn and the morph at their defaults.
    model.clips.push_back(
        {"lift", {{Channel::Property::translation, 1, Interpolation::linear, {0, 1}, {0, 1, 0, 0, 3, 0}}}});
    const std::array transforms{Transform{}, Transform::place({6, 0, 0})};
    Scene scene(device());
    scene.add(bake(model), transforms)
        .set_clips(std::vector<Playback>{{0, 3, 0.5, 2}, {1, 3, 0, -1}, {0, 1, 0, 4}, {1, 0}}, 0.25);
    scene.commit();

    Oracle oracle;
    oracle.add_mesh(model.mesh.triangles, bent(model.mesh.positions, puppet_pose(22.5F, 0.25F, 0.75F)),
                    transforms[0]);
    oracle.add_mesh(model.mesh.triangles, bent(model.mesh.positions, puppet_pose(45, 0.5F)), transforms[1]);
    EXPECT_TRUE(oracle.agrees_with(scene));
}

TEST_P(Animation, JointsAndMorphWeightsCanBeGivenDirectly) {
    const Model model = puppet();
    Scene scene(device());
    const Buffer<Transform> joints(
        device(),
        std::vector{Transform{}, Transform::place({0, 1, 0}, {0, 0, -50}) * Transform::place({0, -1, 0})});
    scene.add(bake(model)).set_joints(joints.span(), std::array{0.3F});
    scene.commit();
    Oracle oracle;
    oracle.add_mesh(model.mesh.triangles, bent(model.mesh.positions, puppet_pose(-50, 0.3F)));
    EXPECT_TRUE(oracle.agrees_with(scene));
}

TEST_P(Animation, ACacheMovesVerticesInStraightLinesBetweenItsFrames) {
    const Model model = wobbling_sphere();
    Scene scene(device());
    scene.add(bake(model)).set_clip(0, 0.13);
    scene.commit();
    Oracle oracle;
    oracle.add_mesh(model.mesh.triangles, pose_slowly(model, 0, 0.13));
    EXPECT_TRUE(oracle.agrees_with(scene));

    Model changing = model;
    changing.clips[0].frames[2].positions.resize(7);
    EXPECT_THAT([&] { bake(changing); }, fails_with("clip 0, frame 2 has 7 vertices, but the mesh has"));
}

TEST_P(Animation, StepAndSplineKeysFollowTheirFormulas) {
    Model model = grid(1);
    model.rig = {.nodes = {{}},
                 .joints = {{}},
                 .influences_per_vertex = 1,
                 .influences = std::vector<Influence>(4, {0, 1})};
    // The spline runs from z = 0 with slope 0 to z = 8 with slope 12, so it is (t - 1)^3.
    model.clips = {
        {"step",
         {{Channel::Property::translation, 0, Interpolation::step, {1, 2, 3}, {0, 0, 1, 0, 0, 2, 0, 0, 3}}}},
        {"spline",
         {{Channel::Property::translation,
           0,
           Interpolation::cubic_spline,
           {1, 3},
           {9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 9, 9, 9}}}}};
    Scene scene(device());
    Copies copy = scene.add(bake(model));
    const auto z_at = [&](std::size_t clip, double time) {
        copy.set_clip(clip, time);
        scene.commit();
        return deflection(scene, 0.5F, 0.25F);
    };
    EXPECT_EQ(z_at(0, 0.5), 1);
    EXPECT_EQ(z_at(0, 1.99), 1);
    EXPECT_EQ(z_at(0, 2), 2);
    EXPECT_NEAR(z_at(1, 2.5), 3.375F, 1e-5F);
}

TEST_P(Animation, BadMotionIsRefusedByName) {
    Scene scene(device());
    Copies copies = scene.add(bake(puppet()), std::vector<Transform>(3));
    EXPECT_THAT([&] { copies.set_clip(1, 0.0); }, fails_with("clip 1 was asked for, but there are only 1"));
    EXPECT_THAT([&] { copies.set_clip(0, std::array{0.0, 1.0}); },
                fails_with("2 times were given, but 3 copies need 3"));
    EXPECT_THAT([&] { copies.set_clip(0, std::nan("")); }, fails_with("time is nan"));
    EXPECT_THAT([&] { copies.set_wind({.sway = 2}, 0); }, fails_with("sway is 2, but must be from 0 to 1"));
    EXPECT_THAT([&] { copies.set_wind({.direction = {0, -2, 0}}, 0); }, fails_with("parallel to up"));
    EXPECT_EQ(copies.form(), Form::rigid);
    const auto blend = [&](const std::vector<Playback>& playbacks) {
        return [&copies, playbacks] { copies.set_clips(playbacks, 0); };
    };
    EXPECT_THAT(blend(std::vector<Playback>(4)), fails_with("4 playbacks were given, but 3 copies need 3"));
    EXPECT_THAT(blend({{}, {.weight = -1}, {}}), fails_with("weight is -1"));
    EXPECT_THAT(blend({{}, {.weight = 0}, {}}), fails_with("the clips of copy 1 all have the weight 0"));
    EXPECT_THAT(blend(std::vector<Playback>(51)), fails_with("blend 17 clips, but the limit is 16"));
    std::vector<Transform> joints(6);
    joints[3].rows[1].w = infinity;
    EXPECT_THAT([&] { copies.set_joints(joints); }, fails_with("joint 1 of copy 1 holds inf"));
    EXPECT_THAT([&] { copies.set_joints(Span(joints).first(5)); },
                fails_with("5 joints were given, but 3 copies need 6"));
    EXPECT_EQ(copies.form(), Form::rigid);
}

}  // namespace
}  // namespace tetray::test
