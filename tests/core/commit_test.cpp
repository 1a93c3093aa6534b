// A commit does the work that the edits call for, and leaves trees about as good as new ones.
#include <algorithm>
#include <numeric>

#include "core/oracle.h"
#include "core/rigs.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Commit);

double nodes_per_ray(const Scene& scene, Span<const Ray> rays) {
    std::vector<RayCost> costs(rays.size());
    scene.count_work(rays, costs);
    return std::transform_reduce(costs.begin(), costs.end(), 0.0, std::plus(), std::mem_fn(&RayCost::nodes)) /
           static_cast<double>(rays.size());
}

/// Cubes in a space that they fill thinly.
struct Swarm {
    Swarm(const Device& device, std::size_t count)
        : half(4 * std::cbrt(static_cast<float>(count))),
          places(count),
          scene(device),
          copies(scene.add(asset, scattered())) {}

    Span<const Transform> scattered() {
        for (Transform& place : places) place = Transform::place(random.in_cube(half));
        return places;
    }

    void move(std::size_t copy, Vec3 to) {
        places[copy] = Transform::place(to);
        copies[copy].set_transforms({&places[copy], 1});
    }

    /// Checks the hits against those of a fresh scene on the CPU, and returns the work against its work.
    double work_against_fresh() const {
        Scene fresh(Device({.kind = DeviceKind::cpu})), twin(scene.device());
        fresh.add(asset, places);
        twin.add(asset, places);
        twin.commit();
        const std::vector<Ray> rays = rays_through(fresh.commit().bounds, 3000, 2);
        EXPECT_TRUE(std::ranges::equal(scene.intersect(rays), fresh.intersect(rays), identical));
        return nodes_per_ray(scene, rays) / nodes_per_ray(twin, rays);
    }

    Asset asset = bake(cube());
    Random random{1};
    float half;
    std::vector<Transform> places;
    Scene scene;
    Copies copies;
};

TEST_P(Commit, TouchesOnlyWhatChanged) {
    Scene scene(device());
    Copies huge = scene.add(bake(sphere(60), {.deform = Deform::exact}),
                            Transform::place({0, -200, 0}, {0, 0, 0}, {99, 99, 99}));
    Copies crowd = scene.add(bake(puppet(), {.deform = Deform::cage, .tolerance = 0.05F}), row_of(50));
    huge.set_wind({}, 0);
    crowd.set_clip(0, 0.5);
    crowd.set_wind({}, 0);
    const auto work = [&] {
        const CommitStats stats = scene.commit();
        return std::tuple(stats.posed, stats.placed, stats.top_rebuilt);
    };
    EXPECT_EQ(work(), std::tuple(51, 51, true));
    EXPECT_EQ(work(), std::tuple(0, 0, false));

    const Mesh before = crowd.posed_mesh(7);
    crowd[7].set_transforms(std::array{Transform::place({28, 0.5F, 0})});
    EXPECT_EQ(work(), std::tuple(0, 1, false));
    EXPECT_LT(length(crowd.posed_mesh(7).positions[0] - before.positions[0] - Vec3{0, 0.5F, 0}), 1e-5F);
    crowd.slice(3, 2).set_clip(0, 0.6);
    crowd[20].set_masks(std::array{1U});
    EXPECT_EQ(work(), std::tuple(2, 3, false));
    crowd[4].remove();
    crowd.set_clip(0, 0.55);
    EXPECT_EQ(work(), std::tuple(49, 50, false));
}

TEST_P(Commit, CopiesThatTravelTogetherKeepTheirTree) {
    Swarm swarm(device(), 3000);
    swarm.scene.commit();
    for (Transform& place : swarm.places) place.rows[0].w += 500;
    swarm.copies.set_transforms(swarm.places);
    EXPECT_FALSE(swarm.scene.commit().top_rebuilt);
    EXPECT_LT(swarm.work_against_fresh(), 1.02);
}

