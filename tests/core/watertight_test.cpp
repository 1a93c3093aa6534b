// No ray escapes a closed mesh, however exactly it is aimed at the places where triangles meet.
#include <algorithm>

#include "bake/asset_data.h"
#include "core/rigs.h"
#include "io/builtin/models.h"
#include "support/devices.h"
#include "support/files.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Watertight);

using Edge = std::array<Vec3, 2>;

/// The posed edges of what rays really meet: in a cage, those of the pieces, the seams among them, and of
/// the tetrahedra.
std::vector<Edge> edges_of(const Posed& posed, const Need& need = {}) {
    std::vector<Edge> edges;
    const auto add_loop = [&](Span<const Vec3> points) {
        for (std::size_t i = 0; i < points.size(); ++i)
            edges.push_back({points[i], points[(i + 1) % points.size()]});
    };
    const std::vector<Vec3>& at = posed.vertices;
    if (posed.scene.copies().front().form() != Form::cage) {
        for (const auto& [a, b, c] : posed.asset.model().mesh.triangles)
            add_loop(std::array{at[a], at[b], at[c]});
        return edges;
    }
    const Cage& cage = *posed.asset.data().cage(need);
    for (const auto& [a, b, c, d] : cage.tetrahedra)
        add_loop(std::array{at[a], at[b], at[c], at[d], at[a], at[c], at[b], at[d]});
    for (std::size_t i = 0; i < cage.trees.leaves.size(); ++i) {
        const PieceLeaf& leaf = cage.trees.leaves[i];
        const std::uint32_t place = cage.trees.origins[i].group;
        const Tetrahedron& ids = cage.tetrahedra[cage.groups[leaf_of(place)].first + lane_of(place)];
        for (const Corners corners : leaf.corners) {
            const auto point = [&](int k) {
                const Vec3 f = leaf.vertex(corner(corners, k)) / lattice_steps;
                return at[ids[0]] * (1 - f.x) + at[ids[1]] * (f.x - f.y) + at[ids[2]] * (f.y - f.z) +
                       at[ids[3]] * f.z;
            };
            if (corners != 0) add_loop(std::array{point(0), point(1), point(2)});
        }
    }
    return edges;
}

/// Counts rays that miss, are not occluded, or cross the surface an even number of times.
std::size_t count_leaks(const Scene& scene, Span<const Ray> rays) {
    const std::vector<Hit> hits = scene.intersect(rays);
    const std::vector<std::uint8_t> blocked = occluded(scene, rays);
    const Crossings all = scene.intersect_all(rays);
    std::vector<std::uint32_t> counts(rays.size());
    scene.count_crossings(rays, counts);
    std::size_t leaks = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const bool is_odd = counts[i] % 2 == 1 && all.offsets[i + 1] - all.offsets[i] == counts[i];
        leaks += hits[i] && blocked[i] != 0 && is_odd && identical(hits[i], all.hits[all.offsets[i]]) ? 0 : 1;
    }
    return leaks;
}

/// A vertex, a midpoint or another point of an edge.
Vec3 aim(Span<const Edge> edges, std::size_t number, Random& random) {
    const auto& [from, to] = edges[random.below(edges.size())];
    return from + (to - from) * (number % 4 < 2 ? 0 : number % 4 == 2 ? 0.5F : random.uniform());
}

/// Shoots from within `spread` of `inside`.
std::size_t count_aimed_leaks(const Posed& posed, std::size_t count, Vec3 inside, float spread,
                              const Transform& transform = {}) {
    const std::vector<Edge> edges = edges_of(posed);
    Random random(11);
    std::vector<Ray> rays(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 origin = transform.point(i % 5 == 0 ? inside : inside + random.in_cube(spread));
        const Vec3 direction = transform.point(aim(edges, i, random)) - origin;
        rays[i] = {origin, max_abs(direction) > 0 ? direction : Vec3{1, 0, 0}};
    }
    return count_leaks(posed.scene, rays);
}

