// A warp searches the groups of tetrahedra that its rays have reached. Rays need very different amounts of
// work there, so the work goes through queues in shared memory and any thread serves any ray.
#pragma once

#include <array>
#include <cstdint>

#include "cage/tetrahedron.h"
#include "device/cuda/bearings.cuh"
#include "device/cuda/static_node_test.cuh"
#include "device/cuda/walk.cuh"
#include "trace/queries.h"

namespace tetray::cuda {

/// A job is one ray in one tetrahedron, and lives in one thread's registers. An item of a queue is that
/// thread's lane, under the index of a node or leaf.
struct CageQueues {
    /// Room that lets one node at a time be searched to any depth, however full the rest is.
    static constexpr unsigned node_reserve = (node_width - 1) * max_tree_depth;
    static constexpr unsigned node_capacity = warp_size * node_width + node_reserve;

    std::array<std::uint32_t, node_capacity> nodes;
    std::array<std::uint32_t, warp_size * node_width + warp_size> leaves;
    std::array<std::uint32_t, 2 * warp_size> survivors;
    std::array<std::uint8_t, 2 * warp_size> survivor_lanes;
    std::array<std::uint8_t, warp_size * cluster_size> tetrahedra;  ///< A ray and a place in its group.
};

template <class Query, bool HasKeys>
class CageSearch {
public:
    TETRAY_DEVICE CageSearch(const SceneView& scene, const Query& query, SharedRay* rays, CageQueues& queues)
        : scene_(scene), query_(query), rays_(rays), queues_(queues) {}

    /// Each thread says whether its own ray is at a group, and at which.
    TETRAY_DEVICE void run(bool is_at_group, std::uint32_t group) {
        ElementSet near = is_at_group ? screen(rays_[lane_id()], group) : ElementSet{};
        const PrefixSum places(__popc(near.bits));
#pragma unroll 1
        for (unsigned place = places.before; !near.is_empty(); ++place)
            queues_.tetrahedra[place] = piece_id(lane_id(), near.take());
        __syncwarp();
        for (unsigned first = 0; first < places.total; first += warp_size) {
            const bool has_job = first + lane_id() < places.total;
            const std::uint32_t root = start_job(queues_.tetrahedra[has_job ? first + lane_id() : first]);
            search_trees(has_job && root != no_child, root);
        }
        __syncwarp();  // Each ray is its own thread's again.
    }

private:
    static TETRAY_DEVICE unsigned job_of(std::uint32_t item) { return item % warp_size; }
    static TETRAY_DEVICE std::uint32_t index_in(std::uint32_t item) { return item / warp_size; }

    TETRAY_DEVICE void tally_job(unsigned amount, unsigned job, std::uint32_t RayCost::* counter) const {
        if constexpr (counts_work<Query>) tally(query_, rays_[from_lane(owner_, job)].index, counter, amount);
    }

    static TETRAY_DEVICE ElementSet screen(SharedRay& ray, std::uint32_t index) {
        const Cluster& group = *(ray.cluster = &ray.geometry->clusters[index]);
        const VertexProjector<HasKeys> project(ray);
        Bearings bearings;
        float radius = 0;
#pragma unroll 1
        for (int first = 0; first < cluster_size; first += 4) {
            bearings.next_word();
            const uint4 vertices = __ldg(reinterpret_cast<const uint4*>(&group.vertices[first]));
#pragma unroll
            for (const std::uint32_t vertex : {vertices.x, vertices.y, vertices.z, vertices.w}) {
                const Vec3 point = project(vertex);
                bearings.add(point.x, point.y);
                radius = max(radius, abs(point.x) + abs(point.y));
            }
        }
        return bearings.surrounding<4>(load_wide(group.corners), radius);
    }

