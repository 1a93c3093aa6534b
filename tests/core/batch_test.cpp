// The ways to ask about rays: other layouts, filters, counts, velocities, and one ray at a time.
#include <algorithm>
#include <atomic>

#include "core/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Batches);

bool all_identical(Span<const Hit> a, Span<const Hit> b) {
    return std::ranges::equal(a, b, [](const Hit& x, const Hit& y) { return identical(x, y); });
}

Device cpu() {
    return Device({.kind = DeviceKind::cpu});
}

TEST_P(Batches, AnyLayoutInEitherMemoryGivesTheHitsOfPlainRays) {
    const Scene scene = moving_medley(device());
    std::vector<Ray> rays = timed_rays(9000);
    const std::size_t count = rays.size();
    std::vector<Vec3d> reversed_origins(count);
    std::vector<float> direction_planes(3 * count);
    for (std::size_t i = 0; i < count; ++i) {
        rays[i].tmin = 0.5F;
        rays[i].mask = i % 7;
        reversed_origins[count - 1 - i] = to_double(rays[i].origin);
        for (int axis = 0; axis < 3; ++axis) direction_planes[axis * count + i] = rays[i].direction[axis];
    }
    const Buffer<float> directions(scene.device(), direction_planes);
    const RayArrays arrays{
        .size = count,
        .origins = {&reversed_origins.back(), -24, 8, true},
        .directions = {directions.span().data(), 4, static_cast<std::ptrdiff_t>(4 * count)},
        .times = Strided::of<Ray>(&rays[0].time),
        .masks = Strided::of<Ray>(&rays[0].mask),
        .shared = {.tmin = 0.5F}};
    const std::vector<Hit> expected = scene.intersect(rays);
    EXPECT_TRUE(all_identical(scene.intersect(arrays), expected));
    EXPECT_TRUE(all_identical(scene.intersect(arrays.slice(77, 300)), Span(expected).subspan(77, 300)));
    EXPECT_TRUE(all_identical(scene.intersect_all(arrays).hits, scene.intersect_all(rays).hits));

    RayArrays crooked = arrays;
    crooked.origins.stride = -20;
    EXPECT_THAT([&] { scene.intersect(crooked); }, fails_with("origins: the address and strides"));
    EXPECT_THAT([&] { arrays.slice(8999, 2); }, fails_with("does not fit in 9000"));
}

TEST_P(Batches, ThousandsOfCrossingsComeSortedIntoDeviceMemory) {
    Scene scene(device());
    std::vector<Transform> places = row_of(1500);
    std::shuffle(places.begin(), places.end(), std::mt19937(1));
    scene.add(bake(cube()), places);
    scene.commit();
    const std::vector<Ray> rays{{{-3, 0, 0}, {1, 0, 0}}, {{0, 5, 0}, {0, 1, 0}}, {{0, 0, 0}, {0, 1, 0}}};
    Buffer<std::size_t> offsets(scene.device(), 4);
    std::optional<Buffer<Hit>> room;
    scene.intersect_all(rays, offsets.span(),
                        [&](std::size_t count) { return room.emplace(scene.device(), count).span(); });
    EXPECT_THAT(offsets.download(), testing::ElementsAre(0, 3000, 3000, 3001));
    const std::vector<Hit> hits = room ? room->download() : std::vector<Hit>();
    for (std::size_t i = 0; i < 3000; ++i) ASSERT_EQ(hits.at(i).t, 2 + 2 * i);
    EXPECT_THAT([&] { scene.intersect_all(rays, offsets.span(), [](std::size_t) { return Span<Hit>(); }); },
                fails_with("3001 hits, but room for 0"));
}

TEST_P(Batches, VelocityIsTheRateAtWhichThePointOfAHitMoves) {
    Scene scene = moving_medley(device());
    std::vector<Ray> rays = timed_rays(2000);
    for (std::size_t i = 0; i < rays.size(); ++i)
        rays[i].time = std::array{0.0F, 0.3F, 1.0F, 1.6F, 2.0F}[i % 5];
    const std::vector<Hit> hits = scene.intersect(rays);
    std::vector<Vec3> velocities(hits.size());
    scene.velocities(hits, velocities);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        // A one-sided difference of the second order, which stays between two keys.
        if (!hits[i]) {
            ASSERT_EQ(max_abs(velocities[i]), 0);
            continue;
        }
        const float step = hits[i].time < 2 ? 0.01F : -0.01F;
        const auto after = [&](float steps) {
            Hit later = hits[i];
            later.time += steps * step;
            return scene.surface(later).position;
        };
        ASSERT_LT(length(velocities[i] - (after(1) * 4 - after(0) * 3 - after(2)) / (2 * step)), 5e-3F) << i;
    }
    EXPECT_GT(std::ranges::count_if(velocities, [](Vec3 v) { return length(v) > 0.5F; }), 500);
    scene.commit();
    EXPECT_THAT([&] { scene.velocities(hits, velocities); }, fails_with("commit with a duration"));
}

