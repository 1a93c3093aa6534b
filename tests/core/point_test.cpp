// Closest points, inside or outside, and signed distances.
#include <cmath>

#include "core/oracle.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Points);

template <class Result>
std::vector<Result> ask(const Scene& scene, void (Queries::*query)(const Probes&, Span<Result>) const,
                        const Probes& probes) {
    std::vector<Result> results(probes.size());
    (scene.*query)(probes, results);
    return results;
}

/// From points within the geometry's box, just off its surface, and far away.
void expect_brute_force_distances(const Scene& scene, const Oracle& oracle) {
    const Box box = oracle.bounds();
    const float size = length(box.extent());
    Random random(4);
    std::vector<Vec3> points(240);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = random.in_box(box) + random.in_cube(i % 3 == 0 ? 20 * size : 0);
        if (i % 3 == 1)
            points[i] = ask(scene, &Queries::closest_points, Span(&points[i], 1))[0].position +
                        random.in_cube(1e-3F * size);
    }
    const std::vector<ClosestPoint> found = ask(scene, &Queries::closest_points, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [hit, position] = found[i];
        const float tolerance = 2e-5F * size + 1e-6F * hit.t;
        ASSERT_NEAR(hit.t, oracle.distance(points[i]), tolerance) << i;
        ASSERT_NEAR(length(position - points[i]), hit.t, tolerance) << i;
        ASSERT_LT(length(scene.surface(hit).position - position), 2 * tolerance) << i;
    }
}

TEST_P(Points, ClosestPointsOnBentAndStretchedCopiesMatchBruteForce) {
    const Transform stretched = Transform::place({3, -2, 1}, {20, 50, -70}, {2, -0.1F, 0.7F});
    for (const Form form : all_forms) {
        for (const Transform& transform : {Transform{}, stretched, stretched * stretched}) {
            for (const Model& model : {sphere(7), soup(300, 2)}) {
                const Posed posed = pose_as(form, device(), model, twist, transform);
                Oracle oracle;
                oracle.add(posed, transform);
                expect_brute_force_distances(posed.scene, oracle);
            }
        }
    }
}

TEST_P(Points, ClosestPointsInFlatMirroredCrumpledTinyAndHugeCagesMatchBruteForce) {
    Random random(5);
    for (const Bend& bend : std::vector<Bend>{
             [&](Vec3 p) { return p + random.in_cube(0.5F); }, [](Vec3 p) { return Vec3{p.x, 0, p.z}; },
             [](Vec3 p) { return Vec3{p.x, 0, 0}; }, [](Vec3 p) { return Vec3{-p.x, p.y, p.z}; },
             [](Vec3 p) { return twist(p) * 1e-6F; }, [](Vec3 p) { return twist(p) * 1e10F; }}) {
        const Posed posed = pose_in_cage(device(), sphere(12), {2, 3, 2}, bend);
        Oracle oracle;
        oracle.add(posed);
        expect_brute_force_distances(posed.scene, oracle);
    }
}

TEST_P(Points, TheNearestOfManyCopiesWins) {
    const Asset asset = bake(soup(20, 1));
    Random random(6);
    std::vector<Transform> places(150);
    Oracle oracle;
    for (Transform& place : places) {
        place =
            Transform::place(random.in_cube(6), random.in_cube(180), Vec3{1, 1, 1} + random.in_cube(0.5F));
        oracle.add_mesh(asset.model().mesh.triangles, asset.rest_positions(), place);
    }
    Scene scene(device());
    scene.add(asset, places);
    scene.commit();
    expect_brute_force_distances(scene, oracle);
}

TEST_P(Points, AUnitCubeHasItsSignedDistances) {
    const std::vector<Vec3> points{{-1, -1, 0},      {0.5F, 0.5F, 0.5F}, {0.25F, 0.25F, 0.25F}, {2, 2, 2},
                                   {0.5F, -3, 0.5F}, {0, 2, 0},          {0.5F, 1, 0.5F}};
    const std::vector<float> expected{std::sqrt(2.0F), -0.5F, -0.25F, std::sqrt(3.0F), 3, 1, 0};
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), cube(2), [](Vec3 p) { return (p + Vec3{1, 1, 1}) / 2; });
        EXPECT_THAT(ask(posed.scene, &Queries::signed_distances, points),
                    testing::Pointwise(testing::FloatNear(1e-5F), expected));
    }
}

TEST_P(Points, InsideAndOutsideAreRightWithinRoundingOfABentSurface) {
    const Transform transform = Transform::place({3, -2, 1}, {20, 50, -70}, {2, -0.5F, 0.7F});
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), sphere(12), twist, transform);
        Random random(7);
        std::vector<Ray> rays(20'000);
        for (Ray& ray : rays) ray = {transform.translation(), random.direction()};
        std::vector<SurfacePoint> surfaces(rays.size());
        posed.scene.surfaces(posed.scene.intersect(rays), surfaces);
        std::vector<Vec3> inner, outer;
        for (const SurfacePoint& surface : surfaces) {
            inner.push_back(surface.spawn(-surface.normal).origin);
            outer.push_back(surface.spawn(surface.normal).origin);
        }
        EXPECT_THAT(ask(posed.scene, &Queries::contains, inner), testing::Each(1));
        EXPECT_THAT(ask(posed.scene, &Queries::contains, outer), testing::Each(0));
    }
}

