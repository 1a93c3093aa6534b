// The CPU's traversal. It is compiled once for each instruction set: see kernels.cpp.
//
// One ray at a time spends most of its cycles on mispredicted branches and on waiting for memory. So many
// rays are in flight, each listed under the step that it needs next, and each step is a short loop over its
// list that hardly branches and whose iterations overlap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/cpu/cage_search.h"
#include "device/cpu/walk.h"

namespace tetray::HWY_NAMESPACE {

template <class Query>
class Tracer {
public:
    /// Traces the query's rays from `begin` up to `end`.
    void run(const SceneView& scene, const Query& query, std::size_t begin, std::size_t end) {
        scene_ = scene;
        query_ = query;
        next_ray_ = begin;
        end_ = end;
        for (std::uint32_t i = 0; i < walk_count && next_ray_ < end_; ++i) start(walks_[i]);
        while (!lists_.is_empty()) {
            run_step(Step::node, [this](Walk& walk) {
                tally(query_, walk.ray, &RayCost::nodes);
                walk.visit_node<Query::wants_nearest_first>();
            });
            run_step(Step::instance, [this](Walk& walk) { walk.enter(scene_); });
            run_step(Step::triangles, [this](Walk& walk) { test_triangles(walk); });
            search_groups();
            for (Walk* walk : lists_.take(Step::finish)) {
                query_.finish(scene_, walk->ray, walk->scale, walk->best);
                start(*walk);
            }
        }
    }

private:
    /// Gives a walk the next ray that needs one, if any is left.
    TETRAY_HD void start(Walk& walk) {
        while (next_ray_ < end_) {
            const std::size_t ray = next_ray_++;
            if (walk.start(scene_, query_.rays[ray], ray)) return lists_.advance(walk);
            query_.finish(scene_, ray, 1, walk.best);
        }
    }

    template <class Function>
    TETRAY_HD void run_step(Step step, const Function& function) {
        const Span<Walk*> walks = lists_.take(step);
        for (Walk* walk : walks) function(*walk);
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    TETRAY_HD void record(Walk& walk, const Crossing& crossing, std::uint32_t piece, Corners corners) {
        const Contact contact{crossing, walk.instance, piece};
        if (!counts(scene_, contact, corners, walk.wanted())) return;
        query_.record(scene_, walk.ray, contact, walk.best);
        walk.forget_beyond_best<Query::wants_nearest_first>();
    }

    TETRAY_HD void test_triangles(Walk& walk) {
        const Cluster& cluster = walk.cluster();
        tally(query_, walk.ray, &RayCost::triangles, cluster.count);
        const Vector3<Float8> points = walk.project(cluster);
        for (unsigned lanes = candidates({points.x, points.y}, cluster.corners); lanes != 0;
             lanes &= lanes - 1) {
            const unsigned lane = __builtin_ctz(lanes);
            const auto point = [&](int index) {
                const unsigned vertex = corner(cluster.corners[lane], index);
                return Vec3{points.x[vertex], points.y[vertex], points.z[vertex]};
            };
            Crossing crossing;
            if (cross_exactly(point(0), point(1), point(2), crossing)) {
                record(walk, crossing, piece_id(index_of(walk.current), lane), cluster.corners[lane]);
            }
        }
    }

    TETRAY_HD void search_groups() {
        const Span<Walk*> walks = lists_.take(Step::group);
        if (walks.empty()) return;
        cage_search_.run(query_, walks,
                         [this](Walk& walk, const Crossing& crossing, std::uint32_t piece, Corners corners) {
                             record(walk, crossing, piece, corners);
                         });
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    SceneView scene_;
    Query query_;
    std::size_t next_ray_, end_;
    WalkLists lists_;
    std::array<Walk, walk_count> walks_;
    CageSearch<Query> cage_search_;
};

}  // namespace tetray::HWY_NAMESPACE
