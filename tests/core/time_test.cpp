// Each ray sees the scene at its own time.
#include <algorithm>

#include "core/oracle.h"
#include "core/rigs.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Time);

constexpr Box around{{-1, -1, -1}, {1, 1, 1}};

std::vector<Ray> at_time(std::vector<Ray> rays, float time) {
    for (Ray& ray : rays) ray.time = time;
    return rays;
}

/// Scattered rays, and then a fan that the CPU traces as packets.
std::vector<Ray> mixed_rays() {
    std::vector<Ray> rays = rays_through(around, 500, 1);
    for (int i = 0; i < 256; ++i)
        rays.push_back({{0.1F, 0.2F, 9}, {0.001F * (i % 16 + 1), 0.001F * (i >> 4) + 0.001F, -1}});
    return rays;
}

bool same_point(Hit a, Hit b) {
    a.time = b.time;
    return identical(a, b);
}

/// Sets the motion that starts at a time. For given poses, it has so many keys, a step apart.
using Mover = std::function<void(Copies&, double time, std::uint32_t keys, double step)>;

Transform tumbled(double time) {
    const auto t = static_cast<float>(time);
    return Transform::place({t, -t, 0}, {10, 20, 150 * t}, {1 + t, 1, 1 - 0.5F * t});
}

template <class Make>
auto keyed(double time, std::uint32_t keys, double step, const Make& make) {
    decltype(make(time)) all;
    for (std::uint32_t key = 0; key < keys; ++key)
        std::ranges::copy(make(time + key * step), std::back_inserter(all));
    return all;
}

std::vector<std::pair<Asset, Mover>> all_motions() {
    const Asset caged = bake(puppet(8), {.deform = Deform::cage, .tolerance = 0.02F}),
                exact = bake(puppet(8));
    const Mover clip = [](Copies& copy, double time, std::uint32_t, double) {
        copy.set_clip(0, 0.25 + time);
    };
    const Mover wind = [](Copies& copy, double time, std::uint32_t, double) {
        copy.set_wind({.sway = 0.3F}, time);
    };
    const Mover rigid = [](Copies& copy, double time, std::uint32_t keys, double step) {
        copy.set_transforms(keyed(time, keys, step, [](double t) { return std::vector{tumbled(t)}; }), keys);
    };
    const Mover given = [](Copies& copy, double time, std::uint32_t keys, double step) {
        const bool has_cage = copy.asset().options().deform == Deform::cage;
        const auto vertices = keyed(time, keys, step, [&](double t) {
            return bent(has_cage ? copy.asset().cage_vertices() : copy.asset().rest_positions(),
                        [t](Vec3 p) { return p + (twist(p) - p) * static_cast<float>(t); });
        });
        has_cage ? copy.set_cage_vertices(vertices, keys) : copy.set_vertices(vertices, keys);
    };
    const Mover joints = [](Copies& copy, double time, std::uint32_t keys, double step) {
        const auto pose = [&](double t) {
            std::vector<Transform> all(copy.asset().model().rig.joints.size());
            all.back() = Transform::place({0, 0, 0}, {0, 0, 30 * static_cast<float>(t)});
            return all;
        };
        copy.set_joints(keyed(time, keys, step, pose), {}, keys);
    };
    const Mover everything = [=](Copies& copy, double time, std::uint32_t keys, double step) {
        for (const Mover& mover : {rigid, clip, wind}) mover(copy, time, keys, step);
    };
    return {{caged, clip},
            {exact, clip},
            {bake(sphere(8), {.deform = Deform::cage}), wind},
            {exact, wind},
            {exact, rigid},
            {caged, given},
            {exact, given},
            {caged, joints},
            {exact, everything},
            {bake(wobbling_sphere()), clip}};
}

TEST_P(Time, ARayAtAKeyHitsWhatAStillSceneDoesThen) {
    const std::vector<Ray> rays = mixed_rays();
    for (const auto& [asset, move] : all_motions()) {
        for (const std::uint32_t keys : {2, 4}) {
            const double step = 0.125;
            Scene timed(device()), still(device());
            Copies moving = timed.add(asset), standing = still.add(asset);
            move(moving, 0, keys, step);
            timed.commit({.duration = step * (keys - 1), .keys = keys});
            // Neighbouring rays are at different keys.
            std::vector<Ray> mixed = rays;
            for (std::size_t i = 0; i < mixed.size(); ++i)
                mixed[i].time = static_cast<float>(step * static_cast<double>(i % keys));
            const std::vector<Hit> hits = timed.intersect(mixed);
            for (std::uint32_t key = 0; key < keys; ++key) {
                move(standing, key * step, 1, 0);
                still.commit();
                const std::vector<Hit> expected = still.intersect(rays);
                for (std::size_t i = key; i < rays.size(); i += keys)
                    ASSERT_TRUE(same_point(hits[i], expected[i])) << key;
            }
        }
    }
}

