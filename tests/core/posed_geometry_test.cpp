// `Copies::posed_mesh` and `posed_cage`.
#include <algorithm>
#include <map>
#include <set>

#include "core/fixtures.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

/// Whether each edge is walked as often one way as the other.
bool is_closed(const Mesh& mesh) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
    for (const Triangle& triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
            balance[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    return !balance.empty() &&
           std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

double signed_volume(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        sum += dot(cross(mesh.positions[a], mesh.positions[b]), mesh.positions[c]) / 6;
    return sum;
}

void expect_same_hits(const Scene& scene, std::uint32_t instance, const Mesh& mesh) {
    Scene frozen(scene.device());
    frozen.add(bake({.mesh = mesh}));
    const Box bounds = frozen.commit().bounds;
    int hits = 0;
    for (const Ray& ray : rays_through(bounds, 300, 1)) {
        const Hit hit = scene.intersect(ray);
        if (hit && hit.instance != instance) continue;
        hits += hit ? 1 : 0;
        ASSERT_THAT(frozen.intersect(ray).t * length(ray.direction),
                    testing::FloatNear(hit.t * length(ray.direction), 1e-3F));
    }
    EXPECT_GT(hits, 100);
}

TETRAY_SUITE_ON_EACH_DEVICE(PosedGeometry);

TEST_P(PosedGeometry, IsClosedFacesOutwardAndGivesTheScenesHitsInEveryForm) {
    for (const Form form : all_forms) {
        for (const float mirror : {1.0F, -1.0F}) {
            const Posed posed = pose_as(form, device(), sphere(6), twist,
                                        Transform::place({3, 1, 2}, {10, 20, 30}, {mirror, 2, 1}));
            const Mesh mesh = posed.scene.copies().front().posed_mesh(0);
            EXPECT_TRUE(is_closed(mesh));
            EXPECT_GT(signed_volume(mesh), 1);
            expect_same_hits(posed.scene, 0, mesh);
        }
    }
}

TEST_P(PosedGeometry, FollowsEachCopyOfAFittedCageAtItsLevelOfDetail) {
    for (const Deform deform : {Deform::cage, Deform::exact}) {
        Scene scene(device());
        scene.add(bake(cube()), Transform::place({0, 50, 0}));
        Copies copies = scene.add(bake(sphere(24), {.deform = deform, .tolerance = 0.002F}),
                                  std::array{Transform::place({0, 0, -30}), Transform{}});
        copies.set_wind({.sway = 0.2F}, 1);
        scene.commit({Viewpoint{.eye = {0, 0, 1.5F}, .pixel_size = 0.005F}});
        ASSERT_GT(copies.levels()[0], copies.levels()[1]);
        for (const std::uint32_t copy : {0, 1}) {
            EXPECT_TRUE(is_closed(copies.posed_mesh(copy)));
            expect_same_hits(scene, 1 + copy, copies.posed_mesh(copy));
        }
    }
}

TEST_P(PosedGeometry, TheCageHasEachFaceOnceAtItsPosedVertices) {
    const Transform place = Transform::place({3, 1, 2});
    const Posed posed = pose_as(Form::cage, device(), sphere(6), twist, place);
    std::set<Triangle> faces;
    for (const auto& [a, b, c, d] : posed.asset.cage_tetrahedra())
        faces.insert({{a, b, c}, {a, b, d}, {a, c, d}, {b, c, d}});
    Mesh cage = posed.scene.copies().front().posed_cage(0);
    for (Triangle& face : cage.triangles) std::ranges::sort(face);
    std::ranges::sort(cage.triangles);
    EXPECT_TRUE(std::ranges::equal(cage.triangles, faces));
    EXPECT_EQ(cage.positions, bent(posed.vertices, [&](Vec3 point) { return place.point(point); }));
    EXPECT_TRUE(
        pose_as(Form::exact, device(), cube()).scene.copies().front().posed_cage(0).triangles.empty());
}

TEST_P(PosedGeometry, NeedsACommitAndACopyThatExists) {
    Scene scene(device());
    const Copies copies = scene.add(bake(cube()));
    EXPECT_THAT([&] { copies.posed_mesh(0); }, fails_with("not committed"));
    scene.commit();
    EXPECT_THAT([&] { copies.posed_cage(1); }, fails_with("copy 1 was asked for, but there are only 1"));
}

}  // namespace
}  // namespace tetray::test
