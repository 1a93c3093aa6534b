// Edits, commits and their errors.
#include "core/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Edits);

std::vector<Vec3> repeated(Span<const Vec3> vertices, int times) {
    std::vector<Vec3> all;
    for (int i = 0; i < times; ++i) all.insert(all.end(), vertices.begin(), vertices.end());
    return all;
}

TEST_P(Edits, AQueryNeedsACommitAndThenSeesTheEdit) {
    Scene scene(device());
    Copies copies = scene.add(bake(cube()), row_of(2));
    EXPECT_THAT([&] { scene.intersect(Ray{}); }, fails_with("not committed"));
    scene.commit();
    EXPECT_EQ(instance_at(scene, 4), 1);

    copies.set_transforms(std::array{Transform::place({4, 0, 0}), Transform::place({100, 0, 0})});
    EXPECT_THAT([&] { scene.occluded(Ray{}); }, fails_with("not committed"));
    scene.add(copies.asset());
    scene.commit();
    EXPECT_EQ(instance_at(scene, 4), 0);
    EXPECT_EQ(instance_at(scene, 100), 1);
    EXPECT_EQ(instance_at(scene, 0), 2);
}

TEST_P(Edits, CopiesCanChangeFormFromOneCommitToTheNext) {
    Scene scene(device());
    const Asset asset = bake(cube());
    Copies copy = scene.add(asset);
    const auto moved = [](Span<const Vec3> points, float x) {
        return bent(points, [x](Vec3 p) { return p + Vec3{x, 0, 0}; });
    };
    for (int round = 0; round < 2; ++round) {
        copy.set_cage_vertices(moved(asset.cage_vertices(), 10));
        scene.commit();
        EXPECT_EQ(instance_at(scene, 10), 0);
        copy.set_vertices(moved(asset.model().mesh.positions, 20));
        scene.commit();
        EXPECT_EQ(instance_at(scene, 20), 0);
        copy.set_wind({}, round);
        scene.commit();
        EXPECT_EQ(instance_at(scene, 0), 0);
        EXPECT_EQ(instance_at(scene, 20), no_id);
    }
}

/// Whether the rigid form gets the memory that the poses gave up depends on the allocator, so this tries
/// often.
TEST_P(Edits, ACopyThatComesToRestForgetsItsPose) {
    const Asset asset = bake(cube());
    const std::vector<Vec3> moved = bent(asset.rest_positions(), [](Vec3 p) { return p + Vec3{20, 0, 0}; });
    const Device own = device();
    std::vector<Scene> scenes;
    for (int round = 0; round < 300; ++round) {
        Scene& scene = scenes.emplace_back(own);
        Copies copy = scene.add(asset);
        copy.set_vertices(moved);
        scene.commit();
        copy.set_still();
        scene.commit();
        ASSERT_EQ(instance_at(scene, 0), 0) << round;
        if (round % 3 != 0) scenes.erase(scenes.begin());
    }
}

TEST_P(Edits, AHitFromAnotherFormNeverNamesAWrongSurface) {
    Scene scene(device());
    Copies copy = scene.add(bake(sphere(20)));
    copy.set_wind({.sway = 0.8F}, 0);
    const CommitStats stats = scene.commit();
    EXPECT_EQ(stats.tetrahedra, copy.tetrahedra());
    const std::vector<Hit> hits = scene.intersect(rays_through(stats.bounds, 2000, 1));
    copy.set_still();
    EXPECT_EQ(scene.commit().tetrahedra, 0);
    EXPECT_EQ(copy.form(), Form::rigid);
    const Asset asset = copy.asset();
    std::vector<SurfacePoint> points(hits.size());
    scene.surfaces(hits, points);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (points[i].copies == no_id) continue;
        const auto at = [&](int k) {
            return asset.rest_positions()[asset.model().mesh.triangles[hits[i].triangle][k]];
        };
        EXPECT_LT(
            length(points[i].position - (at(0) + (at(1) - at(0)) * hits[i].u + (at(2) - at(0)) * hits[i].v)),
            1e-4F);
    }
}

