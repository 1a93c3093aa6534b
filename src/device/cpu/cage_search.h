// Searches the groups of tetrahedra that many rays have reached. Static trees are shallow, and most rays
// pass through without a hit, so nothing here is ordered: nodes and leaves of all rays share two queues.
#pragma once

#include <array>
#include <cstdint>

#include "cage/tetrahedron.h"
#include "device/cpu/walk.h"
#include "trace/queries.h"

namespace tetray::HWY_NAMESPACE {

template <class Query>
class CageSearch {
public:
    /// Calls `record(walk, crossing, piece, corners)` for each piece crossed in each walk's current group.
    template <class Record>
    TETRAY_HD void run(const Query& query, Span<Walk*> walks, const Record& record) {
        query_ = &query;
        // Two short loops overlap their iterations better than one long one.
        for (std::uint32_t i = 0; i < walks.size(); ++i) project_group(*walks[i], visits_[i]);
        for (std::uint32_t i = 0; i < walks.size(); ++i) enter_tetrahedra(i);
        while (nodes_.size != 0) {
            visit_nodes();
            if (leaves_.size > leaf_batch) test_leaves(record);
        }
        test_leaves(record);
    }

private:
    /// One ray in the tetrahedra of one group, a lane for each.
    struct Visit {
        SlabRay<Float8> slabs;
        Interval<Float8> interval;
        RaySpaceCorners<Float8> corners;
        const StaticNode* nodes;
        const PieceLeaf* leaves;
        const Cluster* group;
        Walk* walk;
    };

    /// A job is a visit's index and a lane of it: see `piece_id`.
    template <std::size_t Capacity>
    struct Queue {
        std::uint32_t size = 0;
        std::array<std::uint32_t, Capacity + lane_count> jobs;
        std::array<std::uint32_t, Capacity + lane_count> indices;
    };

    static constexpr std::uint32_t node_batch = 128;
    static constexpr std::uint32_t leaf_batch = 256;

    static TETRAY_HD CornerValues<float> in_lane(const CornerValues<Float8>& values, unsigned lane) {
        return {values[0][lane], values[1][lane], values[2][lane], values[3][lane]};
    }

    static TETRAY_HD Vec3 in_lane(const Vector3<Float8>& v, unsigned lane) {
        return {v.x[lane], v.y[lane], v.z[lane]};
    }

    static TETRAY_HD void project_group(Walk& walk, Visit& visit) {
        const Cluster& group = walk.cluster();
        const Vector3<Float8> points = walk.project(group);
        const Int8 tetrahedra = load_widened(group.corners.data());
        for (int i = 0; i < 4; ++i) {
            const Int8 vertex = corner(tetrahedra, i);
            visit.corners.x[i] = points.x.permute(vertex);
            visit.corners.y[i] = points.y.permute(vertex);
            visit.corners.z[i] = points.z.permute(vertex);
        }
        visit.nodes = walk.geometry->cage.nodes.data();
        visit.leaves = walk.geometry->cage.leaves.data();
        visit.group = &group;
        visit.walk = &walk;
    }

    TETRAY_HD void enter_tetrahedra(std::uint32_t index) {
        Visit& visit = visits_[index];
        const Cluster& group = *visit.group;
        const LocalRay<Float8> rays = make_local_ray(visit.corners, visit.walk->wanted());
        visit.slabs = SlabRay<Float8>::make(rays.origin, rays.inverse, rays.margin);
        visit.interval = rays.interval;

        const Mask8 entered =
            rays.interval.is_open() && lane_indices() < static_cast<std::int32_t>(group.count);
        tally(*query_, visit.walk->ray, &RayCost::tetrahedra, __builtin_popcount(entered.bits()));
        const Int8 jobs = lane_indices() + static_cast<std::int32_t>(piece_id(index, 0));
        const Int8 roots = lane_indices() + static_cast<std::int32_t>(group.first);
        jobs.store_chosen(entered, &nodes_.jobs[nodes_.size]);
        nodes_.size += roots.store_chosen(entered, &nodes_.indices[nodes_.size]);
    }

