// Asks a row of three trees about rays and points, in batches and from a loop of its own.
#include <tetray/scene.h>

#include <cstdio>

#include "spruce.h"

using tetray::Transform;

int main() try {
    tetray::Scene scene(tetray::Device({.kind = tetray::DeviceKind::cpu}));  // Filters run on the CPU only.
    const std::vector places{Transform::place({0, 0, 0}), Transform::place({5, 0, 0}),
                             Transform::place({10, 0, 0})};
    scene.add(tetray::bake(spruce()), places);
    scene.commit();

    // A ray through all three trunks.
    const std::vector<tetray::Ray> rays{{.origin = {-5, 0.5F, 0}, .direction = {1, 0, 0}}};
    std::vector<tetray::Hit> hits = scene.intersect(rays);
    std::printf("first hit: tree %u at %.2f\n", hits[0].instance, hits[0].t);
    std::printf("crossings: %zu\n", scene.intersect_all(rays).hits.size());

    scene.intersect(rays, hits,
                    [](std::size_t /*ray*/, const tetray::Hit& hit) { return hit.instance != 0; });
    std::printf("without tree 0: tree %u at %.2f\n", hits[0].instance, hits[0].t);

    const std::vector<tetray::Vec3> points{{10, 11, 0}};
    std::vector<tetray::ClosestPoint> closest(points.size());
    scene.closest_points(points, closest);
    std::printf("closest point: tree %u at %.2f\n", closest[0].hit.instance, closest[0].hit.t);

    // A traversable answers on the calling thread, for as long as its snapshot lives.
    const tetray::Snapshot snapshot = scene.snapshot();
    const tetray::Traversable view = snapshot.traversable();
    float in_wood = 0;
    for (tetray::Ray ray = rays[0]; const tetray::Hit hit = view.intersect(ray);) {
        const tetray::SurfacePoint point = view.surface(hit);
        if (dot(point.normal, ray.direction) > 0) in_wood += hit.t;  // The ray is on its way out.
        ray = point.spawn(ray.direction);
    }
    std::printf("path through wood: %.2f\n", in_wood);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
