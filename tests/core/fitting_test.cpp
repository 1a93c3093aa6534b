// A fitted cage keeps its stated error, and is used only where it pays.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "animation/sway.h"
#include "bake/asset_data.h"
#include "core/rigs.h"
#include "io/builtin/meadow.h"
#include "io/builtin/models.h"
#include "support/devices.h"
#include "support/errors.h"
#include "support/files.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Fitting);

Vec3 point_on(const Mesh& mesh, Span<const Vec3> posed, SourcePoint point) {
    const auto [a, b, c] = mesh.triangles[point.triangle];
    return posed[a] + (posed[b] - posed[a]) * point.u + (posed[c] - posed[a]) * point.v;
}

/// At each corner of each piece, at 60 Hz over every clip, as a fraction of the diagonal.
float largest_error(const Asset& asset) {
    const Model& model = asset.model();
    const Cage& cage = *asset.data().cage({.rig = true});
    const StaticTrees& trees = cage.trees;
    const CageView view{trees.nodes, trees.leaves, trees.origins, trees.clipped_corners,
                        trees.source_triangles};
    std::vector<std::tuple<Tetrahedron, Vec3, SourcePoint>> corners;
    for (std::uint32_t piece = 0; piece < trees.leaves.size() * cluster_size; ++piece) {
        const PieceLeaf& leaf = trees.leaves[leaf_of(piece)];
        const std::uint32_t place = trees.origins[leaf_of(piece)].group;
        for (int i = 0; i < 3 && leaf.corners[lane_of(piece)] != 0; ++i) {
            corners.emplace_back(cage.tetrahedra[cage.groups[leaf_of(place)].first + lane_of(place)],
                                 leaf.vertex(corner(leaf.corners[lane_of(piece)], i)) / lattice_steps,
                                 view.to_source(piece, i == 1 ? 1 : 0, i == 2 ? 1 : 0));
        }
    }
    std::vector<Play> plays;
    for (std::uint32_t clip = 0; clip < model.clips.size(); ++clip) {
        for (int frame = 0; frame <= 60 * model.clips[clip].duration(); ++frame)
            plays.push_back({clip, 1, static_cast<float>(frame / 60.0)});
    }
    std::vector<float> squares(plays.size());
    tbb::parallel_for(std::size_t{0}, plays.size(), [&](std::size_t i) {
        const std::vector<Vec3> mesh = pose_slowly(model, plays[i].clip, plays[i].time);
        HostPose pose;
        asset.data().mesh().clips().sample(Span(plays).subspan(i, 1), pose);
        std::vector<Vec3> at(cage.rest_vertices.size());
        for (std::uint32_t vertex = 0; vertex < at.size(); ++vertex)
            at[vertex] = cage.binding.view().position(pose, vertex);
        float square = 0;
        for (const auto& [ids, f, source] : corners) {
            const Vec3 error = at[ids[0]] * (1 - f.x) + at[ids[1]] * (f.x - f.y) + at[ids[2]] * (f.y - f.z) +
                               at[ids[3]] * f.z - point_on(model.mesh, mesh, source);
            square = max(square, dot(error, error));
        }
        squares[i] = square;
    });
    return std::sqrt(std::ranges::max(squares)) / length(asset.rest_bounds().extent());
}

/// By triangle: how far the hits on the first copy lie from where `posed` has their points.
std::vector<float> seen_errors(const Scene& scene, const Asset& asset, Span<const Vec3> posed) {
    Box bounds;
    for (const Vec3 point : posed) bounds.grow(point);
    const std::vector<Ray> rays = rays_through(bounds, 6000, 1);
    const std::vector<Hit> hits = scene.intersect(rays);
    EXPECT_GT(std::ranges::count(hits, 0, &Hit::instance), 500);
    std::vector<float> errors(asset.model().mesh.triangles.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (hits[i].instance != 0) continue;
        const Vec3 error = rays[i].origin + rays[i].direction * hits[i].t -
                           point_on(asset.model().mesh, posed, {hits[i].triangle, hits[i].u, hits[i].v});
        errors[hits[i].triangle] =
            max(errors[hits[i].triangle], length(error) / length(asset.rest_bounds().extent()));
    }
    return errors;
}

/// The first copy stands at the origin, and the others far away.
Copies add_crowd(Scene& scene, const Asset& asset, std::size_t count) {
    std::vector<Transform> transforms(count);
    for (std::size_t i = 1; i < count; ++i)
        transforms[i] = Transform::place({10.0F * static_cast<float>(i), 1e5F, 0});
    return scene.add(asset, transforms);
}

