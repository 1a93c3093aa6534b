// Hits against brute force.
#include <algorithm>

#include "core/oracle.h"
#include "support/devices.h"
#include "support/files.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Accuracy);

testing::AssertionResult matches_brute_force(const Posed& posed, const Transform& transform = {}) {
    Oracle oracle;
    oracle.add(posed, transform);
    return oracle.agrees_with(posed.scene);
}

TEST_P(Accuracy, BentMeshesOfEveryFormMatchBruteForce) {
    const Transform transform = Transform::place({3, -1, 2}, {20, 50, -70}, {2, -0.5F, 1});
    for (const Form form : all_forms) {
        for (const Model& model : {soup(400, 1), sphere(12)}) {
            EXPECT_TRUE(matches_brute_force(pose_as(form, device(), model, twist, transform), transform));
        }
    }
}

TEST_P(Accuracy, ACubeInAFineCageMatchesBruteForce) {
    // Its faces lie in lattice planes, and its edges and diagonals run along those of the cage.
    EXPECT_TRUE(matches_brute_force(pose_in_cage(device(), cube(), {24, 24, 24}, twist)));
    EXPECT_TRUE(matches_brute_force(pose_in_cage(device(), cube(4), {4, 4, 4}, twist)));
}

TEST_P(Accuracy, ADeepTreeInOneCellMatchesBruteForce) {
    EXPECT_TRUE(matches_brute_force(pose_in_cage(device(), soup(6000, 5), {1, 1, 1}, twist)));
}

TEST_P(Accuracy, FlatMeshesSliversAndEmptyTrianglesMatchBruteForce) {
    Model awkward = soup(60, 2);
    std::vector<Vec3>& points = awkward.mesh.positions;
    for (std::size_t i = 0; i < 30; i += 3)
        points[i + 2] = (points[i] + points[i + 1]) * 0.5F + Vec3{0, 1e-7F * i, 0};
    points[31] = points[32] = points[30];
    awkward.mesh.triangles.push_back({40, 40, 41});
    awkward.mesh.triangles.push_back({50, 50, 50});
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), awkward, twist);
        Oracle oracle;
        oracle.add(posed);
        EXPECT_TRUE(oracle.agrees_with(posed.scene, rays_through(oracle.bounds(), 3000, 1)));
        EXPECT_TRUE(matches_brute_force(pose_as(form, device(), grid(3), twist)));
    }
}

TEST_P(Accuracy, FlatMirroredAndCrumpledCagesMatchBruteForce) {
    Random random(3);
    const std::vector<Bend> bends{
        [](Vec3 p) { return Vec3{p.x, 0.25F, p.z}; }, [](Vec3 p) { return Vec3{p.x, p.x + p.z, p.z}; },
        [](Vec3 p) { return twist({-p.x, p.y, p.z}); }, [&](Vec3 p) { return p + random.in_cube(0.6F); }};
    for (const Bend& bend : bends)
        EXPECT_TRUE(matches_brute_force(pose_in_cage(device(), sphere(6), {4, 4, 4}, bend)));
}

TEST_P(Accuracy, ACageSquashedToALineOrAPointIsNeverHit) {
    const std::vector<Bend> bends{[](Vec3 p) { return Vec3{p.x, 0, 0}; }, [](Vec3) { return Vec3{0, 0, 0}; }};
    std::vector<Ray> rays = rays_through({{-1, -0.01F, -0.01F}, {1, 0.01F, 0.01F}}, 500, 1);
    rays.push_back({{-2, 0, 0}, {1, 0, 0}});
    rays.push_back({{0, 0, -2}, {0, 0, 1}});
    for (const Bend& bend : bends) {
        for (const Hit& hit : pose_in_cage(device(), sphere(6), {4, 4, 4}, bend).scene.intersect(rays))
            EXPECT_FALSE(hit);
    }
}

TEST_P(Accuracy, OverlappingCopiesOfEveryFormMatchBruteForce) {
    Random random(4);
    const Asset asset = bake(soup(40, 3), {.cage_resolution = std::array{3, 3, 3}});
    const Mesh& mesh = asset.model().mesh;
    Scene scene(device());
    Oracle oracle;
    for (const Form form : all_forms) {
        std::vector<Transform> transforms(25);
        std::vector<Vec3> all_vertices;
        for (Transform& transform : transforms) {
            transform = Transform::place(random.in_cube(3), random.in_cube(180));
            const Vec3 shift = random.in_cube(1);
            const std::vector<Vec3> vertices =
                bent(form == Form::cage ? asset.cage_vertices() : mesh.positions,
                     [&](Vec3 p) { return form == Form::rigid ? p : twist(p + shift); });
            all_vertices.insert(all_vertices.end(), vertices.begin(), vertices.end());
            if (form == Form::cage) oracle.add_cage(asset, vertices, transform);
            if (form != Form::cage) oracle.add_mesh(mesh.triangles, vertices, transform);
        }
        Copies copies = scene.add(asset, transforms);
        if (form == Form::cage) copies.set_cage_vertices(all_vertices);
        if (form == Form::exact) copies.set_vertices(all_vertices);
        EXPECT_EQ(copies.form(), form);
    }
    scene.commit();
    EXPECT_TRUE(oracle.agrees_with(scene, 2000));
}

TEST_P(Accuracy, AHitNamesItsSourceTriangleAndWeights) {
    const Model model = soup(300, 6);
    const Posed posed = pose_as(Form::cage, device(), model);
    const std::vector<Ray> rays = rays_through(posed.asset.rest_bounds(), 3000, 2);
    const std::vector<Hit> hits = posed.scene.intersect(rays);
    EXPECT_GT(std::ranges::count(hits, 0U, &Hit::instance), 500);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (!hits[i]) continue;
        const auto at = [&](int k) {
            return model.mesh.positions[model.mesh.triangles[hits[i].triangle][k]];
        };
        const Vec3 named = at(0) + (at(1) - at(0)) * hits[i].u + (at(2) - at(0)) * hits[i].v;
        EXPECT_LT(length(named - (rays[i].origin + rays[i].direction * hits[i].t)), 5e-5F);
    }
}

TEST_P(Accuracy, PublicModelsInBentCagesMatchBruteForce) {
    const auto assets = public_assets();
    if (!assets) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*assets)) {
        if (entry.path().extension() != ".glb" && entry.path().extension() != ".gltf") continue;
        const Asset source = bake(load(entry.path()));
        const Box box = source.rest_bounds();
        const float radius = max_abs(box.extent()) / 2;
        const Model bare{.mesh = {{source.rest_positions().begin(), source.rest_positions().end()},
                                  source.model().mesh.triangles}};
        const Bend bend = [&](Vec3 p) { return twist((p - box.center()) / radius) * radius; };
        EXPECT_TRUE(matches_brute_force(pose_in_cage(device(), bare, {7, 8, 6}, bend))) << entry.path();
        ++files;
    }
    EXPECT_GE(files, 40);
}

}  // namespace
}  // namespace tetray::test
