// The C API gives the bits that the C++ API gives.
#include <algorithm>
#include <bit>
#include <random>

#include "c/fixtures.h"
#include "support/devices.h"
#include "support/files.h"
#include "tetray/animated_scene.h"
#include "tetray/sensors.h"

namespace tetray::test {
namespace {

/// The same array under its type in the other language.
template <class To, class From>
To* as(std::vector<From>& items) {
    static_assert(sizeof(To) == sizeof(From));
    return reinterpret_cast<To*>(items.data());
}

template <class T>
std::string_view bytes(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

/// Both fill an array of `T`.
template <class T, class C = T>
void expect_same(size_t size, const auto& c, const auto& cpp) {
    std::vector<T> from_c(size), from_cpp(size);
    ok(c(as<C>(from_c)));
    cpp(Span<T>(from_cpp));
    EXPECT_TRUE(bytes(from_c) == bytes(from_cpp));
}

/// One scene in each language, in a wind, over a frame of 0.1 seconds.
struct Twins : Row {
    explicit Twins(DeviceKind kind = DeviceKind::cpu)
        : Row(static_cast<TetrayDeviceKind>(kind)),
          cpp(Device({.kind = kind})),
          cpp_copies(cpp.add(bake(octahedron_model()),
                             Span<const Transform>(as<Transform>(places), places.size()))) {
        TetrayWind wind = tetray_default_wind();
        wind.sway = 0.2F;
        ok(tetray_copies_set_wind(copies, &wind, 0.7));
        cpp_copies.set_wind({.sway = 0.2F}, 0.7);
        commit();

        std::mt19937 random(1);
        std::uniform_real_distribution<float> unit(-1, 1);
        for (Ray& ray : rays) {
            ray = {.origin = {3 * unit(random), unit(random), unit(random)},
                   .direction = {unit(random), unit(random), unit(random)},
                   .time = 0.05F * (1 + unit(random))};
        }
    }

    void commit() {
        TetrayCommitOptions options = tetray_default_commit_options();
        options.duration = 0.1;
        TetrayCommitStats stats;
        ok(tetray_scene_commit(scene, &options, &stats));
        const CommitStats expected = cpp.commit({.duration = 0.1});
        EXPECT_EQ(stats.triangles, expected.triangles);
        EXPECT_EQ(stats.keys, expected.keys);
        EXPECT_EQ(stats.bounds.upper.x, expected.bounds.upper.x);
    }

    TetrayRays c_rays() { return tetray_rays(as<TetrayRay>(rays), size); }

    void expect_same_hits(TetrayScene on, TetrayRays given) {
        expect_same<Hit, TetrayHit>(
            size, [&](auto* out) { return tetray_intersect(on, given, out, nullptr); },
            [&](auto out) { cpp.intersect(rays, out); });
    }

    void expect_same_after_edit() {
        commit();
        expect_same_hits(scene, c_rays());
    }

    static constexpr size_t size = 500;
    Scene cpp;
    Copies cpp_copies;
    std::vector<Ray> rays = std::vector<Ray>(size);
};

TETRAY_SUITE_ON_EACH_DEVICE(CParity);

TEST_P(CParity, RaysOfEveryLayoutGiveTheSameHits) {
    Twins both(GetParam());
    const std::vector<Hit> hits = both.cpp.intersect(both.rays);
    EXPECT_GT(std::ranges::count_if(hits, [](const Hit& hit) { return bool(hit); }), 100);
    both.expect_same_hits(both.scene, both.c_rays());

    std::vector<PreciseRay> precise(Twins::size);
    std::ranges::transform(both.rays, precise.begin(), [](const Ray& ray) {
        return PreciseRay{.origin = to_double(ray.origin), .direction = ray.direction, .time = ray.time};
    });
    both.expect_same_hits(both.scene, {.size = Twins::size, .precise = as<TetrayPreciseRay>(precise)});

    TetrayRayArrays arrays = tetray_default_ray_arrays();
    arrays.origins = {&precise[0].origin, sizeof(PreciseRay), sizeof(double), true};
    arrays.directions = {&both.rays[0].direction, sizeof(Ray), sizeof(float), false};
    arrays.times = {&both.rays[0].time, sizeof(Ray), 0, false};
    both.expect_same_hits(both.scene, {.size = Twins::size, .arrays = &arrays});

    Held<TetrayBuffer> buffer;
    void* on_device = nullptr;
    ok(tetray_use_stream(nullptr));
    ok(tetray_device_allocate(both.device, Twins::size * sizeof(Ray), buffer.out(), &on_device));
    ok(tetray_device_copy(both.device, on_device, both.rays.data(), Twins::size * sizeof(Ray)));
    both.expect_same_hits(both.scene, tetray_rays(static_cast<TetrayRay*>(on_device), Twins::size));
}

TEST_P(CParity, EveryOtherQueryAgrees) {
    Twins both(GetParam());
    const size_t n = Twins::size;
    TetrayScene c = both.scene;
    const Scene& cpp = both.cpp;
    const TetrayRays rays = both.c_rays();
    expect_same<uint8_t>(
        n, [&](auto* out) { return tetray_occluded(c, rays, out, nullptr); },
        [&](auto out) { cpp.occluded(both.rays, out); });
    expect_same<uint32_t>(
        n, [&](auto* out) { return tetray_count_crossings(c, rays, out, nullptr); },
        [&](auto out) { cpp.count_crossings(both.rays, out); });

    std::vector<size_t> offsets(n + 1);
    std::vector<TetrayHit> all;
    ok(tetray_intersect_all(c, rays, offsets.data(), resize<TetrayHit>, &all, nullptr));
    const Crossings crossings = cpp.intersect_all(both.rays);
    EXPECT_TRUE(offsets == crossings.offsets && bytes(all) == bytes(crossings.hits));
    expect_same<Vec3, TetrayVec3>(
        all.size(), [&](auto* out) { return tetray_velocities(c, all.data(), all.size(), out); },
        [&](auto out) { cpp.velocities(crossings.hits, out); });
    expect_same<SurfacePoint, TetraySurfacePoint>(
        all.size(), [&](auto* out) { return tetray_surfaces(c, all.data(), all.size(), out); },
        [&](auto out) { cpp.surfaces(crossings.hits, out); });
    const SurfacePoint point = cpp.surface(crossings.hits[0]);
    EXPECT_EQ(std::bit_cast<Ray>(tetray_spawn(std::bit_cast<TetraySurfacePoint>(point), {0, 1, 0})).origin,
              point.spawn({0, 1, 0}).origin);

    std::vector<Vec3> points(n);
    std::ranges::transform(both.rays, points.begin(), &Ray::origin);
    std::vector<TetrayProbe> packed(n);
    std::transform(as<TetrayVec3>(points), as<TetrayVec3>(points) + n, packed.begin(), tetray_probe);
    const TetrayProbes positions{.size = n, .positions = as<TetrayVec3>(points)};
    expect_same<uint8_t>(
        n, [&](auto* out) { return tetray_contains(c, positions, out); },
        [&](auto out) { cpp.contains(points, out); });
    expect_same<float>(
        n, [&](auto* out) { return tetray_signed_distances(c, tetray_probes(packed.data(), n), out); },
        [&](auto out) { cpp.signed_distances(points, out); });
    std::vector<ClosestPoint> from_c(n), from_cpp(n);
    ok(tetray_closest_points(c, positions, as<TetrayClosestPoint>(from_c)));
    cpp.closest_points(points, from_cpp);
    EXPECT_TRUE(std::ranges::equal(from_c, from_cpp, {}, &ClosestPoint::position, &ClosestPoint::position));
}

TEST_P(CParity, EditsAgree) {
    Twins both(GetParam());
    const std::vector<uint32_t> ids{7, 8, 9}, masks{1, 0, 1};
    ok(tetray_copies_set_ids(both.copies, ids.data(), 3));
    ok(tetray_copies_set_masks(both.copies, masks.data(), 3));
    ok(tetray_copies_set_culling(both.copies, TETRAY_CULLING_FRONT));
    both.cpp_copies.set_ids(ids);
    both.cpp_copies.set_masks(masks);
    both.cpp_copies.set_culling(Culling::front);
    both.expect_same_after_edit();

    Held<TetrayCopies> last;
    ok(tetray_copies_slice(both.copies, 2, 1, last.out()));
    std::vector<PreciseTransform> keys{PreciseTransform{}, PreciseTransform::moved({}, {1, 0, 0})};
    ok(tetray_copies_set_precise_transforms(last, as<TetrayPreciseTransform>(keys), 2, 2));
    both.cpp_copies[2].set_transforms(keys, 2);
    both.expect_same_after_edit();

    std::vector<Vec3> vertices = octahedron_model().mesh.positions;
    vertices[2].y = 3;
    ok(tetray_copies_set_vertices(last, as<TetrayVec3>(vertices), 6, 1));
    both.cpp_copies[2].set_vertices(vertices);
    both.expect_same_after_edit();

    const TetrayVec3* cage = nullptr;
    size_t count = 0;
    ok(tetray_asset_cage_vertices(both.asset, &cage, &count));
    ok(tetray_copies_set_cage_vertices(last, cage, count, 1));
    both.cpp_copies[2].set_cage_vertices(both.cpp_copies.asset().cage_vertices());
    both.expect_same_after_edit();

    Held<TetrayScene> before;
    Held<TetrayCommit> commit;
    TetrayCommitStats stats;
    ok(tetray_scene_snapshot(both.scene, before.out()));
    ok(tetray_copies_remove(last));
    ok(tetray_scene_commit_async(both.scene, nullptr, commit.out()));
    ok(tetray_commit_wait(commit, &stats));
    EXPECT_EQ(stats.instances, 2);
    both.expect_same_hits(before, both.c_rays());
}

TEST_P(CParity, SensorsAgree) {
    Twins both(GetParam());
    TetrayCameraSensor camera = tetray_default_camera_sensor();
    camera.width = 40;
    camera.height = 30;
    const CameraSensor cpp_camera{.width = 40, .height = 30};
    expect_same<Vec2, TetrayVec2>(
        cpp_camera.size(),
        [&](auto* out) {
            const TetrayCameraImages images{.size = cpp_camera.size(), .motions = out};
            return tetray_capture(both.scene, &camera, 1, &images);
        },
        [&](auto out) { capture(both.cpp, {&cpp_camera, 1}, {.motions = out}); });

    const TetraySensorPose pose{.position = {0, 0, 3}, .forward = {0, 0, -1}, .up = {0, 1, 0}};
    TetrayLidar lidar = tetray_default_lidar();
    lidar.poses = &pose;
    lidar.columns = 32;
    lidar.divergence = 2;
    lidar.returns = 2;
    const Lidar cpp_lidar{.poses = {{.position = {0, 0, 3}}}, .columns = 32, .divergence = 2, .returns = 2};
    expect_same<float>(
        cpp_lidar.size(),
        [&](auto* out) {
            const TetrayRangeImages images{.size = cpp_lidar.size(), .intensities = out};
            return tetray_scan(both.scene, &lidar, 1, &images, nullptr);
        },
        [&](auto out) { scan(both.cpp, {&cpp_lidar, 1}, {.intensities = out}); });

    std::vector<TetrayLidarPoint> points;
    ok(tetray_scan_points(both.scene, &lidar, 1, resize<TetrayLidarPoint>, &points, nullptr));
    EXPECT_TRUE(!points.empty() && bytes(points) == bytes(scan_points(both.cpp, {&cpp_lidar, 1})));
}

TEST(CParityOnCpu, AFilterWrittenInCGetsItsPointer) {
    Twins both;
    expect_same<Hit, TetrayHit>(
        Twins::size,
        [&](auto* out) { return intersect_beyond(both.scene, both.c_rays().packed, Twins::size, 1, out); },
        [&](auto out) {
            both.cpp.intersect(both.rays, out, [](size_t /*ray*/, const Hit& hit) { return hit.t > 1; });
        });
}

TEST(CParityOnCpu, ASceneFileOfASavedAssetGivesTheSamePictureAndScan) {
    const Row row;
    const ScratchFolder folder;
    ok(tetray_save(row.asset, (folder.path() / "a.tetray").c_str()));
    const auto file =
        folder.write("a.toml", "[sun]\ncolor = [1, 2, 3]\n[[object]]\nmodel = 'a.tetray'\nsway = 0.2");

    Held<TetrayScene> scene;
    TetrayCamera camera;
    TetrayLighting lighting;
    TetrayRenderOptions options = tetray_default_render_options();
    options.width = options.height = 16;
    std::vector<Vec3> radiance(256);
    std::vector<uint8_t> rgba(1024);
    ok(tetray_load_scene(file.c_str(), nullptr, row.device, scene.out()));
    ok(tetray_scene_camera(scene, 1, &camera));
    ok(tetray_scene_lighting(scene, &lighting));
    ok(tetray_scene_pose(scene, 0.3, nullptr, nullptr));
    ok(tetray_render(scene, &camera, &lighting, &options, 256, as<TetrayVec3>(radiance), rgba.data()));
    ok(tetray_save_png(16, 16, rgba.data(), (folder.path() / "a.png").c_str()));

    const SceneDescription description = load_scene(file);
    AnimatedScene cpp(description, Device({.kind = DeviceKind::cpu}));
    const Camera cpp_camera = cpp.camera(1);
    cpp.pose(0.3);
    const Picture picture =
        render(cpp.scene(), cpp_camera, description.lighting, {.width = 16, .height = 16});
    EXPECT_TRUE(radiance == picture.pixels);
    EXPECT_TRUE(load_image(folder.path() / "a.png").pixels == picture.to_image().pixels);

    const TetrayLidar* lidars = nullptr;
    size_t count = 0;
    std::vector<TetrayLidarPoint> points;
    ok(tetray_scene_lidars(scene, &lidars, &count));
    ok(tetray_scene_scan_points(scene, lidars, count, resize<TetrayLidarPoint>, &points, nullptr));
    EXPECT_TRUE(!points.empty() && bytes(points) == bytes(cpp.scan_points(cpp.lidars())));
}

}  // namespace
}  // namespace tetray::test