/// Shoots right through a closed model that plays a clip in its fitted cage, and counts odd numbers of
/// crossings.
std::size_t count_odd_passages(const Device& device, const Asset& asset, std::size_t count) {
    constexpr float time = 0.4F;
    Posed posed{asset, Scene(device)};
    std::vector<Transform> places(asset.options().deform == Deform::cage ? 1 : 4000,
                                  Transform::place({0, 1000, 0}));
    places.front() = {};
    Copies copies = posed.scene.add(asset, places);
    copies.set_clip(0, time);
    std::vector<std::uint32_t> masks(places.size());
    masks.front() = 1;
    copies.set_masks(masks);
    posed.scene.commit();
    EXPECT_EQ(copies.form(), Form::cage);

    const Cage& cage = *asset.data().cage({.rig = true});
    HostPose pose;
    asset.data().mesh().clips().sample(std::array{Play{0, 1, time}}, pose);
    for (std::uint32_t i = 0; i < cage.rest_vertices.size(); ++i)
        posed.vertices.push_back(cage.binding.view().position(pose, i));
    const std::vector<Edge> edges = edges_of(posed, {.rig = true});
    Random random(5);
    std::vector<Ray> rays(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 origin = random.direction() * 4 * length(asset.rest_bounds().extent());
        rays[i] = {origin, aim(edges, i, random) - origin};
    }
    const Crossings all = posed.scene.intersect_all(rays);
    EXPECT_GT(all.hits.size(), count);
    std::size_t odd = 0;
    for (std::size_t i = 0; i < count; ++i) odd += (all.offsets[i + 1] - all.offsets[i]) % 2;
    return odd;
}