/// The weights of a clipped corner on its source triangle have 16 bits.
constexpr float rounding = 2e-5F;

TEST_P(Fitting, SkinsMorphsAndCachesKeepTheStatedError) {
    Model morphing = puppet(12);
    morphing.rig.influences.clear();
    morphing.rig.influences_per_vertex = 0;
    morphing.rig.morph_weights = {0.4F};
    for (Vec3& offset : morphing.rig.morph_targets[0].position_offsets) offset = {0, offset.x * offset.x, 0};
    Model turned = puppet(12);  // Its default pose is not its bind pose.
    turned.rig.nodes[1].rotation = {0.3F, 0, 0, 1};
    for (const Model& model :
         {puppet(12), morphing, turned, wobbling_sphere(), builtin::skinned_creature(1)}) {
        const Asset asset = bake(model, {.deform = Deform::cage});
        Scene scene(device());
        Copies copy = scene.add(asset);
        copy.set_clip(0, 0.7);
        scene.commit();
        EXPECT_LE(copy.max_error(), 0.005F);
        EXPECT_THAT(largest_error(asset), testing::AllOf(testing::Le(copy.max_error() + rounding),
                                                         testing::Ge(0.8F * copy.max_error())));
        const std::vector<float> seen = seen_errors(scene, asset, pose_slowly(model, 0, 0.7)),
                                 stated = copy.triangle_errors();
        EXPECT_NEAR(std::ranges::max(stated), copy.max_error(), rounding);
        for (std::size_t i = 0; i < seen.size(); ++i) ASSERT_LE(seen[i], stated[i] + rounding) << i;
    }
}

TEST_P(Fitting, ACageIsUsedOnlyForEnoughMovingCopiesInTheWholeScene) {
    const Asset asset = bake(puppet(40));
    Scene scene(device());
    Copies few = add_crowd(scene, asset, 3);
    few.set_clip(0, 0.5);
    scene.commit();
    EXPECT_EQ(few.form(), Form::exact);
    EXPECT_EQ(few.max_error(), 0);

    Copies many = scene.add(asset, std::vector(2000, Transform::place({0, -1e5F, 0})));
    EXPECT_EQ(few.form(), Form::exact);
    many.set_clip(0, 0.1);
    EXPECT_EQ(scene.commit().tetrahedra, 2003 * few.tetrahedra());
    EXPECT_EQ(few.form(), Form::cage);
    EXPECT_LE(std::ranges::max(seen_errors(scene, asset, pose_slowly(asset.model(), 0, 0.5))),
              few.max_error());

    many.set_joints(std::vector<Transform>(4000));
    EXPECT_EQ(many.form(), Form::exact);
    many.set_still();
    EXPECT_EQ(scene.commit().tetrahedra, 0);
}

TEST_P(Fitting, ARigidPropStaysRigidAndACoarsePieceIsExact) {
    const Asset asset = bake(puppet_with_props());
    Scene scene(device());
    Copies copies = add_crowd(scene, asset, 4000);
    copies.set_clip(0, 1.5);
    scene.commit();
    ASSERT_EQ(copies.form(), Form::cage);

    const std::vector<Vec3> posed = pose_slowly(asset.model(), 0, 1.5);
    for (const std::vector<float>& errors : {seen_errors(scene, asset, posed), copies.triangle_errors()}) {
        EXPECT_LE(std::ranges::max(Span(errors).last(24)), rounding);
        EXPECT_GT(std::ranges::max(errors), 0.001F);
    }
    for (const Hit& hit : scene.intersect(rays_through({{-1, -1, 0}, {2, 2, 1}}, 6000, 2))) {
        if (!hit || hit.triangle + 24 < asset.model().mesh.triangles.size()) continue;
        const auto [a, b, c] = asset.model().mesh.triangles[hit.triangle];
        ASSERT_GT(dot(scene.surface(hit).normal, normalize(cross(posed[b] - posed[a], posed[c] - posed[a]))),
                  0.999F);
    }
}

/// A closed puppet with one edge shortened to `share` of its length, whose ends then part in motion.
Model puppet_with_sliver(int steps, float share) {
    Model model = puppet(steps);
    std::vector<Vec3>& positions = model.mesh.positions;
    const Triangle triangle = model.mesh.triangles[steps * (steps + 1)];
    const Vec3 near = positions[triangle[0]], far = positions[triangle[1]];
    positions[triangle[1]] = near + (far - near) * share;
    model.rig.influences[2 * triangle[1]].weight *= 2;
    return model;
}

