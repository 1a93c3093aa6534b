// One ray's whole search, for a thread that has no others to share work with.
#pragma once

#include <cstddef>
#include <functional>

#include "cage/static_walk.h"
#include "cage/tetrahedron.h"
#include "geometry/leaf_points.h"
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

/// Calls `confirm(lane)` for each triangle of a leaf in ray space that the ray may cross.
template <class Confirm>
TETRAY_HD void for_each_candidate(const LeafPoints& points, const Confirm& confirm) {
    unsigned lanes = lanes_where([&](int lane) {
        const auto seen = [&](int i) { return Projected<float>{points.at(lane, i).x, points.at(lane, i).y}; };
        const bool is_used = points.is_used(lane), is_near = may_cross(seen(0), seen(1), seen(2));
        return is_used && is_near;
    });
    for (; lanes != 0; lanes &= lanes - 1) confirm(lowest_bit(lanes));
}

/// See `cross_copy`.
template <class Report>
TETRAY_HD void cross_tetrahedron(const CageView& cage, std::uint32_t root,
                                 const RaySpaceCorners<float>& corners, Interval<float> wanted, int culled,
                                 const Report& report) {
    const LocalRay<float> local = make_local_ray(corners, wanted);
    if (!local.interval.is_open()) return;
    const auto slabs = SlabRay<float>::make(local.origin, local.inverse, local.margin);
    const auto rank = [&](const NodePlanes<float>& planes) {
        return entries_of(planes, slabs, local.interval);
    };
    const float everything = infinity;
    walk_static_tree<Order::any>(cage, root, everything, rank, [&](std::uint32_t index) {
        const PieceLeaf& leaf = cage.leaves[index];
        const LeafSteps steps(leaf);
        const LeafPoints points(leaf.corners, [&](int i) {
            const CornerValues<float> weights = corner_weights(steps[i]);
            return Vec3{blend(weights, corners.x), blend(weights, corners.y), 0};
        });
        for_each_candidate(points, [&](int lane) {
            if (Crossing crossing; cross_piece(leaf, lane, corners, culled, crossing))
                report(crossing, piece_id(index, lane), leaf.corners[lane]);
        });
    });
}

/// Calls `report(crossing, piece, corners)` for each crossing of one copy from `tmin` to `tmax`, and for some
/// beyond. `report` may lower `tmax`.
template <Order InOrder, class Report>
TETRAY_HD void cross_copy(const Instance& instance, const ObjectRay& ray, float tmin, const float& tmax,
                          const Report& report) {
    const GeometryView& geometry = *instance.geometry;
    const auto rank = [&](const NodePlanes<float>& planes) {
        return entries_of(planes, ray.slabs, {tmin, tmax});
    };
    walk_tree<InOrder>(instance.links, ray.bounds, 0, tmax, rank, [&](std::uint32_t index) {
        const Cluster& cluster = geometry.clusters[index];
        const auto posed = ray.vertices.of(cluster);
        const LeafPoints points(cluster.corners, [&](int i) {
            return ray.space.project_reordered<float>(
                {posed[i][ray.space.axis(0)], posed[i][ray.space.axis(1)], posed[i][ray.space.axis(2)]});
        });
        if (!geometry.is_cage) {
            return for_each_candidate(points, [&](int lane) {
                if (Crossing crossing; cross_exactly(points.at(lane, 0), points.at(lane, 1),
                                                     points.at(lane, 2), ray.culled, crossing))
                    report(crossing, piece_id(index, lane), cluster.corners[lane]);
            });
        }
        for (std::uint32_t lane = 0; lane < cluster.count; ++lane) {
            const Vec3 a = points.at(lane, 0), b = points.at(lane, 1), c = points.at(lane, 2),
                       d = points.at(lane, 3);
            const RaySpaceCorners<float> corners{
                {a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
            if (!passes_by(corners.x, corners.y,
                           least_clear_area(radius_of(range_of(corners.x), range_of(corners.y)))))
                cross_tetrahedron(geometry.cage, cluster.first + lane, corners, {tmin, tmax}, ray.culled,
                                  report);
        }
    });
}

/// Answers a query of one ray.
template <class Query>
TETRAY_HD void trace_alone(const SceneView& scene, const Query& query) {
    constexpr Order order = Query::wants_nearest_first ? Order::lowest_first : Order::any;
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
        cross_copy<order>(instance, own, tmin, tmax,
                          [&](Crossing crossing, std::uint32_t piece, Corners corners) {
                              const Contact contact{crossing, copy, piece};
                              if (counts(scene, contact, corners, {tmin, tmax}))
                                  query.record(scene, 0, contact, best);
                          });
    };
    if (ray.can_hit(slabs)) walk_tree<order>(scene.links, scene.bounds, scene.root, tmax, rank, enter);
    query.finish(scene, 0, ray.scale, best);
}

}  // namespace tetray
