// Levels of detail stay within a pixel, and only a viewpoint brings them.
#include <algorithm>

#include "core/rigs.h"
#include "io/builtin/models.h"
#include "support/devices.h"
#include "support/errors.h"
#include "support/files.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Detail);

constexpr float pixel_size = 1e-3F;

/// Copies of unit diagonal, ever farther from the origin.
std::vector<Transform> receding_row(const Asset& asset) {
    const float scale = 1 / length(asset.rest_bounds().extent());
    std::vector<Transform> row(9);
    for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = Transform::place({4 * std::pow(1.7F, static_cast<float>(i)), 0, 0},
                                  {0, 40.0F * static_cast<float>(i), 0}, {scale, scale, scale});
    return row;
}

/// Points all over one copy's surface.
std::vector<Vec3> points_on(const Scene& scene, std::uint32_t copy, Vec3 place) {
    std::vector<Ray> rays =
        rays_through({place - Vec3{0.5F, 0.5F, 0.5F}, place + Vec3{0.5F, 1, 0.5F}}, 1500, copy);
    for (Ray& ray : rays) ray.mask = 1U << copy;
    const std::vector<Hit> hits = scene.intersect_all(rays).hits;
    std::vector<SurfacePoint> surfaces(hits.size());
    scene.surfaces(hits, surfaces);
    std::vector<Vec3> points(hits.size());
    std::ranges::transform(surfaces, points.begin(), &SurfacePoint::position);
    EXPECT_GT(points.size(), 20);
    return points;
}

