// The point of the posed surfaces that is nearest to a probe. All is measured in the world, from the probe,
// so stretched copies and flat tetrahedra need no care.
#pragma once

#include "cage/static_walk.h"
#include "cage/tetrahedron.h"
#include "geometry/distance.h"
#include "geometry/leaf_points.h"
#include "trace/search.h"

namespace tetray {

class ClosestPointSearch {
public:
    TETRAY_HD ClosestPointSearch(const SceneView& scene, const Probe& probe)
        : scene_(scene), probe_(probe), best_(Contact::none(probe.radius * probe.radius)) {}

    TETRAY_HD ClosestPoint run() {
        const Vec3 position = probe_.position;
        if (!(probe_.radius >= 0) || !is_in_range(position)) return {};
        const auto rank = [&](const NodePlanes<float>& planes) {
            return rank_children(planes, [&](Vec3 lower, Vec3 upper) {
                const Vec3 gap = max(max(lower - position, position - upper), Vec3{0, 0, 0});
                return dot(gap, gap) * (1 - 2 * box_slack);
            });
        };
        walk_tree<Order::lowest_first>(scene_.links, scene_.bounds, scene_.root, best_.crossing.t, rank,
                                       [&](std::uint32_t copy) { search_copy(copy); });
        if (best_.instance == no_id) return {};
        best_.crossing.t = sqrtf(best_.crossing.t);
        return {best_.to_hit(scene_, probe_.time, 1), position + offset_};
    }

private:
    template <class Frame>
    static TETRAY_HD ChildRanks distances_to(const NodePlanes<float>& planes, const Frame& frame) {
        return rank_children(planes,
                             [&](Vec3 lower, Vec3 upper) { return frame.least_square_to(lower, upper); });
    }

    TETRAY_HD void search_copy(std::uint32_t copy) {
        const Instance& instance = scene_.instances[copy];
        if ((instance.mask & probe_.mask) == 0) return;
        const GeometryView& geometry = *instance.geometry;
        const float phase = phase_of(probe_.time, scene_.inverse_duration);
        const PosedVertices vertices = instance.vertices_at(phase);
        const Transform to_world = scene_.to_object_at(copy, phase).forward();
        const Vec3 origin = to_world.translation() - probe_.position;
        // Boxes are padded for the rounding of the copy's own coordinates.
        const LocalFrame frame(origin, to_world.vector({1, 0, 0}), to_world.vector({0, 1, 0}),
                               to_world.vector({0, 0, 1}), max_abs(origin));
        const bool is_orthogonal = frame.is_orthogonal();
        const LocalFrame::Orthogonal orthogonal = frame.as_orthogonal();
        const auto rank = [&](const NodePlanes<float>& planes) {
            return is_orthogonal ? distances_to(planes, orthogonal) : distances_to(planes, frame);
        };
        const auto search_leaf = [&](std::uint32_t index) {
            const Cluster& cluster = geometry.clusters[index];
            const auto posed = vertices.of(cluster);
            const LeafPoints points(cluster.corners, [&](int i) { return frame.point(posed[i]); });
            if (!geometry.is_cage) return test_leaf(points, copy, index);
            for (std::uint32_t lane = 0; lane < cluster.count; ++lane) {
                const auto point = [&](int i) { return points.at(lane, i); };
                search_tetrahedron(geometry.cage, cluster.first + lane,
                                   {point(0), point(1), point(2), point(3)}, copy);
            }
        };
        walk_tree<Order::lowest_first>(instance.links, instance.bounds_around(vertices), 0, best_.crossing.t,
                                       rank, search_leaf);
    }

    TETRAY_HD void search_tetrahedron(const CageView& cage, std::uint32_t root,
                                      const CornerValues<Vec3>& corners, std::uint32_t copy) {
        const Vector3<Vec3> edges = differences(corners);
        const float size =
            max(max(max_abs(corners[0]), max_abs(corners[1])), max(max_abs(corners[2]), max_abs(corners[3])));
        const LocalFrame frame((corners[0] + corners[3]) * static_node_center, edges.x, edges.y, edges.z,
                               size);
        const auto rank = [&](const NodePlanes<float>& planes) { return distances_to(planes, frame); };
        walk_static_tree<Order::lowest_first>(cage, root, best_.crossing.t, rank, [&](std::uint32_t index) {
            const PieceLeaf& leaf = cage.leaves[index];
            const Vec3 center{static_node_center, static_node_center, static_node_center};
            const LeafSteps steps(leaf);
            const LeafPoints points(
                leaf.corners, [&](int i) { return frame.point(steps[i] * (1.0F / lattice_steps) - center); });
            test_leaf(points, copy, index);
        });
    }

    TETRAY_HD void test_leaf(const LeafPoints& points, std::uint32_t copy, std::uint32_t leaf) {
        std::array<float, cluster_size> squares, us, vs;
        TETRAY_LANE_LOOP
        for (int lane = 0; lane < cluster_size; ++lane) {
            const TrianglePoint nearest =
                nearest_on_triangle(points.at(lane, 0), points.at(lane, 1), points.at(lane, 2));
            squares[lane] = points.is_used(lane) ? nearest.square : infinity;
            us[lane] = nearest.u;
            vs[lane] = nearest.v;
        }
        float least = best_.crossing.t;
        for (const float square : squares) least = min(least, square);
        for (unsigned lanes = lanes_where([&](int lane) { return squares[lane] == least; }); lanes != 0;
             lanes &= lanes - 1) {
            const int lane = lowest_bit(lanes);
            const Contact contact{{least, us[lane], vs[lane]}, copy, piece_id(leaf, lane)};
            if (!comes_before(scene_, contact, best_)) continue;
            best_ = contact;
            offset_ =
                interpolate(points.at(lane, 0), points.at(lane, 1), points.at(lane, 2), us[lane], vs[lane]);
        }
    }

    const SceneView& scene_;
    Probe probe_;
    Contact best_;  ///< Its t is the square of the distance.
    Vec3 offset_{0, 0, 0};
};

}  // namespace tetray