TEST_P(Time, NoRayEscapesOrHitsItsOwnStartBetweenKeys) {
    Random random(3);
    for (const auto& [asset, move] : all_motions()) {
        Scene scene(device());
        Copies copy = scene.add(asset);
        move(copy, 0, 3, 0.125);
        scene.commit({.duration = 0.25, .keys = 3});

        // The vertices of the pieces at both ends of a span, between which they move in straight lines.
        std::array<std::vector<Vec3>, 2> ends;
        for (const int end : {0, 1}) {
            Scene still(device());
            Copies standing = still.add(asset);
            move(standing, 0.125 * end, 1, 0);
            still.commit();
            ends[end] = standing.posed_mesh(0).positions;
        }
        std::vector<Ray> rays(4000);
        for (Ray& ray : rays) {
            const std::size_t vertex = random.below(ends[0].size());
            const float share = random.uniform();
            const Vec3 origin = random.in_cube(0.1F);
            ray = {.origin = origin,
                   .direction = ends[0][vertex] + (ends[1][vertex] - ends[0][vertex]) * share - origin,
                   .time = share * 0.125F};
        }
        const Crossings all = scene.intersect_all(rays);
        const std::vector<Hit> hits = scene.intersect(rays);
        std::vector<SurfacePoint> points(rays.size());
        scene.surfaces(hits, points);
        std::vector<Ray> back(rays.size());
        for (std::size_t i = 0; i < rays.size(); ++i) {
            ASSERT_EQ((all.offsets[i + 1] - all.offsets[i]) % 2, 1);
            ASSERT_TRUE(identical(hits[i], all.hits[all.offsets[i]]));
            ASSERT_LT(length(rays[i].origin + rays[i].direction * hits[i].t - points[i].position), 1e-3F);
            back[i] = points[i].spawn(rays[i].origin - points[i].position);
            back[i].tmax = 1;
        }
        // These aim at creases, where a few may graze the next triangle.
        EXPECT_LE(std::ranges::count(occluded(scene, back), 1), 4);
    }
}

TEST_P(Time, ARotationStaysARotationAtAnEvenRate) {
    const Model model = soup(200, 1);
    Scene scene(device());
    const auto at = [](float share) {
        return Transform::place({3 * share, 1, -share}) * Transform::place({0, 0, 0}, {25, 0, -50}) *
               Transform::place({0, 0, 0}, {0, 170 * share, 0}, {-1 - share, 1, 2});
    };
    scene.add(bake(model)).set_transforms(std::array{at(0), at(1)}, 2);
    scene.add(bake(cube()), Transform::place({0, 0, 90}));
    const Box swept = scene.commit({.duration = 2}).bounds;
    for (const float share : {0.1F, 0.5F, 0.83F}) {
        Oracle oracle;
        oracle.add_mesh(model.mesh.triangles, model.mesh.positions, at(share));
        EXPECT_TRUE(min(oracle.bounds().lower, swept.lower) == swept.lower);
        EXPECT_TRUE(max(oracle.bounds().upper, swept.upper) == swept.upper);
        EXPECT_TRUE(oracle.agrees_with(scene, at_time(rays_through(oracle.bounds(), 600, 2), 2 * share)))
            << share;
    }
}

TEST_P(Time, WindAndClipsGetAsManyKeysAsTheToleranceNeeds) {
    const std::vector<Ray> rays = rays_through(around, 300, 1);
    std::vector<std::uint32_t> counts;
    for (const float tolerance : {0.01F, 0.0005F}) {
        const Asset asset = bake(puppet(), {.deform = Deform::exact, .tolerance = tolerance});
        const auto move = [](Copies copy, double time) {
            copy.set_clip(0, 0.3 + time);
            copy.set_wind({.sway = 0.6F, .frequency = 3}, time);
        };
        Scene timed(device()), still(device());
        move(timed.add(asset), 0);
        still.add(asset);
        const CommitStats stats = timed.commit({.duration = 0.12});
        EXPECT_FALSE(stats.lacks_keys);
        counts.push_back(stats.keys);
        for (int step = 0; step < 16; ++step) {
            const float time = 0.0031F + 0.0077F * static_cast<float>(step);
            move(still.copies().front(), time);
            still.commit();
            for (Hit hit : timed.intersect(at_time(rays, time))) {
                if (!hit) continue;
                ASSERT_LE(length(timed.surface(hit).position - still.surface(hit).position),
                          tolerance / 2 * length(asset.rest_bounds().extent()));
            }
        }
    }
    EXPECT_GT(counts[1], 2 * counts[0]);
}

