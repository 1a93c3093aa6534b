// What queries promise for odd rays, ties, masks and holes.
#include <hwy/targets.h>

#include <algorithm>
#include <future>

#include "core/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Query);

TEST_P(Query, TIsInLengthsOfTheDirection) {
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), cube(2));
        for (const float size : {1.0F, 2.0F, 1e-3F, 1e-30F, 1e30F}) {
            EXPECT_NEAR(posed.scene.intersect(Ray{{0.3F, 0.1F, 5}, {0, -0.0F, -size}}).t * size, 4, 1e-5F)
                << size;
        }
    }
}

TEST_P(Query, ARayInThePlaneOfABoxFaceFindsItsHit) {
    for (const Form form : all_forms) {
        // It starts on the top face of the boxes around the cube's lower half, and runs along it.
        const Posed posed = pose_as(form, device(), cube(2));
        EXPECT_NEAR(posed.scene.intersect(Ray{{0, 0, 0}, {1, 0, 0}}).t, 1, 1e-5F);
        EXPECT_NEAR(posed.scene.intersect(Ray{{-1, 0, 0.5F}, {2, 0, 0}, 1e-3F}).t, 1, 1e-5F);
    }
}

TEST_P(Query, TheIntervalIsOpenAtItsStartAndClosedAtItsEnd) {
    const Posed posed = pose_as(Form::rigid, device(), cube());
    const auto t_within = [&](float tmin, float tmax) {
        return posed.scene.intersect(Ray{{0.3F, 0.1F, 3}, {0, 0, -1}, tmin, tmax}).t;
    };
    EXPECT_EQ(t_within(0, 2), 2);
    EXPECT_EQ(t_within(-5, infinity), 2);
    EXPECT_EQ(t_within(2, infinity), 4);
    EXPECT_EQ(t_within(0, 1.999F), infinity);
    EXPECT_EQ(t_within(3, 1), infinity);
}

TEST_P(Query, UnusableRaysMissAndHarmNoOthers) {
    const Ray good{{0, 0.1F, 3}, {0, 0, -1}};
    std::vector<Ray> rays;
    for (const float bad : {not_a_number, infinity, -infinity}) {
        for (const Vec3 spoiled : {Vec3{bad, 0, 0}, Vec3{0, bad, 0}, Vec3{0, 0, bad}}) {
            rays.insert(rays.end(), {good,
                                     {good.origin + spoiled, good.direction},
                                     good,
                                     {good.origin, good.direction + spoiled}});
        }
    }
    rays.insert(rays.end(), {good,
                             {good.origin, {0, 0, 0}},
                             good,
                             {good.origin, good.direction, not_a_number},
                             good,
                             {good.origin, good.direction, 0, not_a_number}});
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), cube(2));
        const std::vector<Hit> hits = posed.scene.intersect(rays);
        const std::vector<std::uint8_t> blocked = occluded(posed.scene, rays);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            EXPECT_TRUE(i % 2 == 0 ? abs(hits[i].t - 2) < 1e-5F : identical(hits[i], Hit{})) << i;
            EXPECT_EQ(blocked[i], i % 2 == 0 ? 1 : 0) << i;
        }
    }
}

TEST_P(Query, AnyClosestAndAllHitsAgree) {
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), soup(3000, 1), twist);
        const std::vector<Ray> rays = rays_through(posed.asset.rest_bounds(), 500, 1);
        const Crossings all = posed.scene.intersect_all(rays);
        EXPECT_GT(all.hits.size(), 5 * rays.size());
        // Starting each ray after its last hit must walk through the same list.
        std::vector<Ray> rest = rays;
        for (std::size_t step = 0; step < 8; ++step) {
            const std::vector<Hit> hits = posed.scene.intersect(rest);
            const std::vector<std::uint8_t> blocked = occluded(posed.scene, rest);
            for (std::size_t i = 0; i < rays.size(); ++i) {
                const std::size_t place = all.offsets[i] + step;
                ASSERT_TRUE(identical(hits[i], place < all.offsets[i + 1] ? all.hits[place] : Hit{}));
                ASSERT_EQ(blocked[i] != 0, static_cast<bool>(hits[i]));
                rest[i].tmin = hits[i].t;
            }
        }
    }
}

