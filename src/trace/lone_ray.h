// One ray's whole search, for a thread that has no others to share work with.
#pragma once

#include <cstddef>
#include <functional>

#include "cage/static_walk.h"
#include "cage/tetrahedron.h"
#include "trace/search.h"

namespace tetray {

/// Ranks children by where a ray enters them.
TETRAY_HD ChildRanks entries_of(const NodePlanes<float>& planes, const SlabRay<float>& ray,
                                Interval<float> interval) {
    const auto row = [&](int axis, unsigned far) -> const auto& {
        return planes[axis][near_side(ray.inverse[axis]) ^ far];
    };
    const auto &near_x = row(0, 0), &near_y = row(1, 0), &near_z = row(2, 0);
    const auto &far_x = row(0, 1), &far_y = row(1, 1), &far_z = row(2, 1);
    ChildRanks ranks;
    TETRAY_LANE_LOOP
    for (int i = 0; i < node_width; ++i) {
        const Interval<float> clipped = clip_to_box<float>(ray, {near_x[i], near_y[i], near_z[i]},
                                                           {far_x[i], far_y[i], far_z[i]}, interval);
        ranks[i] = clipped.is_open() ? clipped.near : unranked;
    }
    return ranks;
}

/// Calls `report(crossing, piece, corners)` for each crossing of one copy from `tmin` to `tmax`, and for some
/// beyond. `report` may lower `tmax`.
template <class Report>
TETRAY_HD void cross_copy(const Instance& instance, const ObjectRay& ray, float tmin, const float& tmax,
                          const Report& report) {
    const GeometryView& geometry = *instance.geometry;
    const auto cross_tetrahedron = [&](const RaySpaceCorners<float>& corners, std::uint32_t root) {
        const LocalRay<float> local = make_local_ray(corners, {tmin, tmax});
        if (!local.interval.is_open()) return;
        const auto slabs = SlabRay<float>::make(local.origin, local.inverse, local.margin);
        const auto rank = [&](const NodePlanes<float>& planes) {
            return entries_of(planes, slabs, local.interval);
        };
        const float everything = infinity;
        walk_static_tree(geometry.cage, root, everything, rank, [&](std::uint32_t index) {
            const PieceLeaf& leaf = geometry.cage.leaves[index];
            std::array<Projected<float>, cluster_size> points;
            TETRAY_LANE_LOOP
            for (int i = 0; i < cluster_size; ++i) {
                const CornerValues<float> weights = corner_weights(leaf.vertex(i));
                points[i] = {blend(weights, corners.x), blend(weights, corners.y)};
            }
            for (std::uint32_t lane = 0; lane < cluster_size && leaf.corners[lane] != 0; ++lane) {
                const auto point = [&](int i) { return points[corner(leaf.corners[lane], i)]; };
                Crossing crossing;
                if (may_cross(point(0), point(1), point(2)) &&
                    cross_piece(leaf, lane, corners, ray.culled, crossing))
                    report(crossing, piece_id(index, lane), leaf.corners[lane]);
            }
        });
    };
    const auto rank = [&](const NodePlanes<float>& planes) {
        return entries_of(planes, ray.slabs, {tmin, tmax});
    };
    walk_tree(instance.links, ray.bounds, 0, tmax, rank, [&](std::uint32_t index) {
        const Cluster& cluster = geometry.clusters[index];
        std::array<Vec3, cluster_size> points;
        float radius = 0;
        for (int i = 0; i < cluster_size; ++i) {
            points[i] = ray.space.project_reordered(ray.space.reorder(ray.vertices[cluster.vertices[i]]));
            radius = max(radius, max(abs(points[i].x), abs(points[i].y)));
        }
        for (std::uint32_t lane = 0; lane < cluster.count; ++lane) {
            const auto point = [&](int i) { return points[corner(cluster.corners[lane], i)]; };
            const Vec3 a = point(0), b = point(1), c = point(2);
            Crossing crossing;
            if (geometry.is_cage) {
                const Vec3 d = point(3);
                const RaySpaceCorners<float> corners{
                    {a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
                if (!passes_by(corners.x, corners.y, least_clear_area(radius)))
                    cross_tetrahedron(corners, cluster.first + lane);
            } else if (may_cross<float>({a.x, a.y}, {b.x, b.y}, {c.x, c.y}) &&
                       cross_exactly(a, b, c, ray.culled, crossing)) {
                report(crossing, piece_id(index, lane), cluster.corners[lane]);
            }
        }
    });
}

/// Answers a query of one ray.
template <class Query>
TETRAY_HD void trace_alone(const SceneView& scene, const Query& query) {
    const Ray& source = query.rays[0];
    const ScaledRay<float> ray = scale_ray(source);
    const float tmin = ray.interval.near;
    Contact best = Contact::none(ray.interval.far);
    const float& tmax = best.crossing.t;
    SlabRay<float> slabs;
    const auto rank = [&](const NodePlanes<float>& planes) {
        return entries_of(planes, slabs, {tmin, tmax});
    };
    const auto enter = [&](std::uint32_t copy) {
        const Instance& instance = scene.instances[copy];
        ObjectRay own;
        if (!enter_instance<true>(scene, copy, instance, ray.origin, ray.direction, source, std::identity(),
                                  own))
            return;
        cross_copy(instance, own, tmin, tmax, [&](Crossing crossing, std::uint32_t piece, Corners corners) {
            const Contact contact{crossing, copy, piece};
            if (counts(scene, contact, corners, {tmin, tmax})) query.record(scene, 0, contact, best);
        });
    };
    if (ray.can_hit(slabs)) walk_tree(scene.links, scene.bounds, scene.root, tmax, rank, enter);
    query.finish(scene, 0, ray.scale, best);
}

}  // namespace tetray