TEST_P(Time, ASpinningLidarSeesEachPoseOfAPuppetAndAJumpIsReported) {
    const Asset asset = bake(puppet(), {.deform = Deform::exact, .tolerance = 0.0005F});
    Scene scene(device());
    Copies copy = scene.add(asset);
    copy.set_clip(0, 0.2);
    scene.commit({.duration = 1});
    for (int pulse = 0; pulse < 20; ++pulse) {
        const float time = static_cast<float>(pulse) / 20, angle = 0.4F * time - 0.2F;
        std::vector<Ray> beams;
        for (int beam = -8; beam < 8; ++beam)
            beams.push_back(
                {.origin = {0, 0, 4},
                 .direction = {std::sin(angle), 0.021F * static_cast<float>(beam), -std::cos(angle)},
                 .time = time});
        Oracle oracle;
        oracle.add_mesh(asset.model().mesh.triangles, pose_slowly(asset.model(), 0, 0.2 + time));
        EXPECT_TRUE(oracle.agrees_with(scene, beams, 1e-3)) << pulse;
    }
    copy.set_clip(0, 1.97);
    const CommitStats stats = scene.commit({.duration = 0.1});
    EXPECT_TRUE(stats.lacks_keys);
    EXPECT_LT(stats.keys, 10);
}

TEST_P(Time, KeysGivenAfterAWindBendBothFramesAlike) {
    Scene scene(device());
    Copies copy = scene.add(bake(sphere(4)));
    copy.set_wind({.sway = 0.3F}, 0);
    const CommitOptions options{.duration = 0.1, .keys = 3};
    scene.commit(options);
    const Transform turned = Transform::place({7, 0, 0}, {0, 90, 0});
    copy.set_transforms(std::array{turned, turned}, 2);
    scene.commit(options);
    const std::vector<Vec3> first = copy.posed_mesh(0).positions;
    scene.commit_async(options);
    EXPECT_TRUE(copy.posed_mesh(0).positions == first);
    scene.commit();
    EXPECT_TRUE(copy.posed_mesh(0).positions == first);
}

TEST_P(Time, TheKeyCountFollowsTheLiveCopiesAndThePresentDuration) {
    Scene scene(device());
    Copies copies = scene.add(bake(puppet()), row_of(2));
    copies[1].remove();
    copies.set_clips(std::array{Playback{}, Playback{.speed = 1000}}, 0);
    EXPECT_GT(scene.commit({.duration = 0.6, .budget = {.distance = 1e-6F}}).keys, 10);
    EXPECT_EQ(scene.commit({.duration = 0.005, .budget = {.distance = 1e-6F}}).keys, 2);

    copies.set_joints(std::vector<Transform>(4 * copies.asset().model().rig.joints.size()), {}, 2);
    copies.set_wind({}, 0);
    EXPECT_TRUE(scene.commit({.duration = 2}).lacks_keys);
}

TEST_P(Time, TimesAreHeldWithinTheFrameAndBadKeysAreRefused) {
    Scene scene(device());
    Copies copy = scene.add(bake(cube()));
    copy.set_transforms(std::array{Transform{}, Transform::place({0, 0, 2})}, 2);
    const auto depth = [&](float time) {
        return scene.intersect(Ray{.origin = {0, 0, 9}, .direction = {0, 0, -1}, .time = time}).t;
    };
    scene.commit({.duration = 0.5});
    EXPECT_EQ(std::tuple(depth(-1), depth(std::nanf("")), depth(0.25F), depth(infinity)),
              std::tuple(8, 8, 7, 6));
    scene.commit();
    EXPECT_EQ(depth(0.25F), 8);

    const std::array mirrored{Transform{}, Transform::place({0, 0, 0}, {0, 0, 0}, {-1, 1, 1})};
    EXPECT_THAT([&] { copy.set_transforms(mirrored, 2); }, fails_with("transform 1 mirrors the key before"));
    EXPECT_THAT([&] { copy.set_transforms(mirrored, 3); },
                fails_with("2 transforms were given, but 1 copies need 3"));
    EXPECT_THAT([&] { copy.set_transforms(mirrored, 0); }, fails_with("the number of keys is 0"));
    EXPECT_THAT([&] { scene.commit({.duration = -1}); }, fails_with("duration is -1"));
    EXPECT_THAT([&] { scene.commit({.duration = 1, .keys = 65}); }, fails_with("the number of keys is 65"));
}

}  // namespace
}  // namespace tetray::test