TEST_P(Commit, AFewCopiesThatJumpOrPileUpGetNewPlacesInTheTree) {
    Swarm swarm(device(), 20'000);
    swarm.scene.commit();
    for (int frame = 0; frame < 6; ++frame) {
        for (std::size_t i = 0; i < 100; ++i)
            swarm.move(swarm.random.below(20'000),
                       frame == 5 ? Vec3{1, 2, 3} : swarm.random.in_cube(swarm.half));
        const CommitStats stats = swarm.scene.commit();
        EXPECT_FALSE(stats.top_rebuilt) << frame;
        EXPECT_GT(stats.top_inserted, 80);
    }
    EXPECT_LT(swarm.work_against_fresh(), 1.1);
}

TEST_P(Commit, CopiesThatAllJumpGetANewTreeEachTime) {
    Swarm swarm(device(), 40'000);
    for (int frame = 0; frame < 4; ++frame) {
        swarm.scattered();
        // Equal codes, and ones that part only in their last bits.
        std::fill_n(swarm.places.begin(), 50, swarm.places.back());
        for (int i = 0; i < 40; ++i)
            swarm.places[50 + i] = Transform::place({std::ldexp(swarm.half, -i), 0, 0});
        swarm.copies.set_transforms(swarm.places);
        EXPECT_TRUE(swarm.scene.commit().top_rebuilt);
    }
    EXPECT_LT(swarm.work_against_fresh(), 1.2);
}

TEST_P(Commit, WanderingAddingAndRemovingKeepTheWorkAndTheMemory) {
    Swarm swarm(device(), 1500);
    std::vector<Copies> handles;
    std::vector<Vec3> steps;
    for (std::size_t i = 0; i < swarm.places.size(); ++i) {
        handles.push_back(swarm.copies[i]);
        steps.push_back(swarm.random.direction() * 0.05F);
    }
    std::size_t bytes = 0, rebuilds = 0;
    for (int frame = 0; frame < 600; ++frame) {
        const std::size_t old = swarm.random.below(handles.size());
        handles[old].remove();
        handles[old] = swarm.scene.add(
            swarm.asset, swarm.places[old] = Transform::place(swarm.random.in_cube(swarm.half)));
        for (std::size_t i = 0; i < handles.size(); ++i) {
            swarm.places[i] = Transform::place(swarm.places[i].translation() + steps[i]);
            handles[i].set_transforms({&swarm.places[i], 1});
        }
        const CommitStats stats = swarm.scene.commit();
        rebuilds += stats.top_rebuilt ? 1 : 0;
        if (frame == 0) bytes = stats.bytes;
        // Each further `add` has a record of its own.
        ASSERT_LT(stats.bytes, bytes + 64 * handles.size());
        if (frame % 37 == 0) {
            EXPECT_LT(swarm.work_against_fresh(), 1.1) << frame;
        }
    }
    EXPECT_LT(rebuilds, 60);
}

/// Small closed spheres, each in a cell of its own of an 8 x 8 x 8 lattice over [0, 8]^3.
Model beads() {
    Model model{.name = "beads"};
    const Mesh bead = sphere(2).mesh;
    for (int i = 0; i < 512; ++i) {
        const auto first = static_cast<std::uint32_t>(model.mesh.positions.size());
        const Vec3 center = to_float(Vec3d{i % 8 + 0.5, (i >> 3 & 7) + 0.5, (i >> 6) + 0.5});
        for (const Vec3 point : bead.positions) model.mesh.positions.push_back(center + point * 0.3F);
        for (const auto& [a, b, c] : bead.triangles)
            model.mesh.triangles.push_back({first + a, first + b, first + c});
    }
    return model;
}

/// Takes each bead to another cell.
Vec3 shuffle(Vec3 p) {
    const Vec3 cell{std::floor(p.x), std::floor(p.y), std::floor(p.z)};
    const int to = static_cast<int>(cell.x + 8 * cell.y + 64 * cell.z) * 331 % 512;
    return p - cell + to_float(Vec3d{1.0 * (to >> 6), 1.0 * (to % 8), 1.0 * (to >> 3 & 7)});
}

TEST_P(Commit, AMeshPosedFarFromRestGetsABetterTreeAndItsNeighbourDoesNot) {
    const Model model = beads();
    const std::vector<Vec3> shuffled = bent(model.mesh.positions, shuffle);
    Scene scene(device());
    Copies copies = scene.add(bake(model), std::array{Transform::place({-50, 0, 0}), Transform{}});

    std::vector<Vec3> both = model.mesh.positions;
    both.insert(both.end(), shuffled.begin(), shuffled.end());
    copies.set_vertices(both);
    EXPECT_EQ(scene.commit().trees_rebuilt, 1);
    copies.set_vertices(both);
    EXPECT_EQ(scene.commit().trees_rebuilt, 0);

    Oracle oracle;
    oracle.add_mesh(model.mesh.triangles, model.mesh.positions, Transform::place({-50, 0, 0}));
    oracle.add_mesh(model.mesh.triangles, shuffled);
    EXPECT_TRUE(oracle.agrees_with(scene, 200));
    const std::vector<Ray> rays = rays_through({{0, 0, 0}, {8, 8, 8}}, 2000, 1);
    EXPECT_LT(nodes_per_ray(scene, rays),
              2 * nodes_per_ray(pose_as(Form::rigid, device(), model, shuffle).scene, rays));
}

TEST_P(Commit, ACagePosedFarFromRestGetsABetterTree) {
    // Between the beads lie empty cells, so that no two share a vertex of the cage.
    const Asset asset = bake(beads(), {.cage_resolution = {{38, 38, 38}}});
    const std::vector<Vec3> cage = bent(asset.cage_vertices(), shuffle);
    Scene scene(device());
    scene.add(asset).set_cage_vertices(cage);
    EXPECT_EQ(scene.commit().trees_rebuilt, 1);
    Oracle oracle;
    oracle.add_mesh(asset.model().mesh.triangles, bent(asset.rest_positions(), shuffle));
    EXPECT_TRUE(oracle.agrees_with(scene, 200));
}

TEST_P(Commit, ABudgetNeverTakesACopyBackInTimeBetweenTwoFrames) {
    Scene scene(device());
    Copies copy = scene.add(bake(cube()));
    float last = -infinity;
    for (int frame = 0; frame < 12; ++frame) {
        copy.set_vertices(bent(copy.asset().rest_positions(),
                               [&](Vec3 p) { return p + Vec3{0.01F * static_cast<float>(frame), 0, 0}; }));
        scene.commit_async({.budget = {.distance = 0.05F}});
        const float x = copy.posed_mesh(0).positions[0].x;
        EXPECT_GE(x, last);
        last = x;
    }
}

TEST_P(Commit, ABudgetLetsCopiesSkipFramesButNeverLagByMore) {
    const Asset asset = bake(puppet(), {.deform = Deform::exact});
    const std::array places{Transform::place({0, 0, 10}), Transform::place({0, 0, 1000})};
    const Viewpoint viewpoint{.pixel_size = 1e-3F, .max_pixels = 0};
    for (const auto& [options, allowed] :
         {std::pair(CommitOptions{.budget = {.distance = 0.1F}}, std::array{0.1F, 0.1F}),
          std::pair(CommitOptions{viewpoint, 0, 0, {.pixels = 1}}, std::array{0.01F, 1.0F})}) {
        Scene scene(device());
        Copies copies = scene.add(asset, places);
        const auto lag = [&](std::size_t copy, double time) {
            const std::vector<Vec3> expected = pose_slowly(asset.model(), 0, time),
                                    posed = copies.posed_mesh(copy).positions;
            float most = 0;
            for (std::size_t i = 0; i < posed.size(); ++i)
                most = max(most, length(posed[i] - places[copy].point(expected[i])));
            return most;
        };
        std::size_t skipped = 0;
        for (int frame = 0; frame <= 60; ++frame) {
            copies.set_clip(0, frame / 60.0);
            const CommitStats stats = scene.commit(options);
            EXPECT_EQ(stats.posed + stats.skipped, 2);
            skipped += stats.skipped;
            for (const std::size_t copy : {0, 1}) EXPECT_LE(lag(copy, frame / 60.0), allowed[copy]);
        }
        EXPECT_GT(skipped, 50);
        scene.commit();
        EXPECT_LT(lag(1, 1), 1e-3F);
    }
    EXPECT_THAT([&] { Scene(device()).commit({.budget = {.pixels = 1}}); }, fails_with("needs a viewpoint"));
}

}  // namespace
}  // namespace tetray::test
