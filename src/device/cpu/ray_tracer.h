// Traces rays that have little in common.
//
// One ray at a time spends most of its cycles on mispredicted branches and on waiting for memory. So many
// rays are in flight, each listed under the step that it needs next, and each step is a short loop over its
// list that hardly branches and whose iterations overlap. They overlap best when a loop is short, so a step
// is often several loops.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/cpu/cage_search.h"
#include "device/cpu/walk.h"

namespace tetray::HWY_NAMESPACE {

using Walks = std::array<Walk, walk_count>;

template <class Query>
class RayTracer {
public:
    TETRAY_HD RayTracer(const SceneView& scene, const Query& query, Walks& walks, CageSearch& cage_search)
        : scene_(scene), query_(query), walks_(walks), cage_search_(cage_search) {}

    /// Traces the query's rays of these indices.
    TETRAY_HD void run(Span<const std::uint32_t> indices) {
        indices_ = indices;
        for (std::uint32_t i = 0; i < walk_count && i < indices.size(); ++i) start(walks_[i]);
        while (!lists_.is_empty()) {
            visit_nodes();
            enter_copies();
            test_triangles();
            search_groups();
            for (Walk* walk : lists_.take(Step::finish)) {
                query_.finish(scene_, walk->ray, walk->scale, walk->best);
                if (started_ < indices_.size()) start(*walk);
            }
        }
    }

    TETRAY_HD const Query& query() const { return query_; }
    TETRAY_HD std::size_t ray(std::uint32_t slot) const { return walks_[slot].ray; }
    TETRAY_HD const CageView& cage(std::uint32_t slot) const { return walks_[slot].geometry->cage; }

    TETRAY_HD int culled(std::uint32_t slot) const { return walks_[slot].culled; }

    TETRAY_HD void record(std::uint32_t slot, const Crossing& crossing, std::uint32_t piece,
                          Corners corners) {
        Walk& walk = walks_[slot];
        const Contact contact{crossing, walk.instance, piece};
        if (!counts(scene_, contact, corners, walk.wanted())) return;
        query_.record(scene_, walk.ray, contact, walk.best);
        walk.forget_beyond_best<Query::wants_nearest_first>();
    }

private:
    TETRAY_HD void start(Walk& walk) {
        const unsigned lane = started_ % wide_count;
        if (lane == 0) {
            const Span<const std::uint32_t> left = indices_.subspan(started_);
            upcoming_.load(
                [&](std::size_t i) -> const Ray& { return query_.rays[left[i < left.size() ? i : 0]]; });
        }
        walk.start(scene_, upcoming_, lane, indices_[started_++]);
        lists_.advance(walk);
    }

    TETRAY_HD void visit_nodes() {
        const Span<Walk*> walks = lists_.take(Step::node);
        for (Walk* walk : walks) {
            tally(query_, walk->ray, &RayCost::nodes);
            walk->visit_node<Query::wants_nearest_first>();
        }
        if constexpr (Query::wants_nearest_first) {
            for (Walk* walk : walks) walk->sort_children();
        }
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    TETRAY_HD void enter_copies() {
        const Span<Walk*> walks = lists_.take(Step::instance);
        for (Walk* walk : walks) walk->enter(scene_, query_.rays[walk->ray]);
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    TETRAY_HD void test_triangles() {
        const Span<Walk*> walks = lists_.take(Step::triangles);
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < walks.size(); ++i) {
            const Cluster& cluster = walks[i]->cluster();
            tally(query_, walks[i]->ray, &RayCost::triangles, cluster.count);
            const Vector3<Float8>& points = points_[i] = walks[i]->project(cluster);
            const Mask8 crossed =
                candidates<lane_count>({points.x, points.y}, load_widened(cluster.corners.data()));
            count += lane_indices(piece_id(i, 0)).store_chosen(crossed, &candidates_[count]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const Walk& walk = *walks[leaf_of(candidates_[i])];
            const Vector3<Float8>& points = points_[leaf_of(candidates_[i])];
            const unsigned lane = lane_of(candidates_[i]);
            const Corners corners = walk.cluster().corners[lane];
            const auto point = [&](int index) { return in_lane(points, corner(corners, index)); };
            Crossing crossing;
            if (cross_exactly(point(0), point(1), point(2), walk.culled, crossing))
                record(&walk - walks_.data(), crossing, piece_id(index_of(walk.current), lane), corners);
        }
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    TETRAY_HD void search_groups() {
        const Span<Walk*> walks = lists_.take(Step::group);
        if (walks.empty()) return;
        for (const Walk* walk : walks) walk->add_jobs(walk - walks_.data(), cage_search_.jobs);
        cage_search_.run_singly(*this);
        for (Walk* walk : walks) lists_.advance(*walk);
    }

    SceneView scene_;
    Query query_;
    Walks& walks_;
    CageSearch& cage_search_;

    Span<const std::uint32_t> indices_;
    std::uint32_t started_ = 0;
    RayLanes upcoming_;
    WalkLists lists_;
    std::array<Vector3<Float8>, walk_count> points_;
    /// Triangles that were not ruled out: a place in the list of walks, and a lane. See `piece_id`.
    std::array<std::uint32_t, (walk_count + 1) * cluster_size> candidates_;
};

}  // namespace tetray::HWY_NAMESPACE