    /// Takes a batch from the end of the queue, which bounds the queue by the depth of the trees.
    TETRAY_HD void visit_nodes() {
        const std::uint32_t count = nodes_.size < node_batch ? nodes_.size : node_batch;
        std::uint32_t node_count = nodes_.size - count;
        std::uint32_t leaf_count = leaves_.size;
        for (std::uint32_t i = 0; i < count; i += lane_count) {
            Int8::load(&nodes_.jobs[node_count + i]).store(&batch_.jobs[i]);
            Int8::load(&nodes_.indices[node_count + i]).store(&batch_.indices[i]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const StaticNode& node = visits_[leaf_of(batch_.jobs[i])].nodes[batch_.indices[i]];
            __builtin_prefetch(&node);
            __builtin_prefetch(&node.inner_count);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t job = batch_.jobs[i];
            const Visit& visit = visits_[leaf_of(job)];
            const unsigned lane = lane_of(job);
            const StaticNode& node = visit.nodes[batch_.indices[i]];
            tally(*query_, visit.walk->ray, &RayCost::static_nodes);
            const SlabRay<Float8>& slabs = visit.slabs;
            const Interval<Float8>& interval = visit.interval;
            const SlabRay<float> ray{in_lane(slabs.inverse, lane), in_lane(slabs.near_offset, lane),
                                     in_lane(slabs.far_offset, lane)};
            const Mask8 entered =
                clip_to_children(node.planes, ray, {interval.near[lane], interval.far[lane]}).is_open();

            const Mask8 is_inner = lane_indices() < static_cast<std::int32_t>(node.inner_count);
            const Int8 inner_nodes = lane_indices() + static_cast<std::int32_t>(node.node_base);
            const Int8 leaves = lane_indices() + static_cast<std::int32_t>(node.leaf_base);
            const Int8 jobs = static_cast<std::int32_t>(job);
            jobs.store(&nodes_.jobs[node_count]);
            jobs.store(&leaves_.jobs[leaf_count]);
            node_count += inner_nodes.store_chosen(entered && is_inner, &nodes_.indices[node_count]);
            leaf_count += leaves.store_chosen(entered && !is_inner, &leaves_.indices[leaf_count]);
        }
        nodes_.size = node_count;
        leaves_.size = leaf_count;
    }

    template <class Record>
    TETRAY_HD void test_leaves(const Record& record) {
        for (std::uint32_t i = 0; i < leaves_.size; ++i)
            __builtin_prefetch(&visits_[leaf_of(leaves_.jobs[i])].leaves[leaves_.indices[i]]);
        std::uint32_t survivors = 0;
        for (std::uint32_t i = 0; i < leaves_.size; ++i) {
            const std::uint32_t job = leaves_.jobs[i];
            const std::uint32_t index = leaves_.indices[i];
            const Visit& visit = visits_[leaf_of(job)];
            const PieceLeaf& leaf = visit.leaves[index];
            tally(*query_, visit.walk->ray, &RayCost::triangles,
                  __builtin_popcount((load_widened(leaf.corners.data()) > 0).bits()));
            const auto steps = [&](int axis) { return to_float(load_widened(leaf.steps[axis].data())); };
            const CornerValues<Float8> weights = corner_weights<Float8>({steps(0), steps(1), steps(2)});
            const unsigned lanes = candidates({blend(weights, in_lane(visit.corners.x, lane_of(job))),
                                               blend(weights, in_lane(visit.corners.y, lane_of(job)))},
                                              leaf.corners);
            survivors_[survivors] = {index, static_cast<std::uint16_t>(job),
                                     static_cast<std::uint16_t>(lanes)};
            survivors += lanes != 0 ? 1 : 0;
        }
        leaves_.size = 0;
        for (std::uint32_t i = 0; i < survivors; ++i) confirm(survivors_[i], record);
    }

    /// A leaf with pieces that the quick test could not rule out.
    struct Survivor {
        std::uint32_t leaf;
        std::uint16_t job;
        std::uint16_t lanes;
    };

    template <class Record>
    TETRAY_HD void confirm(Survivor survivor, const Record& record) const {
        const Visit& visit = visits_[leaf_of(survivor.job)];
        const PieceLeaf& leaf = visit.leaves[survivor.leaf];
        const unsigned tetrahedron = lane_of(survivor.job);
        const RaySpaceCorners<float> corners{in_lane(visit.corners.x, tetrahedron),
                                             in_lane(visit.corners.y, tetrahedron),
                                             in_lane(visit.corners.z, tetrahedron)};
        for (unsigned lanes = survivor.lanes; lanes != 0; lanes &= lanes - 1) {
            const unsigned lane = __builtin_ctz(lanes);
            Crossing crossing;
            if (cross_piece(leaf, lane, corners, crossing))
                record(*visit.walk, crossing, piece_id(survivor.leaf, lane), leaf.corners[lane]);
        }
    }

    static constexpr std::size_t leaf_capacity = leaf_batch + node_batch * node_width;

    const Query* query_;
    std::array<Visit, walk_count> visits_;
    Queue<walk_count * cluster_size + max_tree_depth * node_batch * node_width> nodes_;
    Queue<node_batch> batch_;
    Queue<leaf_capacity> leaves_;
    std::array<Survivor, leaf_capacity> survivors_;
};

}  // namespace tetray::HWY_NAMESPACE