/// Counts rays that pass an odd number of times through the first copy, aimed at its vertices and edges.
std::size_t count_odd_passages(const Scene& scene, const Mesh& mesh, Span<const Vec3> posed) {
    Random random(7);
    std::vector<Ray> rays;
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        for (const float u : {0.0F, 0.5F, 1.0F, random.uniform()}) {
            const Vec3 origin = random.direction() * 20;
            rays.push_back({origin, point_on(mesh, posed, {i, u, 0}) - origin, 0, 2});
        }
    }
    const Crossings all = scene.intersect_all(rays);
    EXPECT_GT(all.hits.size(), rays.size());
    std::size_t odd = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) odd += (all.offsets[i + 1] - all.offsets[i]) % 2;
    return odd;
}

TEST_P(Fitting, AForcedCageFollowsASliverThatOpens) {
    for (const float share : {0.0F, 0.002F}) {
        const Asset asset = bake(puppet_with_sliver(12, share), {.deform = Deform::cage});
        Scene scene(device());
        Copies copy = scene.add(asset);
        copy.set_clip(0, 1.9);
        scene.commit();
        EXPECT_LE(copy.max_error(), 0.005F);
        EXPECT_LE(largest_error(asset), copy.max_error() + rounding);
        const std::vector<Vec3> posed = pose_slowly(asset.model(), 0, 1.9);
        EXPECT_LE(std::ranges::max(seen_errors(scene, asset, posed)), copy.max_error() + rounding);
        EXPECT_EQ(count_odd_passages(scene, asset.model().mesh, posed), 0);
    }
}

TEST_P(Fitting, ASliverThatOpensMakesOnlyItsOwnPieceExact) {
    Model model = puppet_with_sliver(40, 0);
    const std::size_t torn = model.mesh.triangles.size();
    const auto first = static_cast<std::uint32_t>(model.mesh.positions.size());
    const Model whole = puppet(40);
    model.mesh.normals.clear();
    for (const Vec3 p : whole.mesh.positions) model.mesh.positions.push_back(p + Vec3{0, 0, 0.5F});
    for (const auto& [a, b, c] : whole.mesh.triangles)
        model.mesh.triangles.push_back({first + a, first + b, first + c});
    std::ranges::copy(whole.rig.influences, std::back_inserter(model.rig.influences));

    const Asset asset = bake(model);
    Scene scene(device());
    Copies copies = add_crowd(scene, asset, 600);
    copies.set_clip(0, 1.9);
    scene.commit();
    ASSERT_EQ(copies.form(), Form::cage);
    EXPECT_LE(largest_error(asset), 0.005F + rounding);
    const std::vector<Vec3> posed = pose_slowly(model, 0, 1.9);
    const std::vector<float> errors = seen_errors(scene, asset, posed);
    EXPECT_LE(std::ranges::max(Span(errors).first(torn)), rounding);
    EXPECT_GT(std::ranges::max(errors), 0.001F);
    EXPECT_EQ(count_odd_passages(scene, model.mesh, posed), 0);
    EXPECT_EQ(bake(puppet_with_sliver(40, 0)).data().cage({.rig = true}), nullptr);
}

TEST(FittingOnTheHost, ACageKeepsEnoughJointsForEightInfluences) {
    constexpr std::uint32_t width = 8, joints = 14;
    Model model = grid(2);
    Clip& clip = model.clips.emplace_back();
    Random random(4);
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        model.rig.nodes.emplace_back();
        model.rig.joints.push_back({joint, {}});
        const auto [x, y, z] = random.in_cube(0.5F);
        clip.channels.push_back(
            {Channel::Property::translation, joint, Interpolation::linear, {0, 1}, {0, 0, 0, x, y, z}});
    }
    model.rig.influences_per_vertex = width;
    for (std::uint32_t vertex = 0; vertex < model.mesh.positions.size(); ++vertex) {
        for (std::uint32_t i = 0; i < width; ++i)
            model.rig.influences.push_back({(3 * vertex + i) % joints, 1});
    }
    const Asset asset = bake(model, {.deform = Deform::cage});
    EXPECT_LE(largest_error(asset), 0.005F + rounding);
    // Exact cells would be fewer.
    EXPECT_GT(asset.data().cage({.rig = true})->tetrahedra.size(), model.mesh.triangles.size());
}