TEST_P(Watertight, RefinedAndSplitCagesLeakNoRay) {
    for (const Model& model :
         {builtin::skinned_creature(1), with_loose_triangles(puppet(3)), wobbling_sphere()})
        EXPECT_EQ(
            count_odd_passages(device(), bake(model, {.deform = Deform::cage, .tolerance = 0.003F}), 400'000),
            0)
            << model.name;
}

TEST_P(Watertight, PiecesInACageAndPiecesDeformedExactlyLeakNoRay) {
    EXPECT_EQ(count_odd_passages(device(), bake(puppet_with_props()), 300'000), 0);
}

TEST_P(Watertight, RaysCannotEscapeACageThatWasFittedToAFunction) {
    const Deformation deformation{[](std::size_t, Vec3 point) { return twist(point); }, 1};
    for (const Model& model : {sphere(20), cube()}) {
        Posed posed{bake(model, {.tolerance = 0.002F, .deformation = deformation}), Scene(device())};
        posed.vertices = bent(posed.asset.cage_vertices(), twist);
        posed.scene.add(posed.asset).set_cage_vertices(posed.vertices);
        posed.scene.commit();
        EXPECT_EQ(count_aimed_leaks(posed, 300'000, {0, 0, 0}, 0.2F), 0);
    }
}

// The next four tests together aim more than ten million rays on each device.

TEST_P(Watertight, RaysCannotEscapeABentSphereAtCageSeams) {
    EXPECT_EQ(
        count_aimed_leaks(pose_in_cage(device(), sphere(60), {9, 12, 9}, twist), 3'000'000, {0, 0, 0}, 0.3F),
        0);
    EXPECT_EQ(
        count_aimed_leaks(pose_in_cage(device(), sphere(3), {16, 16, 16}, twist), 1'000'000, {0, 0, 0}, 0.2F),
        0);
}

TEST_P(Watertight, RaysCannotEscapeACubeWhoseFacesLieInLatticePlanes) {
    for (const Bend& bend : {Bend(twist), Bend(std::identity())}) {
        EXPECT_EQ(
            count_aimed_leaks(pose_in_cage(device(), cube(), {24, 24, 24}, bend), 1'000'000, {0, 0, 0}, 0.3F),
            0);
        EXPECT_EQ(
            count_aimed_leaks(pose_in_cage(device(), cube(8), {4, 4, 4}, bend), 500'000, {0, 0, 0}, 0.3F), 0);
    }
}

TEST_P(Watertight, RaysCannotEscapeAtAnySizeOrPlace) {
    for (const Form form : all_forms) {
        for (const float size : {1e-4F, 1.0F, 1e4F}) {
            const Vec3 center = Vec3{30, -100, 7} * size;
            const Transform transform =
                Transform::place(Vec3{900, 50, -300} * size, {10, 75, 130}, {1, -3, 0.5F});
            const Posed posed = pose_as(
                form, device(), sphere(10), [&](Vec3 p) { return twist(p) * size + center; }, transform);
            EXPECT_EQ(count_aimed_leaks(posed, 350'000, center, 0.2F * size, transform), 0) << size;
        }
    }
}

TEST_P(Watertight, RaysCannotEscapeACrumpledOrPartlyFlatCage) {
    // The cage keeps clear of the centre, so that stays inside however the surface folds.
    Random random(5);
    const std::vector<Bend> bends{[&](Vec3 p) { return p + random.in_cube(0.2F); },
                                  [](Vec3 p) { return Vec3{p.x, std::clamp(p.y, -0.5F, 0.5F), p.z}; },
                                  [](Vec3 p) { return p.y > 0.6F ? Vec3{0, 1, 0} : p; },
                                  [](Vec3 p) { return Vec3{p.x, p.y * 1e-3F, p.z}; }};
    for (const Bend& bend : bends) {
        EXPECT_EQ(count_aimed_leaks(pose_in_cage(device(), sphere(8), {10, 10, 10}, bend), 250'000, {0, 0, 0},
                                    1e-4F),
                  0);
    }
}

TEST_P(Watertight, RaysCannotEscapeABentMengerSponge) {
    const auto assets = public_assets();
    if (!assets) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Model sponge = load(*assets / "closed-meshes" / "mengerSponge3.glb");
    const Box box = bake(sponge).rest_bounds();
    const Bend bend = [&](Vec3 p) { return twist((p - box.center()) / box.extent().x); };
    // The middle of the small solid cube at one corner.
    const Vec3 inside = bend(box.lower + box.extent() / 54);
    EXPECT_EQ(count_aimed_leaks(pose_in_cage(device(), sponge, {9, 9, 9}, bend), 500'000, inside, 0.003F), 0);
}

TEST_P(Watertight, AnIntegerGridHasNoHolesUnderAxisParallelRays) {
    for (const Form form : all_forms) {
        const Posed sheet = form == Form::cage ? pose_in_cage(device(), grid(8), {4, 8, 1}, std::identity())
                                               : pose_as(form, device(), grid(8));
        std::vector<Ray> rays;
        for (int y = 1; y < 32; ++y) {
            for (int x = 1; x < 32; ++x) rays.push_back({{0.25F * x, 0.25F * y, 3}, {0, 0, -1}});
        }
        EXPECT_EQ(count_leaks(sheet.scene, rays), 0);
        EXPECT_EQ(sheet.scene.intersect_all(rays).hits.size(), rays.size());
        for (const Hit& hit : sheet.scene.intersect(rays)) EXPECT_EQ(hit.t, 3);
    }
}

TEST_P(Watertight, RaysAlongACagesFacesAndEdgesCannotEscape) {
    std::vector<Ray> rays;
    const auto digits = [](int number, int base) {
        const auto digit = [&](int unit) {
            const int centered = number / unit % base - base / 2;
            return static_cast<float>(centered);
        };
        return Vec3{digit(1), digit(base), digit(base * base)};
    };
    for (int point = 0; point < 7 * 7 * 7; ++point) {
        for (int way = 0; way < 27; ++way) {
            if (max_abs(digits(way, 3)) > 0) rays.push_back({digits(point, 7) * 0.25F, digits(way, 3)});
        }
    }
    EXPECT_EQ(count_leaks(pose_in_cage(device(), cube(4), {4, 4, 4}, std::identity()).scene, rays), 0);
    EXPECT_EQ(count_leaks(pose_as(Form::rigid, device(), cube(8)).scene, rays), 0);
}

}  // namespace
}  // namespace tetray::test
