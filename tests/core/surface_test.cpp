// The surface at a hit, and rays that leave it.
#include <algorithm>

#include "core/fixtures.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Surface);

struct Seen {
    Ray ray;
    Hit hit;
    SurfacePoint point;

    Vec3 facing_normal() const { return dot(point.normal, ray.direction) < 0 ? point.normal : -point.normal; }
};

std::vector<Seen> look(const Scene& scene, const std::vector<Ray>& rays) {
    const std::vector<Hit> hits = scene.intersect(rays);
    std::vector<SurfacePoint> points(hits.size());
    scene.surfaces(hits, points);
    std::vector<Seen> seen;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        EXPECT_EQ(points[i].copies != no_id, static_cast<bool>(hits[i]));
        if (hits[i]) seen.push_back({rays[i], hits[i], points[i]});
    }
    EXPECT_GT(seen.size(), rays.size() / 10);
    return seen;
}

std::vector<Ray> rays_toward(Vec3 center, float radius, std::size_t count) {
    Random random(1);
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        ray.origin = center + random.direction() * (4 * radius);
        ray.direction = center + random.in_cube(0.7F * radius) - ray.origin;
    }
    return rays;
}

TEST_P(Surface, RaysLeavingAConvexSurfaceOfAnySizeNeverHitIt) {
    Random random(2);
    for (const Form form : all_forms) {
        for (const float size : {1e-4F, 1.0F, 1e4F}) {
            for (const Model& model : {cube(7), sphere(40)}) {
                const Vec3 center = Vec3{20, 3, -9} * size;
                const Transform tilt = Transform::place({0, 0, 0}, {25, 40, 15}, {size, size, size});
                const Posed posed =
                    pose_as(form, device(), bent(model, [&](Vec3 p) { return tilt.point(p); }),
                            std::identity(), Transform::place(center, {70, 10, 0}));
                std::vector<Ray> leaving;
                for (const Seen& seen : look(posed.scene, rays_toward(center, size, 20'000))) {
                    // Half of them graze the surface, at about a degree.
                    const Vec3 along = normalize(cross(seen.point.normal, random.direction()));
                    leaving.push_back(seen.point.spawn(along + seen.facing_normal() *
                                                                   (leaving.size() % 2 == 0 ? 0.02F : 1)));
                }
                EXPECT_EQ(std::ranges::count(occluded(posed.scene, leaving), 1), 0) << size;
            }
        }
    }
}

TEST_P(Surface, ARayLeavingOneSheetMeetsTheNextATenThousandthAway) {
    for (const Form form : all_forms) {
        for (const float size : {1e-4F, 1e4F}) {
            Model sheets = grid(1);
            for (std::uint32_t i = 0; i < 4; ++i)
                sheets.mesh.positions.push_back(sheets.mesh.positions[i] + Vec3{0, 0, 1e-4F});
            sheets.mesh.triangles.insert(sheets.mesh.triangles.end(), {{4, 5, 7}, {4, 7, 6}});
            const Transform tilt = Transform::place({0, 0, 0}, {25, 40, 15}, {size, size, size});
            const Posed posed = pose_as(form, device(), bent(sheets, [&](Vec3 p) { return tilt.point(p); }));
            Random random(3);
            std::vector<Ray> rays(2000);
            for (Ray& ray : rays)
                ray = {tilt.point({random.uniform(0.01F, 0.99F), random.uniform(0.01F, 0.99F), -1}),
                       tilt.vector({0, 0, 1})};
            for (const Seen& seen : look(posed.scene, rays)) {
                ASSERT_LT(seen.hit.triangle, 2);
                const Hit next = posed.scene.intersect(seen.point.spawn(seen.ray.direction));
                ASSERT_TRUE(next && next.triangle >= 2);
            }
        }
    }
}

TEST_P(Surface, APositionOnAVastTriangleIsWhereTheRayMetIt) {
    const Posed ground = pose_as(Form::rigid, device(), grid(1),
                                 [](Vec3 p) { return Vec3{p.x - 0.5F, 0, p.y - 0.5F} * 1000; });
    const auto position_under = [&](Vec3 origin) {
        return ground.scene.surface(ground.scene.intersect(Ray{origin, {0, -1, 0}})).position;
    };
    EXPECT_LT(length(position_under({3, 5, 7}) - Vec3{3, 0, 7}), 2e-4F);
    EXPECT_TRUE(std::isnan(position_under({3, -5, 7}).x));
}

TEST_P(Surface, NormalsFollowAnAffinePoseAndAMirroringTransform) {
    const Transform squash = Transform::place({1, 0, 0}, {0, 30, 0}, {1, 0.6F, 1.2F});
    const Transform mirror = Transform::place({0, 2, 0}, {0, 0, 0}, {-1, 1, 1});
    const Transform turn_back = Transform::place({0, 0, 0}, {0, -30, 0});
    const Posed posed =
        pose_in_cage(device(), sphere(12), {5, 5, 5}, [&](Vec3 p) { return squash.point(p); }, mirror);
    for (const Seen& seen : look(posed.scene, rays_toward({-1, 2, 0}, 1, 2000))) {
        const Vec3 position = seen.ray.origin + seen.ray.direction * seen.hit.t;
        EXPECT_LT(length(seen.point.position - position), 1e-4F);
        // The gradient of the ellipsoid's equation.
        const Vec3 on_sphere =
            turn_back.vector(mirror.vector(position - Vec3{-1, 2, 0})) * Vec3{1, 1 / 0.6F, 1 / 1.2F};
        const Vec3 expected =
            normalize(mirror.vector(squash.vector(on_sphere * Vec3{1, 1 / 0.36F, 1 / 1.44F})));
        EXPECT_LT(length(seen.point.shading_normal - expected), 1e-3F);
        EXPECT_GT(dot(seen.point.normal, expected), 0.95F);
    }
}

TEST_P(Surface, ShadingNormalsInWindAreSmoothAndAlikeInCagesAndExactMeshes) {
    std::vector<Ray> line(4000);
    for (std::size_t i = 0; i < line.size(); ++i)
        line[i] = {{0.2F, -0.7F + 1.3F * i / line.size(), 5}, {0, 0, -1}};
    std::vector<std::vector<Seen>> forms;
    for (const Deform deform : {Deform::exact, Deform::cage}) {
        Scene scene(device());
        scene.add(bake(sphere(40), {.deform = deform}))
            .set_wind({.sway = 0.2F, .direction = {0, 0, 1}, .gustiness = 0}, 0.4);
        scene.commit();
        forms.push_back(look(scene, line));
        ASSERT_EQ(forms.back().size(), line.size());
    }
    for (std::size_t i = 1; i < line.size(); ++i) {
        const SurfacePoint& exact = forms[0][i].point;
        const SurfacePoint& caged = forms[1][i].point;
        EXPECT_LT(length(exact.shading_normal - exact.normal), 0.05F);
        EXPECT_LT(length(caged.shading_normal - exact.shading_normal), 0.05F);
        EXPECT_LT(length(caged.shading_normal - forms[1][i - 1].point.shading_normal), 2e-3F);
    }
}

TEST_P(Surface, AttributesComeFromTheSourceTriangle) {
    Model model = grid(2);
    model.materials.resize(8);
    model.mesh.materials = {0, 1, 2, 3, 4, 5, 6, 7};
    for (const Vec3 p : model.mesh.positions) {
        model.mesh.uvs.push_back({p.y, -p.x});
        model.mesh.colors.push_back({p.x / 2, 0, 0, 1});
    }
    for (const Form form : all_forms) {
        const Posed posed = pose_as(form, device(), model);
        for (const auto& [ray, hit, point] : look(posed.scene, rays_toward({1, 1, 0}, 1, 500))) {
            EXPECT_NEAR(point.uv.x, point.position.y, 1e-4F);
            EXPECT_NEAR(point.uv.y, -point.position.x, 1e-4F);
            EXPECT_NEAR(point.color.x, point.position.x / 2, 1e-4F);
            EXPECT_EQ(point.material, hit.triangle);
            EXPECT_EQ(point.shading_normal, (Vec3{0, 0, 1}));
        }
    }
}

}  // namespace
}  // namespace tetray::test
