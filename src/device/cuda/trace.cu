// The GPU's traversal. Warps stay until the rays run out (Aila and Laine, "Understanding the Efficiency of
// Ray Traversal on GPUs", 2009), and vote on which step to run next.
#include <algorithm>

#include "device/cuda/cage_search.cuh"
#include "device/cuda/launch.cuh"
#include "device/cuda/trace.h"

namespace tetray::cuda {
namespace {

constexpr unsigned warps_per_block = 4;
constexpr unsigned block_size = warps_per_block * warp_size;
/// More blocks hide more latency, but each thread then has fewer registers than the traversal needs.
constexpr unsigned blocks_per_multiprocessor = 5;

/// A warp takes new rays once this many threads are free. Sooner would mix rays that share no nodes.
constexpr unsigned refill_quorum = 24;

struct WarpMemory {
    std::array<SharedRay, warp_size> rays;
    CageQueues queues;
};

/// Hands a warp runs of neighbouring rays, which tend to need the same nodes.
class RaySupply {
public:
    TETRAY_DEVICE RaySupply(std::uint64_t* counter, std::uint64_t count) : counter_(counter), count_(count) {}

    TETRAY_DEVICE bool is_exhausted() const { return next_ >= count_; }

    /// A ray's index for each thread that wants one; past the end if none is left.
    TETRAY_DEVICE std::uint64_t take(bool wants) {
        const unsigned wanting = vote(wants);
        const unsigned rank = rank_in(wanting);
        const unsigned count = __popc(wanting);
        std::uint64_t index = next_ + rank;
        if (count <= left_) {
            next_ += count;
            left_ -= count;
            return index;
        }
        const std::uint64_t fresh = from_lane(lane_id() == 0 ? fetch_add(counter_, warp_size) : 0, 0);
        if (rank >= left_) index = fresh + (rank - left_);
        next_ = fresh + (count - left_);
        left_ = warp_size - (count - left_);
        return index;
    }

private:
    std::uint64_t* counter_;
    std::uint64_t count_;
    std::uint64_t next_ = 0;
    unsigned left_ = 0;
};

template <bool HasKeys, class Query>
TETRAY_DEVICE void test_triangles(const SceneView& scene, const Query& query, SharedRay& ray,
                                  std::uint32_t leaf) {
    const Cluster& cluster = ray.geometry->clusters[leaf];
    const VertexProjector<HasKeys> project(ray);
    const std::uint32_t count = __ldg(&cluster.count);
    tally(query, ray.index, &RayCost::triangles, count);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
        const Corners corners = __ldg(&cluster.corners[lane]);
        const auto point = [&](int index) {
            return project(__ldg(&cluster.vertices[corner(corners, index)]));
        };
        const Vec3 a = point(0), b = point(1), c = point(2);
        Contact contact{{}, ray.instance, piece_id(leaf, lane)};
        if (may_cross<float>({a.x, a.y}, {b.x, b.y}, {c.x, c.y}) &&
            cross_exactly(a, b, c, ray.culled, contact.crossing) &&
            counts(scene, contact, corners, ray.wanted())) {
            query.record(scene, ray.index, contact, ray.best);
        }
    }
}

/// A frame of one instant has a kernel without the code for keys, which would crowd the instruction cache.
template <class Query, bool HasKeys>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    trace_rays(const __grid_constant__ SceneView scene, const __grid_constant__ Query query,
               std::uint64_t* counter) {
    __shared__ WarpMemory block_memory[warps_per_block];
    WarpMemory& memory = block_memory[threadIdx.x / warp_size];
    SharedRay& ray = memory.rays[lane_id()];
    WalkStack stack;
    Walk walk(ray, stack);
    RaySupply supply(counter, query.rays.size());

    for (;;) {
        const unsigned free = count_votes(walk.step() >= Step::finish);
        if (free == warp_size || (free >= refill_quorum && !supply.is_exhausted())) {
            if (walk.step() == Step::finish) {
                query.finish(scene, ray.index, ray.scale, ray.best);
                walk.stop();
            }
            if (supply.is_exhausted()) return;
            const std::uint64_t index = supply.take(walk.step() == Step::idle);
            if (walk.step() == Step::idle && index < query.rays.size())
                walk.start(scene, query.rays[index], index);
        }

        if (walk.step() == Step::instance) walk.template enter<HasKeys>(scene, query.rays[ray.index]);
        if (walk.step() == Step::node) {
            tally(query, ray.index, &RayCost::nodes);
            walk.visit_node<Query::wants_nearest_first>(scene);
        }

        // Leaves cost far more than a node, so they wait for company.
        const unsigned walking = count_votes(walk.step() <= Step::instance);
        const unsigned at_triangles = count_votes(walk.step() == Step::triangles);
        const unsigned at_groups = count_votes(walk.step() == Step::group);
        bool has_searched = false;
        if (at_triangles > walking / 2 && walk.step() == Step::triangles) {
            test_triangles<HasKeys>(scene, query, ray, walk.leaf());
            has_searched = true;
        }
        if (at_groups > 3 * walking) {
            __syncwarp();
            CageSearch<Query, HasKeys>(scene, query, memory.rays.data(), memory.queues)
                .run(walk.step() == Step::group, walk.leaf());
            has_searched |= walk.step() == Step::group;
        }
        if (has_searched) walk.advance(scene);
    }
}

unsigned resident_blocks() {
    static const unsigned blocks = [] {
        int multiprocessors = 0;
        check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0),
              "count multiprocessors");
        return multiprocessors * blocks_per_multiprocessor;
    }();
    return blocks;
}

}  // namespace

void trace(const SceneView& scene, const Query& query, std::uint64_t* next_ray) {
    std::visit(
        [&]<class Chosen>(const Chosen& chosen) {
            const auto kernel =
                scene.inverse_duration != 0 ? trace_rays<Chosen, true> : trace_rays<Chosen, false>;
            const std::size_t blocks =
                std::min<std::size_t>((chosen.rays.size() + block_size - 1) / block_size, resident_blocks());
            kernel<<<blocks, block_size, 0, stream()>>>(scene, chosen, next_ray);
        },
        query);
    check(cudaGetLastError(), "launch a kernel");
}

}  // namespace tetray::cuda