TEST_P(Edits, BadNumbersFromTheHostAreRefusedAndChangeNothing) {
    Scene scene(device());
    const Asset asset = bake(cube());
    Copies copies = scene.add(asset, row_of(2));
    scene.commit();
    for (const float bad : {not_a_number, infinity, 1e20F}) {
        std::vector<Transform> transforms = row_of(2);
        transforms[1].rows[2].y = bad;
        EXPECT_THAT([&] { copies.set_transforms(transforms); }, fails_with("cube: transform 1 holds"));
        EXPECT_THAT([&] { scene.add(asset, transforms); }, fails_with("cube: transform 1 holds"));
        std::vector<Vec3> vertices = repeated(asset.cage_vertices(), 2);
        vertices[asset.cage_vertices().size() + 3].y = bad;
        EXPECT_THAT([&] { copies.set_cage_vertices(vertices); },
                    fails_with("cube: cage vertex 3 of copy 1 holds"));
    }
    EXPECT_THAT([&] { scene.add(asset, Transform::place({0, 0, 0}, {0, 0, 0}, {1, 0, 1})); },
                fails_with("cannot be inverted"));
    EXPECT_THAT([&] { copies.set_transforms(row_of(3)); },
                fails_with("3 transforms were given, but 2 copies need 2"));
    EXPECT_THAT([&] { copies.set_vertices(asset.model().mesh.positions); },
                fails_with("8 vertices were given, but 2 copies need 16"));
    EXPECT_EQ(instance_at(scene, 4), 1);
}

TEST_P(Edits, BadNumbersInGpuMemoryLeaveOnlyThatCopyOut) {
    if (GetParam() == DeviceKind::cpu) GTEST_SKIP() << "the CPU has no memory of its own";
    Scene scene(device());
    const Asset asset = bake(cube());
    std::vector<Transform> transforms = row_of(4);
    transforms[0].rows[1].x = not_a_number;
    std::vector<Vec3> vertices = repeated(asset.cage_vertices(), 4);
    vertices[2 * asset.cage_vertices().size() + 5].z = infinity;
    Copies copies = scene.add(asset, Buffer<Transform>(scene.device(), transforms).span());
    copies.set_cage_vertices(Buffer<Vec3>(scene.device(), vertices).span());
    EXPECT_THAT(scene.commit().left_out, testing::ElementsAre(0, 2));
    for (std::uint32_t i = 0; i < 4; ++i) EXPECT_EQ(instance_at(scene, 4.0F * i), i % 2 == 1 ? i : no_id);

    copies.set_transforms(row_of(4));
    copies.set_wind({}, 0);
    EXPECT_TRUE(scene.commit().left_out.empty());
    EXPECT_EQ(instance_at(scene, 8), 2);
}

TEST_P(Edits, ACopyThatItsClipThrowsOutOfRangeIsLeftOut) {
    Model model = cube();
    model.rig = {.nodes = {{}, {.parent = 0}},
                 .joints = {{1, {}}},
                 .influences_per_vertex = 1,
                 .influences = std::vector<Influence>(8, {0, 1})};
    const std::vector<float> growth{1, 1, 1, 1e12F, 1, 1};
    model.clips = {{"",
                    {{Channel::Property::scale, 0, Interpolation::linear, {0, 1}, growth},
                     {Channel::Property::scale, 1, Interpolation::linear, {0, 1}, growth}}}};
    Scene scene(device());
    scene.add(bake(model), row_of(3)).set_clip(0, std::array{0.0, 0.5, 0.0});
    EXPECT_THAT(scene.commit().left_out, testing::ElementsAre(1));
    EXPECT_EQ(instance_at(scene, 4), no_id);
    EXPECT_EQ(instance_at(scene, 8), 2);
}

TEST_P(Edits, ACagedCopyCostsTheSameWhateverItsTriangleCount) {
    const auto bytes_per_copy = [&](int steps) {
        const Asset asset = bake(cube(steps), {.deform = Deform::cage});
        Scene scene(device());
        scene.add(asset, row_of(10)).set_wind({}, 0);
        const CommitStats before = scene.commit();
        scene.add(asset, row_of(10)).set_wind({}, 0);
        const CommitStats after = scene.commit();
        EXPECT_EQ(after.triangles, 20 * asset.model().mesh.triangles.size());
        EXPECT_EQ(after.tetrahedra, 20 * scene.copies().front().tetrahedra());
        return static_cast<double>(after.bytes - before.bytes) / 10;
    };
    EXPECT_NEAR(bytes_per_copy(100) / bytes_per_copy(2), 1, 0.1);
}

TEST(Devices, OnlyAutomaticFallsBack) {
    const DeviceInfo cuda = list_devices().back();
    EXPECT_EQ(Device().info().kind, cuda.available ? DeviceKind::cuda : DeviceKind::cpu);
    if (!cuda.available) {
        EXPECT_THAT([] { Device({.kind = DeviceKind::cuda}); }, fails_with(cuda.description));
    }
    EXPECT_THAT([] { Device({.threads = -1}); }, fails_with("thread count is -1"));
}

}  // namespace
}  // namespace tetray::test
