// A scene at map coordinates gives the hits that it does at zero.
#include "core/rigs.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(LargeWorld);

constexpr Vec3d map_place{500'000.123, 0, 5'000'000.456};

/// Copies of each kind around `center`.
Scene village(const Device& device, Vec3d center) {
    Scene scene(device);
    Random random(1);
    const auto places = [&](std::size_t count) {
        std::vector<PreciseTransform> all(count);
        for (PreciseTransform& place : all)
            place = PreciseTransform::moved(Transform::place(random.in_cube(8), random.in_cube(30)), center);
        return all;
    };
    scene.add(bake(cube()), places(10));
    scene.add(bake(puppet()), places(10)).set_clip(0, 0.7);
    scene.add(bake(sphere(8), {.deform = Deform::cage}), places(10))
        .set_wind({.sway = 0.3F, .anchor = center}, 2);
    const Buffer<PreciseTransform> keys(device, places(6));
    scene.add(bake(sphere(4)), places(3)).set_transforms(keys.span(), 2);
    Model surveyed = sphere(5);
    surveyed.origin = center;
    scene.add(bake(surveyed));
    scene.commit({.duration = 0.01});
    return scene;
}

void expect_alike(const Scene& near, const Scene& far, Vec3d center) {
    std::vector<Ray> rays = rays_through({{-8, -8, -8}, {8, 8, 8}}, 4000, 1);
    std::vector<PreciseRay> precise;
    for (Ray& ray : rays) {
        ray.time = 0.004F;
        precise.push_back(
            {.origin = center + to_double(ray.origin), .direction = ray.direction, .time = ray.time});
    }
    const std::vector<Hit> expected = near.intersect(rays);
    std::vector<Hit> hits(rays.size());
    std::vector<std::uint8_t> blocked(rays.size());
    far.intersect(precise, hits);
    far.occluded(precise, blocked);
    const Crossings all = far.intersect_all(precise);
    std::size_t others = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_EQ(blocked[i] != 0, all.offsets[i + 1] != all.offsets[i]);
        others += hits[i].instance != expected[i].instance ? 1 : 0;
        if (!hits[i] || hits[i].instance != expected[i].instance) continue;
        // Measured across the surface, since a grazing ray slides along it.
        const SurfacePoint point = near.surface(expected[i]);
        const Vec3 position = to_float(to_double(far.surface(hits[i]).position) + far.origin() - center);
        ASSERT_LT(abs(dot(position - point.position, point.normal)), 1e-3F);
        ASSERT_LT(abs((hits[i].t - expected[i].t) * dot(rays[i].direction, point.normal)), 1e-3F);
    }
    EXPECT_LE(others, 1);
}

TEST_P(LargeWorld, MapCoordinatesGiveTheSameHitsWithinAMillimetre) {
    const Scene near = village(device(), {0, 0, 0});
    EXPECT_EQ(near.origin(), (Vec3d{0, 0, 0}));
    Scene far = village(device(), map_place);
    expect_alike(near, far, map_place);

    far.set_origin({-4e7, 0, 1e7});
    far.commit();
    far.set_origin(map_place + Vec3d{100.5, -20, 3});
    far.commit({.duration = 0.01});
    expect_alike(near, far, map_place);
}

}  // namespace
}  // namespace tetray::test