TEST_P(Points, ALatticeOfPointsInLineWithVerticesAndEdgesIsSortedRight) {
    Model hollow = cube(4);
    const Mesh cavity = bent(cube(2), [](Vec3 p) { return p / 2; }).mesh;
    const auto base = static_cast<std::uint32_t>(hollow.mesh.positions.size());
    hollow.mesh.positions.insert(hollow.mesh.positions.end(), cavity.positions.begin(),
                                 cavity.positions.end());
    for (const auto& [a, b, c] : cavity.triangles)
        hollow.mesh.triangles.push_back({a + base, b + base, c + base});
    std::vector<Vec3> points;
    std::vector<std::uint8_t> expected;
    const std::array steps{-1.25F, -1.0F, -0.75F, -0.5F, -0.25F, 0.0F, 0.25F, 0.5F, 0.75F, 1.0F, 1.25F};
    for (std::size_t i = 0; i < 1331; ++i) {
        const Vec3 point{steps[i % 11], steps[i / 11 % 11], steps[i / 121]};
        if (max_abs(point) == 1 || max_abs(point) == 0.5F) continue;
        points.push_back(point);
        expected.push_back(max_abs(point) == 0.75F ? 1 : 0);
    }
    EXPECT_EQ(ask(pose_as(Form::rigid, device(), hollow).scene, &Queries::contains, points), expected);
    EXPECT_EQ(
        ask(pose_in_cage(device(), hollow, {4, 4, 4}, std::identity()).scene, &Queries::contains, points),
        expected);
}

TEST_P(Points, OverlappingCopiesMakeAUnionAndAValleyHasNoInside) {
    Scene scene(device());
    Copies cubes =
        scene.add(bake(cube()), std::vector{Transform::place({0, 9, 0}), Transform::place({1, 9, 0})});
    cubes.set_culling(Culling::back);
    scene.add(bake(bent(grid(8), [](Vec3 p) { return Vec3{p.x - 4, abs(p.x - 4) / 2, p.y - 4}; })));
    scene.commit();
    const std::vector<Vec3> points{{0.5F, 9, 0}, {1.5F, 9, 0}, {2.5F, 9, 0}, {0, 1, 0}, {3, 1, 0}};
    EXPECT_THAT(ask(scene, &Queries::contains, points), testing::ElementsAre(1, 1, 0, 0, 0));
}

TEST_P(Points, RadiusMaskTiesAndBadPoints) {
    Scene scene(device());
    scene.commit();
    EXPECT_EQ(ask(scene, &Queries::signed_distances, std::vector<Vec3>(1))[0], infinity);
    Copies cubes = scene.add(bake(cube()), row_of(3));
    cubes.set_masks(std::vector<std::uint32_t>{1, 2, 4});
    cubes[2].remove();
    scene.commit();
    const std::vector<Probe> probes{{{2, 0, 0}},
                                    {{2, 0, 0}, 1},
                                    {{2, 0, 0}, 0.99F},
                                    {{0, 0, 0}, infinity, 0, 2},
                                    {{8, 0, 0}},
                                    {{not_a_number, 0, 0}},
                                    {{0, infinity, 0}},
                                    {{2, 0, 0}, -2},
                                    {{2, 0, 0}, not_a_number},
                                    {{0, 0, 0}, 0.5F}};
    EXPECT_THAT(
        ask(scene, &Queries::signed_distances, probes),
        testing::ElementsAre(1, 1, infinity, 3, 3, infinity, infinity, infinity, infinity, -infinity));
    EXPECT_EQ(ask(scene, &Queries::closest_points, probes)[0].hit.instance, 0);
    std::vector<float> few(2);
    EXPECT_THAT([&] { scene.signed_distances(probes, few); }, fails_with("10 inputs, but room for 2"));
}

TEST_P(Points, PointsAtMapCoordinatesKeepTheirMillimetres) {
    const Vec3d far{500'000, 0, 5'000'000};
    Scene scene(device());
    scene.add(bake(cube())).set_transforms(std::vector{PreciseTransform::moved({}, far)});
    scene.commit();
    const std::vector<Vec3d> points{far + Vec3d{0, 0, 1.002}, far + Vec3d{0, 0, 0.997}};
    EXPECT_THAT(ask(scene, &Queries::signed_distances, points),
                testing::Pointwise(testing::FloatNear(5e-4F), {0.002F, -0.003F}));
}

TEST_P(Points, EachProbeSeesItsOwnTimeWithTheSameBitsOnEachDevice) {
    const Scene scene = moving_medley(device()), host = moving_medley(Device({.kind = DeviceKind::cpu}));
    const std::vector<Ray> rays = timed_rays(3000);
    const std::vector<Hit> hits = scene.intersect(rays);
    std::vector<Probe> on_surface, around;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const auto at = [&](float t) {
            return Probe{rays[i].origin + rays[i].direction * t, infinity, rays[i].time};
        };
        if (hits[i]) on_surface.push_back(at(hits[i].t));
        around.push_back(at(hits[i] ? hits[i].t * 1.1F : 1));
    }
    EXPECT_THAT(ask(scene, &Queries::signed_distances, on_surface), testing::Each(testing::Lt(2e-5F)));
    for (const ClosestPoint& point : ask(scene, &Queries::closest_points, on_surface))
        ASSERT_LT(point.hit.t, 2e-5F);
    EXPECT_EQ(ask(scene, &Queries::signed_distances, around), ask(host, &Queries::signed_distances, around));
}

}  // namespace
}  // namespace tetray::test