    /// Returns the root of the tetrahedron's tree, or `no_child` if the ray misses it.
    TETRAY_DEVICE std::uint32_t start_job(unsigned tetrahedron) {
        owner_ = leaf_of(tetrahedron);
        const SharedRay& ray = rays_[owner_];
        const Cluster& group = *ray.cluster;
        const VertexProjector<HasKeys> project(ray);
        const Corners corners = __ldg(&group.corners[lane_of(tetrahedron)]);
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const Vec3 point = project(__ldg(&group.vertices[corner(corners, i)]));
            corners_.x[i] = point.x;
            corners_.y[i] = point.y;
            corners_.z[i] = point.z;
        }
        const LocalRay<float> local_ray = make_local_ray(corners_, ray.wanted());
        local_ray_ = HalfRay(local_ray);
        nodes_ = ray.geometry->cage.nodes.data();
        leaves_ = ray.geometry->cage.leaves.data();
        return local_ray.interval.is_open() && corners != 0 ? __ldg(&group.first) + lane_of(tetrahedron)
                                                            : no_child;
    }

    /// The traversal must fit in the instruction cache, about 2,000 instructions; 200 more cost a fifth of
    /// its speed. So each step appears once here, and long loops are not unrolled.
    TETRAY_DEVICE void search_trees(bool has_root, std::uint32_t root) {
        tally_job(has_root, lane_id(), &RayCost::tetrahedra);
        const unsigned roots = vote(has_root);
        if (has_root) queues_.nodes[rank_in(roots)] = root * warp_size + lane_id();
        node_count_ = __popc(roots);
        while (node_count_ != 0 || leaf_count_ != 0) {
            __syncwarp();
            while (node_count_ != 0 && leaf_count_ < warp_size) visit_nodes();
            const unsigned taken = ::min(leaf_count_, warp_size);
            leaf_count_ -= taken;
            const std::uint32_t item = queues_.leaves[leaf_count_ + (lane_id() < taken ? lane_id() : 0)];
            ElementSet pieces = taken != 0 ? test_leaf(item, lane_id() < taken) : ElementSet{};
            for (unsigned lanes = vote(!pieces.is_empty());;) {
                if (!pieces.is_empty()) {
                    const unsigned place = survivor_count_ + rank_in(lanes);
                    queues_.survivors[place] = item;
                    queues_.survivor_lanes[place] = pieces.take();
                }
                survivor_count_ += __popc(lanes);
                lanes = vote(!pieces.is_empty());
                const bool is_last = (lanes | node_count_ | leaf_count_) == 0;
                while (survivor_count_ >= (is_last ? 1 : warp_size)) confirm();
                if (lanes == 0) break;
            }
        }
    }

    TETRAY_DEVICE void visit_nodes() {
        const int room = static_cast<int>(CageQueues::node_capacity - CageQueues::node_reserve - node_count_);
        const unsigned taken =
            ::min(::min(node_count_, warp_size), static_cast<unsigned>(::max(room / (node_width - 1), 1)));
        node_count_ -= taken;
        const std::uint32_t item = queues_.nodes[node_count_ + (lane_id() < taken ? lane_id() : 0)];
        const unsigned job = job_of(item);
        tally_job(lane_id() < taken, job, &RayCost::static_nodes);
        const StaticNode& node = from_lane(nodes_, job)[index_in(item)];
        const unsigned children = from_lane(local_ray_, job).entered_children(node);
        const auto [inner_count, node_base, leaf_base, padding] =
            __ldg(reinterpret_cast<const uint4*>(&node.inner_count));
        const unsigned entered = lane_id() < taken ? children : 0;
        const unsigned inner = entered & ((1U << inner_count) - 1);

        const auto push = [job](unsigned bits, std::uint32_t base, std::uint32_t* queue, unsigned& count) {
            for (unsigned lanes = vote(bits != 0); lanes != 0; lanes = vote(bits != 0)) {
                const unsigned child = 31 - __clz(bits);
                if (bits != 0) queue[count + rank_in(lanes)] = (base + child) * warp_size + job;
                bits &= ~(1U << child % warp_size);  // With no bits, `child` has wrapped around.
                count += __popc(lanes);
            }
        };
        __syncwarp();
        push(inner, node_base, queues_.nodes.data(), node_count_);
        push(entered ^ inner, leaf_base, queues_.leaves.data(), leaf_count_);
        __syncwarp();
    }