TEST_P(Batches, EachDeviceRefusesWhatOnlyTheOtherHas) {
    const Snapshot scene = moving_medley(device()).snapshot();
    if (GetParam() == DeviceKind::cpu) {
        EXPECT_THAT([&] { scene.cuda_traversable(); }, fails_with("on the CPU"));
        return;
    }
    EXPECT_THAT([&] { scene.traversable(); }, fails_with("on CUDA"));
    EXPECT_THAT([&] { scene.intersect_all(timed_rays(1), [](std::size_t, const Hit&) { return true; }); },
                fails_with("a filter needs a scene on the CPU"));
}

TEST(Filters, EveryQueryGivesWhatSievingAllHitsDoes) {
    const Scene scene = moving_medley(cpu());
    std::vector<Ray> rays = timed_rays(3000);
    // Neighbours that travel together, and so go in packets.
    for (int i = 0; i < 3000; ++i)
        rays.push_back(
            {{0, 0, 9}, {0.001F * static_cast<float>(i % 400 - 200), 1e-5F * static_cast<float>(i), -1}});
    const Filter filter = [](std::size_t ray, const Hit& hit) {
        return (ray + hit.triangle) % 3 == 0 && hit.u < 0.7F;
    };
    std::vector<Hit> hits(rays.size());
    std::vector<std::uint8_t> blocked(rays.size());
    std::vector<std::uint32_t> counts(rays.size());
    scene.intersect(rays, hits, filter);
    scene.occluded(rays, blocked, filter);
    scene.count_crossings(rays, counts, filter);
    const Crossings all = scene.intersect_all(rays), chosen = scene.intersect_all(rays, filter);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        std::vector<Hit> kept(&all.hits[0] + all.offsets[i], &all.hits[0] + all.offsets[i + 1]);
        std::erase_if(kept, [&](const Hit& hit) { return !filter(i, hit); });
        ASSERT_EQ(counts[i], kept.size());
        ASSERT_EQ(blocked[i] == 0, kept.empty());
        ASSERT_TRUE(identical(hits[i], kept.empty() ? Hit{} : kept[0]));
        ASSERT_TRUE(all_identical(Span(chosen.hits).subspan(chosen.offsets[i], counts[i]), kept));
    }
    std::atomic<std::size_t> asked = 0;
    scene.intersect(rays, hits, [&](std::size_t, const Hit&) { return ++asked == 0; });
    EXPECT_EQ(asked, all.hits.size());
}

TEST(Filters, MayQueryAndThrow) {
    const Scene scene = moving_medley(cpu());
    const std::vector<Ray> rays = timed_rays(2000);
    const std::vector<Hit> expected = scene.intersect(rays);
    std::vector<Hit> hits(rays.size());
    EXPECT_THAT(
        [&] { scene.intersect(rays, hits, [](std::size_t, const Hit&) -> bool { throw Error("mine"); }); },
        fails_with("mine"));
    scene.intersect(rays, hits, [&](std::size_t ray, const Hit& hit) {
        return identical(hit, scene.intersect(rays[ray]));
    });
    EXPECT_TRUE(all_identical(hits, expected));
}

TEST(Traversables, OneRayAtATimeGivesTheBitsOfABatch) {
    const Snapshot scene = moving_medley(cpu()).snapshot();
    const Traversable one = scene.traversable();
    const std::vector<Ray> rays = timed_rays(3000);
    const std::vector<Hit> hits = scene.intersect(rays);
    const Crossings all = scene.intersect_all(rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(identical(one.intersect(rays[i]), hits[i]));
        ASSERT_EQ(one.occluded(rays[i]), static_cast<bool>(hits[i]));
        ASSERT_EQ(one.count_crossings(rays[i]), all.offsets[i + 1] - all.offsets[i]);
        ASSERT_EQ(one.surface(hits[i]).shading_normal, scene.surface(hits[i]).shading_normal);
        const Probe probe{rays[i].origin + rays[i].direction, infinity, rays[i].time};
        float distance = 0;
        scene.signed_distances(Span(&probe, 1), {&distance, 1});
        ASSERT_EQ(one.closest_point(probe).hit.t * (one.contains(probe) ? -1.0F : 1.0F), distance);
    }
}

}  // namespace
}  // namespace tetray::test