/// Whether each point has some of a copy's surface within `distance`.
bool lies_near(const Scene& scene, std::uint32_t copy, Span<const Vec3> points, float distance) {
    Random random(1);
    return std::ranges::all_of(points, [&](Vec3 point) {
        for (const std::size_t count : {16, 1000, 50'000}) {
            std::vector<Ray> rays(count);
            for (Ray& ray : rays) {
                const Vec3 reach = random.direction() * distance;
                ray = {.origin = point - reach, .direction = reach, .tmax = 2, .mask = 1U << copy};
            }
            if (std::ranges::count(occluded(scene, rays), 1) != 0) return true;
        }
        return false;
    });
}

void expect_within_a_pixel(const Device& device, const Asset& asset,
                           const std::function<void(Copies&)>& move) {
    const std::vector<Transform> row = receding_row(asset);
    std::vector<std::uint32_t> masks;
    while (masks.size() < row.size()) masks.push_back(1U << masks.size());
    std::array scenes{Scene(device), Scene(device)};
    for (Scene& scene : scenes) {
        Copies copies = scene.add(asset, row);
        copies.set_masks(masks);
        move(copies);
    }
    auto& [full, coarse] = scenes;
    const CommitStats full_stats = full.commit();
    EXPECT_LE(coarse.commit({Viewpoint{.pixel_size = pixel_size}}).tetrahedra, full_stats.tetrahedra * 3 / 4);

    const std::vector<std::uint8_t> levels = coarse.copies().front().levels();
    EXPECT_TRUE(std::ranges::is_sorted(levels));
    EXPECT_GE(levels.back(), levels.front() + 2);
    for (std::uint32_t copy = 0; copy < row.size(); ++copy) {
        const Vec3 place = row[copy].translation();
        EXPECT_TRUE(lies_near(full, copy, points_on(coarse, copy, place), pixel_size * place.x)) << copy;
        EXPECT_TRUE(lies_near(coarse, copy, points_on(full, copy, place), pixel_size * place.x)) << copy;
    }

    const std::vector<Ray> rays = rays_through(
        {row.back().translation() - Vec3{1, 1, 1}, row.back().translation() + Vec3{1, 1, 1}}, 3000, 1);
    for (const Hit& hit : coarse.intersect(rays))
        ASSERT_TRUE(!hit || hit.triangle < asset.model().mesh.triangles.size());
    coarse.commit();
    EXPECT_TRUE(std::ranges::equal(coarse.intersect(rays), full.intersect(rays), identical));
}

TEST_P(Detail, EachFormStaysWithinAPixelOfFullDetail) {
    const Model frog = builtin::skinned_creature(1);
    const auto play = [](Copies& copies) { copies.set_clip(0, 0.6); };
    expect_within_a_pixel(device(), bake(frog), [](Copies&) {});
    expect_within_a_pixel(device(), bake(frog), play);
    expect_within_a_pixel(device(), bake(frog, {.deform = Deform::cage}), play);
    expect_within_a_pixel(device(), bake(puppet(20)), play);
    expect_within_a_pixel(device(), bake(wobbling_sphere(20), {.deform = Deform::cage}), play);
    expect_within_a_pixel(device(), bake(sphere(20), {.deform = Deform::cage, .tolerance = 0.002F}),
                          [](Copies& copies) { copies.set_wind({.sway = 0.3F}, 1); });
}

TEST_P(Detail, APublicCharacterStaysWithinAPixelOfFullDetail) {
    const auto folder = public_assets();
    if (!folder) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Asset asset =
        bake(load(*folder / "characters/mannequiny.glb"), {.deform = Deform::cage, .tolerance = 0.01F});
    expect_within_a_pixel(device(), asset, [](Copies& copies) {
        copies.set_clip(copies.asset().model().clips.size() - 1, 0.3);
    });
}

/// A square of copies, one height apart, at times of their own.
void expect_shared_poses_within_a_pixel(const Device& device, const Asset& asset, std::size_t clip,
                                        int side) {
    const float scale = 1 / asset.rest_bounds().extent().y;
    Random random(1);
    std::vector<Transform> places;
    std::vector<double> times;
    for (int i = 0; i < side * side; ++i) {
        places.push_back(Transform::place(to_float(Vec3d{1.0 * (i % side), 0, std::floor(1.0 * i / side)}),
                                          {0, random.uniform(0, 360), 0}, {scale, scale, scale}));
        times.push_back(random.uniform(0, 10));
    }
    const Viewpoint viewpoint{.eye = {-1, 5, -1}, .pixel_size = 7.7e-4F};
    Scene full(device), coarse(device);
    for (Scene* scene : {&full, &coarse}) scene->add(asset, places).set_clip(clip, times);
    full.commit();
    EXPECT_LT(coarse.commit({viewpoint}).posed, places.size() / 2);
    const std::vector<std::uint8_t> levels = coarse.copies().front().levels();
    EXPECT_GT(std::ranges::count(levels, 0), places.size() * 9 / 10);
    for (std::size_t copy = 0; copy < places.size(); copy += 7) {
        if (levels[copy] != 0) continue;
        const Mesh expected = full.copies().front().posed_mesh(copy),
                   posed = coarse.copies().front().posed_mesh(copy);
        for (std::size_t i = 0; i < posed.positions.size(); ++i) {
            ASSERT_LE(length(posed.positions[i] - expected.positions[i]),
                      viewpoint.pixel_size * length(expected.positions[i] - viewpoint.eye));
        }
    }
}

TEST_P(Detail, ACrowdSharesPosesWithinAPixel) {
    expect_shared_poses_within_a_pixel(device(), bake(puppet(), {.deform = Deform::cage, .tolerance = 0.01F}),
                                       0, 60);
    const auto folder = public_assets();
    if (!folder) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Asset asset = bake(load(*folder / "characters/mannequiny.glb"), {.tolerance = 0.01F});
    expect_shared_poses_within_a_pixel(device(), asset, 5, 100);
}

TEST_P(Detail, ACopyThatPassesCloseBetweenItsKeysKeepsItsDetail) {
    Scene scene(device());
    Copies copies = scene.add(bake(sphere(40)), row_of(2));
    copies.set_transforms(std::array{Transform::place({-300, 0, 2}), Transform::place({300, 0, 2}),
                                     Transform::place({-300, 0, 2}), Transform::place({-200, 0, 2})},
                          2);
    scene.commit({Viewpoint{.pixel_size = pixel_size}, 1});
    EXPECT_THAT(copies.levels(), testing::ElementsAre(0, testing::Gt(0)));
}

TEST_P(Detail, ABudgetDoesNotJudgeASharedPoseFromItsFarthestCopy) {
    Scene scene(device());
    std::vector<Transform> places(2100, Transform::place({0, 0, 20}));
    places.front() = Transform::place({0, 0, 2e5F});
    Copies copies = scene.add(bake(puppet(), {.deform = Deform::cage, .tolerance = 0.02F}), places);
    for (const double time : {0.0, 1.0}) {
        copies.set_clip(0, time);
        EXPECT_EQ(scene.commit({Viewpoint{.pixel_size = pixel_size}, 0, 0, {.pixels = 0.5F}}).posed, 1);
    }
}

TEST_P(Detail, AHitOnASimplifiedMeshNamesAPointOfTheModelNearby) {
    const Asset asset = bake(sphere(40));
    Scene scene(device());
    const Copies copy = scene.add(asset);
    scene.commit({Viewpoint{.eye = {20, 0, 0}, .pixel_size = pixel_size}});
    ASSERT_GT(copy.levels().front(), 0);
    const Mesh& mesh = asset.model().mesh;
    for (const Hit& hit : scene.intersect(rays_through(asset.rest_bounds(), 500, 1))) {
        if (!hit) continue;
        const auto [a, b, c] = mesh.triangles[hit.triangle];
        const SurfacePoint point = scene.surface(hit);
        EXPECT_LT(length(mesh.positions[a] * (1 - hit.u - hit.v) + mesh.positions[b] * hit.u +
                         mesh.positions[c] * hit.v - point.position),
                  0.25F);
        EXPECT_GT(dot(point.shading_normal, normalize(point.position)), 0.999F);
    }
    EXPECT_THAT([&] { scene.commit({Viewpoint{.pixel_size = -1}}); }, fails_with("pixel_size is -1"));
}

}  // namespace
}  // namespace tetray::test