TEST_P(Fitting, ThePublishedWeightsErrMoreInTheSameLattice) {
    std::vector<float> errors;
    for (const CageWeights weights : {CageWeights::fitted, CageWeights::nearest_vertex}) {
        const Asset asset =
            bake(builtin::skinned_creature(1), {.cage_resolution = {{9, 9, 9}}, .weights = weights});
        Scene scene(device());
        Copies copy = scene.add(asset);
        copy.set_clip(0, 0.0);
        EXPECT_THAT(largest_error(asset), testing::AllOf(testing::Le(copy.max_error() + rounding),
                                                         testing::Ge(0.8F * copy.max_error())));
        errors.push_back(copy.max_error());
    }
    EXPECT_LT(errors[0], errors[1]);
    EXPECT_THAT([] { bake(puppet(), {.weights = CageWeights::nearest_vertex}); },
                fails_with("need a cage resolution"));
}

TEST_P(Fitting, AClipAndAWindTogetherKeepTheTolerance) {
    const Asset asset = bake(puppet(12), {.deform = Deform::cage});
    const Wind wind{.sway = 0.2F, .gustiness = 0};
    Scene scene(device());
    Copies copy = scene.add(asset);
    copy.set_clip(0, 0.8);
    copy.set_wind(wind, 2);
    scene.commit();
    const std::vector<Vec3> posed =
        bent(pose_slowly(asset.model(), 0, 0.8), make_sway(wind, 2, asset.rest_bounds(), {}, 0));
    EXPECT_LE(std::ranges::max(seen_errors(scene, asset, posed)), 0.005F);
}

TEST_P(Fitting, WindIsMeasuredOnTheCageAsTheClipHasStretchedIt) {
    Model model = grid(40);
    model.clips = {{.frames = {{0, model.mesh.positions}, {1, bent(model.mesh.positions, [](Vec3 p) {
                                                               return p * 2 + Vec3{0, 20, 0};
                                                           })}}}};
    const Asset asset = bake(model, {.deform = Deform::cage});
    const Wind wind{.sway = 0.25F, .direction = {0, 0, 1}, .gustiness = 0};
    Scene scene(device());
    Copies copy = scene.add(asset);
    copy.set_clip(0, 0.99);
    for (const double time : {0.0, 0.5, 1.0, 1.5}) {
        copy.set_wind(wind, time);
        scene.commit();
        const std::vector<Vec3> posed =
            bent(pose_slowly(model, 0, 0.99), make_sway(wind, time, asset.rest_bounds(), {}, 0));
        EXPECT_LE(std::ranges::max(seen_errors(scene, asset, posed)), copy.max_error());
    }
    EXPECT_LE(copy.max_error(), 0.005F);
}

TEST(FittingOnTheHost, AnUnknownErrorIsNotANumberAndABrokenFunctionIsNamed) {
    const Asset asset = bake(puppet(), {.deform = Deform::cage});
    Scene scene(Device({.kind = DeviceKind::cpu}));
    Copies copy = scene.add(asset);
    copy.set_joints(std::vector<Transform>(2));
    EXPECT_THAT(copy.max_error(), testing::IsNan());
    copy.set_cage_vertices(asset.cage_vertices());
    EXPECT_THAT(copy.max_error(), testing::IsNan());
    const Deformation broken{[](std::size_t pose, Vec3 p) { return pose == 2 ? p * infinity : p; }, 3};
    EXPECT_THAT([&] { bake(cube(), {.deform = Deform::cage, .deformation = broken}); },
                fails_with("in pose 2, the deformation takes"));
}

TEST_P(Fitting, ACageIsFittedToTheCallersFunction) {
    const auto move = [](std::size_t pose, Vec3 p) {
        return p + Vec3{0, 0.1F * static_cast<float>(pose) * std::exp(-8 * p.x * p.x), 0};
    };
    const Asset asset = bake(sphere(60), {.tolerance = 0.002F, .deformation = {move, 4}});
    const Bend last = [&](Vec3 p) { return move(3, p); };
    Scene scene(device());
    Copies copy = scene.add(asset);
    copy.set_cage_vertices(bent(asset.cage_vertices(), last));
    scene.commit();
    EXPECT_LE(copy.max_error(), 0.002F);
    EXPECT_LE(std::ranges::max(seen_errors(scene, asset, bent(asset.rest_positions(), last))),
              copy.max_error());
}