    TETRAY_DEVICE ElementSet test_leaf(std::uint32_t item, bool is_active) const {
        const PieceLeaf& leaf = from_lane(leaves_, job_of(item))[index_in(item)];
        const std::array<Corners, cluster_size> pieces = load_wide(leaf.corners);
        for (const Corners corners : pieces)
            tally_job(is_active && corners != 0, job_of(item), &RayCost::triangles);

        // Quicker than `blend`, and within 16 roundings of R of it.
        const CornerValues<float> xs = from_lane(corners_.x, job_of(item)),
                                  ys = from_lane(corners_.y, job_of(item));
        const Vec3 ex = differences(xs), ey = differences(ys);
        const auto along = [](Vec3 steps, Vec3 edges, float first) {
            return fmaf(steps.z, edges.z,
                        fmaf(steps.y, edges.y, fmaf(steps.x, edges.x, first * lattice_steps)));
        };
        Bearings bearings;
#pragma unroll 1
        for (int first = 0; first < cluster_size; first += 4) {
            bearings.next_word();
            const auto four = [&](int axis) {
                return tetray::bit_cast<std::array<std::uint16_t, 4>>(
                    __ldg(reinterpret_cast<const uint2*>(&leaf.steps[axis][first])));
            };
            const std::array<std::uint16_t, 4> x = four(0), y = four(1), z = four(2);
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const Vec3 steps = broadcast<float>(Vector3<std::uint16_t>{x[i], y[i], z[i]});
                bearings.add(along(steps, ex, xs[0]), along(steps, ey, ys[0]));
            }
        }
        const float radius = radius_of(range_of(xs), range_of(ys)) * lattice_steps;
        return {is_active ? bearings.surrounding<3>(pieces, radius).bits : 0};
    }

    TETRAY_DEVICE void confirm() {
        __syncwarp();
        const unsigned taken = ::min(survivor_count_, warp_size);
        survivor_count_ -= taken;
        const unsigned place = survivor_count_ + (lane_id() < taken ? lane_id() : 0);
        const std::uint32_t item = queues_.survivors[place];
        const unsigned lane = queues_.survivor_lanes[place];
        const unsigned owner = from_lane(owner_, job_of(item));
        const PieceLeaf& leaf = from_lane(leaves_, job_of(item))[index_in(item)];
        const RaySpaceCorners<float> corners = from_lane(corners_, job_of(item));

        SharedRay& ray = rays_[owner];
        Contact contact{{}, ray.instance, piece_id(index_in(item), lane)};
        bool is_pending = lane_id() < taken &&
                          cross_piece(leaf, lane, corners, ray.culled, contact.crossing) &&
                          counts(scene_, contact, leaf.corners[lane], ray.wanted());
        // Threads that hold contacts of the same ray take turns.
        const unsigned rivals = __match_any_sync(whole_warp, owner);
        __syncwarp();
        while (const unsigned pending = vote(is_pending)) {
            if (is_pending && rank_in(pending & rivals) == 0) {
                query_.record(scene_, ray.index, contact, ray.best);
                is_pending = false;
            }
            __syncwarp();
        }
    }

    const SceneView& scene_;
    const Query& query_;
    SharedRay* rays_;
    CageQueues& queues_;
    unsigned node_count_ = 0;
    unsigned leaf_count_ = 0;
    unsigned survivor_count_ = 0;

    // This thread's job.
    unsigned owner_;
    RaySpaceCorners<float> corners_;
    HalfRay local_ray_;
    const StaticNode* nodes_;
    const PieceLeaf* leaves_;
};

}  // namespace tetray::cuda