TEST_P(Query, TiesGoToTheLowerInstanceAndTriangle) {
    Model model = soup(50, 2);
    for (std::size_t i = 0; i < 100; ++i) {
        const auto [a, b, c] = model.mesh.triangles[i % 50];
        model.mesh.triangles.push_back(i < 50 ? Triangle{b, c, a} : Triangle{c, b, a});
    }
    for (const Deform deform : {Deform::exact, Deform::cage}) {
        Scene scene(device());
        const Asset asset = bake(model, {.deform = deform});
        scene.add(asset, std::vector<Transform>(20));
        scene.commit();
        for (const Hit& hit : scene.intersect(rays_through(asset.rest_bounds(), 3000, 1))) {
            if (hit) {
                EXPECT_TRUE(hit.instance == 0 && hit.triangle < 50) << hit.instance << ", " << hit.triangle;
            }
        }
    }
}

std::vector<Hit> hits_in_wind(const Device& device) {
    Scene scene(device);
    Random random(1);
    for (const Deform deform : {Deform::exact, Deform::cage}) {
        std::vector<Transform> transforms(30);
        for (Transform& transform : transforms)
            transform = Transform::place(random.in_cube(4), random.in_cube(180));
        scene.add(bake(soup(500, 1), {.deform = deform}), transforms).set_wind({.sway = 0.1F}, 12.3);
    }
    return scene.intersect(rays_through(scene.commit().bounds, 20'000, 1));
}

TEST_P(Query, EveryDeviceThreadCountAndInstructionSetGivesTheSameBits) {
    const std::vector<Hit> expected = hits_in_wind(device());
    EXPECT_GT(std::ranges::count_if(expected, [](const Hit& hit) { return static_cast<bool>(hit); }), 2000);
    for (const std::int64_t disabled :
         {std::int64_t{0}, std::int64_t{HWY_AVX3}, std::int64_t{HWY_AVX3 | HWY_AVX2}}) {
        hwy::DisableTargets(disabled);
        const Device cpu({.kind = DeviceKind::cpu, .threads = 1});
        hwy::DisableTargets(0);
        EXPECT_TRUE(std::ranges::equal(hits_in_wind(cpu), expected, identical)) << cpu.info().description;
    }
}

TEST_P(Query, MasksAndInstanceIdsAreKeptInEveryForm) {
    Scene scene(device());
    for (int batch = 0; batch < 3; ++batch) {
        const auto at = [&](int i) { return Transform::place({0, 0, -4.0F * (2 * batch + i)}); };
        Copies copies = scene.add(bake(cube(), {.deform = batch == 2 ? Deform::cage : Deform::exact}),
                                  std::array{at(0), at(1)});
        if (batch > 0) copies.set_wind({}, 0);
        copies.set_masks(std::array{1U << 2 * batch, 2U << 2 * batch});
        EXPECT_EQ(copies.first_instance(), 2 * batch);
    }
    scene.commit();
    for (std::uint32_t mask = 0; mask < 64; ++mask) {
        const Ray ray{.origin = {0.1F, 0.2F, 5}, .direction = {0, 0, -1}, .mask = mask};
        EXPECT_EQ(scene.intersect(ray).instance, mask == 0 ? no_id : std::countr_zero(mask));
        EXPECT_EQ(scene.occluded(ray), mask != 0);
        EXPECT_EQ(scene.intersect_all(Span(&ray, 1)).hits.size(), 2 * std::popcount(mask));
    }
}

TEST_P(Query, RaysPassTheTransparentPartsOfAMask) {
    // Two by two pixels, repeated twice over the unit square, make a chessboard of four by four.
    Model leaf = grid(1);
    for (const Vec3 position : leaf.mesh.positions) leaf.mesh.uvs.push_back({2 * position.x, 2 * position.y});
    leaf.images = {{2, 2, {{{9, 9, 9, 255}}, {{9, 9, 9, 0}}, {{9, 9, 9, 0}}, {{9, 9, 9, 255}}}}};
    leaf.materials = {{.base_color_texture = Texture{}, .alpha_cutoff = 0.5F}};
    for (const BakeOptions& options :
         {BakeOptions{}, BakeOptions{.deform = Deform::cage}, BakeOptions{.alpha = false}}) {
        Scene scene(device());
        scene.add(bake(leaf, options));
        scene.add(bake(grid(1)), Transform::place({0, 0, -1}));
        scene.commit();
        for (int y = 0; y < 4; ++y) {
            for (int x = 0; x < 4; ++x) {
                const bool is_solid = (x + y) % 2 == 0 || !options.alpha;
                const Ray ray{{(x + 0.4F) / 4, (y + 0.55F) / 4, 1}, {0, 0, -1}};
                EXPECT_EQ(scene.intersect(ray).instance, is_solid ? 0 : 1);
                EXPECT_EQ(scene.occluded({ray.origin, ray.direction, 0, 1.5F}), is_solid);
            }
        }
    }
}

TEST_P(Query, DeviceBuffersAndManyThreadsGiveTheSameHits) {
    const Posed posed = pose_as(Form::cage, device(), soup(500, 1), twist);
    const std::vector<Ray> rays = rays_through(posed.asset.rest_bounds(), 5000, 1);
    const std::vector<Hit> expected = posed.scene.intersect(rays);
    const auto trace_on_device = [&] {
        const Buffer<Ray> device_rays(posed.scene.device(), rays);
        Buffer<Hit> hits(posed.scene.device(), rays.size());
        posed.scene.intersect(device_rays.span(), hits.span());
        return hits.download();
    };
    std::array<std::future<std::vector<Hit>>, 4> threads;
    for (auto& thread : threads) thread = std::async(std::launch::async, trace_on_device);
    for (auto& thread : threads) EXPECT_TRUE(std::ranges::equal(thread.get(), expected, identical));
}

TEST_P(Query, CountersGiveTheStepsOfEachRay) {
    // One triangle, within one tetrahedron of a cage of one cell. Each tree is a single node, and a lone copy
    // needs none above it.
    const Model model{.mesh = {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}, {{0, 1, 2}}}};
    const std::array rays{Ray{{0.7F, 0.2F, 1}, {0, 0, -1}}, Ray{{5, 5, 1}, {0, 0, -1}}};
    const auto steps = [](RayCost cost) {
        return std::array{cost.nodes, cost.tetrahedra, cost.static_nodes, cost.triangles};
    };
    std::array<RayCost, 2> costs;
    pose_in_cage(device(), model, {1, 1, 1}, std::identity()).scene.count_work(rays, costs);
    EXPECT_THAT(steps(costs[0]), testing::ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(steps(costs[1]), testing::ElementsAre(1, 0, 0, 0));
    // Straight through a cage vertex, where the group's seven unused places must not count as tetrahedra.
    pose_in_cage(device(), model, {1, 1, 1}, [](Vec3) {
        return Vec3{0.7F, 0.2F, 0};
    }).scene.count_work(rays, costs);
    EXPECT_EQ(costs[0].tetrahedra, 1);
    pose_as(Form::rigid, device(), model).scene.count_work(rays, costs);
    EXPECT_THAT(steps(costs[0]), testing::ElementsAre(1, 0, 0, 1));
}

TEST_P(Query, AnEmptySceneMissesAndNoRaysGiveNoHits) {
    Scene scene(device());
    EXPECT_TRUE(scene.commit().bounds.is_empty());
    EXPECT_FALSE(scene.intersect(Ray{}));
    scene.add(bake(cube()), Span<const Transform>()).set_wind({}, 0);
    scene.commit();
    EXPECT_FALSE(scene.occluded(Ray{}));
    EXPECT_TRUE(scene.intersect(Span<const Ray>()).empty());
    EXPECT_THAT(scene.intersect_all(Span<const Ray>()).offsets, testing::ElementsAre(0));
    EXPECT_THAT([&] { scene.intersect(std::array<Ray, 2>{}, Span<Hit>()); },
                fails_with("2 inputs, but room for 0"));
}

}  // namespace
}  // namespace tetray::test