TEST(FittingOnTheHost, AClipThatIsAddedLaterIsMeasuredToo) {
    const Asset asset = bake(puppet(12), {.deform = Deform::cage});
    const std::size_t tetrahedra = asset.data().cage({.rig = true})->tetrahedra.size();
    const auto turn = [](float sine) {
        return Clip{"turn",
                    {{Channel::Property::rotation,
                      1,
                      Interpolation::linear,
                      {0, 1},
                      {0, 0, 0, 1, sine, 0, 0, std::sqrt(1 - sine * sine)}}}};
    };
    const Asset gentle = asset.with_clip(turn(0.05F));
    EXPECT_EQ(gentle.data().cage({.rig = true})->tetrahedra.size(), tetrahedra);
    const Asset wild = gentle.with_clip(turn(0.99F));
    EXPECT_EQ(wild.model().clips.size(), 3);
    EXPECT_GT(wild.data().cage({.rig = true})->tetrahedra.size(), tetrahedra);
    EXPECT_LE(largest_error(wild), 0.005F + rounding);
}

TEST(FittingOnTheHost, AForcedCageThatFallsShortGivesItsBestError) {
    // Even exact cells round. The second mesh is too large for them.
    EXPECT_THAT([] { bake(puppet(12), {.deform = Deform::cage, .tolerance = 1e-9F}); },
                fails_with("no cage meets the tolerance 1e-09; the best error reached is"));
    EXPECT_THAT([] { bake(puppet(92), {.deform = Deform::cage, .tolerance = 1e-7F}); },
                fails_with("no cage meets the tolerance 1e-07; the best error reached is 0.00"));
    Model endless = puppet();
    endless.clips[0].channels[0].times.back() = 1e9F;
    EXPECT_THAT([&] { bake(endless, {.deform = Deform::cage}); }, fails_with("the limit for a cage is 3600"));
    EXPECT_EQ(bake(endless).data().cage({.rig = true}), nullptr);
}

TEST(FittingOnTheHost, TheCageDoesNotDependOnTheNumberOfThreads) {
    const auto fit = [](int threads) {
        return tbb::task_arena(threads).execute(
            [] { return bake(builtin::skinned_creature(1), {.deform = Deform::cage}); });
    };
    const Asset one = fit(1), many = fit(4);
    const Cage &a = *one.data().cage({.rig = true}), &b = *many.data().cage({.rig = true});
    EXPECT_EQ(a.tetrahedra, b.tetrahedra);
    EXPECT_TRUE(
        std::ranges::equal(a.binding.terms, b.binding.terms, {}, &BindingTerm::vector, &BindingTerm::vector));
}

TEST(FittingOnTheHost, TheMeadowsPlantsNeedNoMoreTetrahedraThanTheirFixedCages) {
    for (const ObjectDescription& plant :
         meadow_objects({.patches = 4, .trees = 4, .creatures = 0}).objects) {
        Scene scene(Device({.kind = DeviceKind::cpu}));
        Copies fitted = scene.add(bake(*plant.model, {.deform = Deform::cage}), plant.transforms);
        fitted.set_wind(plant.wind.value_or(Wind{}), 0);
        EXPECT_LE(fitted.max_error(), 0.005F);
        EXPECT_LE(fitted.tetrahedra(), bake(*plant.model, plant.bake).cage_tetrahedra().size());
    }
}

TEST(FittingOnTheHost, PublicCharactersMeetTheirTolerances) {
    const auto folder = public_assets();
    if (!folder) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const auto character = [&](const std::string& name) {
        return load(*folder / "characters" / (name + ".glb"));
    };
    for (const auto& [name, most] :
         {std::pair{"CesiumMan", 1600}, {"mannequiny", 1300}, {"PigMan", 4000}, {"MorphStressTest", 4000}}) {
        const Model model = character(name);
        const Asset loose = bake(model, {.deform = Deform::cage, .tolerance = 0.01F});
        EXPECT_LE(loose.data().cage({.rig = true})->tetrahedra.size(), most) << name;
        EXPECT_LE(largest_error(loose), 0.01F) << name;
        EXPECT_LE(largest_error(bake(model, {.deform = Deform::cage})), 0.005F) << name;
    }
    for (const char* name :
         {"gltf-features/Fox_8weights.glb", "other-formats/maya_kenney_character_7700_binary.fbx"})
        EXPECT_LE(largest_error(bake(load(*folder / name), {.deform = Deform::cage})), 0.005F + rounding)
            << name;
    Scene scene(Device({.kind = DeviceKind::cpu}));
    Copies foxes = add_crowd(scene, bake(character("Fox")), 100'000);
    foxes.set_clip(0, 0.0);
    EXPECT_EQ(foxes.form(), Form::exact);
}

}  // namespace
}  // namespace tetray::test
