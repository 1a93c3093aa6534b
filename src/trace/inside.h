// Whether a point lies inside a copy, by the parity of crossings.
#pragma once

#include "trace/lone_ray.h"

namespace tetray {

/// The line runs along the axis on which the copy is thinnest. That is the shortest, and crosses a terrain
/// once.
TETRAY_HD bool is_inside_copy(const SceneView& scene, std::uint32_t copy, Vec3 position, float phase) {
    const Instance& instance = scene.instances[copy];
    const Vec3 point = scene.to_object_at(copy, phase).point(position);
    ObjectRay ray;
    ray.vertices = instance.vertices_at(phase);
    ray.bounds = instance.bounds_around(ray.vertices);
    ray.culled = 0;
    const Box box = ray.bounds->whole();
    if (!holds(box.lower, box.upper, point)) return false;
    const Vec3 extent = box.extent();
    const int axis = extent.y <= min(extent.x, extent.z) ? 1 : extent.x < extent.z ? 0 : 2;
    // A point outside is likelier to meet nothing on its nearer side.
    float way = point[axis] < box.center()[axis] ? -1 : 1;
    for (int side = 0; side < 2; ++side, way = -way) {
        const Vec3 direction{axis == 0 ? way : 0, axis == 1 ? way : 0, axis == 2 ? way : 0};
        if (!make_slab_ray(point, direction, ray.slabs)) return false;
        ray.space = {point, direction, axis};
        bool is_odd = false;
        const float tmax = infinity;
        cross_copy<Order::any>(instance, ray, 0, tmax,
                               [&](Crossing crossing, std::uint32_t /*piece*/, Corners /*corners*/) {
                                   is_odd = is_odd != (crossing.t > 0);
                               });
        if (!is_odd) return false;
    }
    return true;
}

TETRAY_HD bool is_inside(const SceneView& scene, const Probe& probe) {
    const float phase = phase_of(probe.time, scene.inverse_duration);
    const auto rank = [&](const NodePlanes<float>& planes) {
        return rank_children(planes, [&](Vec3 lower, Vec3 upper) {
            return holds(lower, upper, probe.position) ? 0 : unranked;
        });
    };
    float limit = 0;  // Once it is negative, the walk ends.
    walk_tree<Order::any>(scene.links, scene.bounds, scene.root, limit, rank, [&](std::uint32_t copy) {
        if ((scene.instances[copy].mask & probe.mask) != 0 &&
            is_inside_copy(scene, copy, probe.position, phase))
            limit = -1;
    });
    return limit < 0;
}

}  // namespace tetray
