// Searches the static trees of many jobs. The trees are shallow, and most rays pass through without a hit, so
// nothing here is ordered: all jobs share a few queues, and each queue has a loop that hardly branches.
// The jobs of one packet in one tetrahedron go on together, as a bundle, while enough of them enter a node.
#pragma once

#include <array>
#include <cstdint>

#include "device/cpu/lane_tests.h"
#include "device/cpu/queue.h"
#include "device/cpu/tetrahedron_jobs.h"
#include "trace/queries.h"

namespace tetray::HWY_NAMESPACE {

/// `Tracer` holds the rays in flight. It has `query()`, `ray(slot)`, `cage(slot)`, `culled(slot)` and
/// `record(slot, crossing, piece, corners)`.
class CageSearch {
public:
    TetrahedronJobs jobs;

    /// Says that the jobs from `first` on are one packet's rays in one tetrahedron.
    TETRAY_HD void bundle_from(std::uint32_t first) {
        bundles_.jobs[bundles_.size] = first | ((1U << (jobs.size() - first)) - 1) << member_shift;
        bundles_.indices[bundles_.size++] = jobs.root(first);
    }

    /// For jobs that each stand alone.
    template <class Tracer>
    TETRAY_HD void run_singly(Tracer& tracer) {
        jobs.localize();
        {
            Appender append(nodes_);
            for (std::uint32_t first = 0; first < jobs.size(); first += wide_count) {
                const WideInt numbers = lane_indices<wide_count>(first);
                append(jobs.interval<WideFloat>(first).is_open() &&
                           numbers < static_cast<std::int32_t>(jobs.size()),
                       numbers, WideInt::load(&jobs.root(first)));
            }
        }
        for (std::uint32_t i = 0; i < nodes_.size; ++i)
            tally_job(tracer, nodes_.jobs[i], &RayCost::tetrahedra);
        drain(tracer);
        jobs.clear();
    }

    /// For jobs that all belong to bundles.
    template <class Tracer>
    TETRAY_HD void run_in_bundles(Tracer& tracer) {
        jobs.localize();
        screen_bundles();
        while (bundles_.size != 0) {
            visit_bundles(tracer);
            if (nodes_.size > node_batch || leaves_.size > leaf_batch) drain(tracer);
        }
        drain(tracer);
        jobs.clear();
    }

private:
    /// A bundle is the number of a job, under a bit for each member from that job on.
    static constexpr int member_shift = 16;
    static constexpr std::uint32_t first_job_bits = (1U << member_shift) - 1;

    static constexpr std::uint32_t bundle_batch = 32;
    static constexpr std::uint32_t node_batch = 128;
    static constexpr std::uint32_t leaf_batch = 256;

    /// True for three members or more: one visit by a bundle costs about as much as two by single jobs.
    template <class Bits>
    static TETRAY_HD auto is_crowd(Bits members) {
        const Bits others = members & (members - Bits(1));
        return (others & (others - Bits(1))) > Bits(0);
    }

    template <class Tracer>
    TETRAY_HD void tally_job(const Tracer& tracer, std::uint32_t job, std::uint32_t RayCost::* counter,
                             std::uint32_t amount = 1) const {
        tally(tracer.query(), tracer.ray(jobs.slot(job)), counter, amount);
    }

    template <class Tracer>
    TETRAY_HD const CageView& cage_of(const Tracer& tracer, std::uint32_t job) const {
        return tracer.cage(jobs.slot(job));
    }

    template <class Tracer, std::size_t Capacity>
    TETRAY_HD void fetch_nodes(const Tracer& tracer, const Queue<Capacity>& batch) {
        for (std::uint32_t i = 0, size = batch.size; i < size; ++i) {
            const StaticNode& node = cage_of(tracer, batch.jobs[i] & first_job_bits).nodes[batch.indices[i]];
            __builtin_prefetch(&node);
            __builtin_prefetch(&node.inner_count);
            fetched_nodes_[i] = &node;
        }
    }

    /// Drops the members that miss their tetrahedron, and breaks up bundles that are small or go different
    /// ways.
    TETRAY_HD void screen_bundles() {
        Appender append_node(nodes_);
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0, size = bundles_.size; i < size; ++i) {
            const std::uint32_t first = bundles_.jobs[i] & first_job_bits;
            const std::uint32_t root = bundles_.indices[i];
            const unsigned members =
                bundles_.jobs[i] >> member_shift & jobs.interval<WideFloat>(first).is_open().bits();
            const unsigned alike = Bundle{jobs.slabs<WideFloat>(first)}.follow(0);
            const bool stays = is_crowd(static_cast<int>((members & ~alike) == 0 ? members : 0));
            bundles_.jobs[kept] = first | members << member_shift;
            bundles_.indices[kept] = root;
            kept += stays ? 1 : 0;
            append_node(WideMask::from_bits(stays ? 0 : members), lane_indices<wide_count>(first), root);
        }
        bundles_.size = kept;
    }

    template <class Tracer>
    TETRAY_HD void visit_bundles(const Tracer& tracer) {
        bundles_.take(bundle_batch_);
        fetch_nodes(tracer, bundle_batch_);
        const std::uint32_t count = bundle_batch_.size;
        // Separate loops, so that each reads what was stored some time ago.
        for (std::uint32_t i = 0; i < count; ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                for (int side = 0; side < 2; ++side)
                    load_planes(fetched_nodes_[i]->planes[axis][side])
                        .store(bundle_planes_[i][axis][side].data());
            }
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t first = bundle_batch_.jobs[i] & first_job_bits;
            const Vec3 inverse = jobs.slabs<float>(first).inverse;
            const Bundle bundle{jobs.slabs<WideFloat>(first),
                                {near_side(inverse.x), near_side(inverse.y), near_side(inverse.z)}};
            const Interval<WideFloat> interval = jobs.interval<WideFloat>(first);
            for (int child = 0; child < node_width; ++child)
                entering_[i][child] =
                    bundle.clip_to_child(bundle_planes_[i], child, interval).is_open().bits();
        }
        {
            Appender append_bundle(bundles_);
            Appender append_loose_node(loose_nodes_), append_loose_leaf(loose_leaves_);
            for (std::uint32_t i = 0; i < count; ++i) {
                const StaticNode& node = *fetched_nodes_[i];
                const std::uint32_t bundle = bundle_batch_.jobs[i];
                const Int8 members =
                    load_widened(entering_[i].data()) & static_cast<std::int32_t>(bundle >> member_shift);
                const Int8 bundles =
                    members << member_shift | static_cast<std::int32_t>(bundle & first_job_bits);
                const Mask8 is_inner = lane_indices() < static_cast<std::int32_t>(node.inner_count);
                const Mask8 entered = members > 0, crowded = is_crowd(members);
                append_bundle(is_inner && crowded, bundles, lane_indices(node.node_base));
                append_loose_node(is_inner && entered && !crowded, bundles, lane_indices(node.node_base));
                append_loose_leaf(!is_inner && entered, bundles, lane_indices(node.leaf_base));
            }
        }
        break_up(loose_nodes_, nodes_);
        break_up(loose_leaves_, leaves_);
    }

    template <std::size_t From, std::size_t To>
    static TETRAY_HD void break_up(Queue<From>& bundles, Queue<To>& singles) {
        Appender append(singles);
        for (std::uint32_t i = 0, size = bundles.size; i < size; ++i) {
            append(WideMask::from_bits(bundles.jobs[i] >> member_shift),
                   lane_indices<wide_count>(bundles.jobs[i] & first_job_bits), bundles.indices[i]);
        }
        bundles.size = 0;
    }

    template <class Tracer>
    TETRAY_HD void drain(Tracer& tracer) {
        while (nodes_.size + leaves_.size != 0) {
            if (nodes_.size != 0 && leaves_.size <= leaf_batch) {
                visit_nodes(tracer);
            } else {
                test_leaves(tracer);
            }
        }
    }

    template <class Tracer>
    TETRAY_HD void visit_nodes(const Tracer& tracer) {
        nodes_.take(node_batch_);
        fetch_nodes(tracer, node_batch_);
        Appender append_node(nodes_);
        Appender append_leaf(leaves_);
        for (std::uint32_t i = 0, size = node_batch_.size; i < size; ++i) {
            const std::uint32_t job = node_batch_.jobs[i];
            const StaticNode& node = *fetched_nodes_[i];
            tally_job(tracer, job, &RayCost::static_nodes);
            const Mask8 entered =
                clip_to_children(node.planes, jobs.slabs<float>(job), jobs.interval<float>(job)).is_open();
            const Mask8 is_inner = lane_indices() < static_cast<std::int32_t>(node.inner_count);
            append_node(entered && is_inner, job, lane_indices(node.node_base));
            append_leaf(entered && !is_inner, job, lane_indices(node.leaf_base));
        }
    }

    template <class Tracer>
    TETRAY_HD void test_leaves(Tracer& tracer) {
        const std::uint32_t count = leaves_.size;
        for (std::uint32_t i = 0; i < count; ++i) {
            fetched_leaves_[i] = &cage_of(tracer, leaves_.jobs[i]).leaves[leaves_.indices[i]];
            __builtin_prefetch(fetched_leaves_[i]);
            tally_job(tracer, leaves_.jobs[i], &RayCost::triangles,
                      __builtin_popcount((load_widened(fetched_leaves_[i]->corners.data()) > 0).bits()));
        }
        // A vector may hold two leaves, so an odd one out gets an empty partner.
        static constexpr PieceLeaf empty_leaf{};
        fetched_leaves_[count] = &empty_leaf;
        leaves_.jobs[count] = 0;
        constexpr int rows = wide_count / cluster_size;
        const WideMask is_first_row = lane_indices<wide_count>() < cluster_size;

        std::uint32_t survivors = 0;
        for (std::uint32_t i = 0; i < count; i += rows) {
            const auto steps = [&](int axis) {
                return to_float(load_rows<wide_count>(
                    [&](int row) { return fetched_leaves_[i + row]->steps[axis].data(); }));
            };
            const CornerValues<WideFloat> weights = corner_weights<WideFloat>({steps(0), steps(1), steps(2)});
            const RaySpaceCorners<float> first = jobs.corners<float>(leaves_.jobs[i]);
            const RaySpaceCorners<float> last = jobs.corners<float>(leaves_.jobs[i + rows - 1]);
            const auto blend_rows = [&](const CornerValues<float>& a, const CornerValues<float>& b) {
                const auto value = [&](int k) {
                    return rows == 1 ? a[k] : select(is_first_row, WideFloat(a[k]), WideFloat(b[k]));
                };
                return blend(weights, {value(0), value(1), value(2), value(3)});
            };
            const WideInt triangles =
                load_rows<wide_count>([&](int row) { return fetched_leaves_[i + row]->corners.data(); });
            const WideMask crossed =
                candidates<wide_count>({blend_rows(first.x, last.x), blend_rows(first.y, last.y)}, triangles);
            survivors +=
                lane_indices<wide_count>(piece_id(i, 0)).store_chosen(crossed, &survivors_[survivors]);
        }
        leaves_.size = 0;
        for (std::uint32_t i = 0; i < survivors; ++i) confirm(tracer, survivors_[i]);
    }

    /// A survivor is a piece that was not ruled out: a place in the queue of leaves, and a lane. See
    /// `piece_id`.
    template <class Tracer>
    TETRAY_HD void confirm(Tracer& tracer, std::uint32_t survivor) const {
        const std::uint32_t place = leaf_of(survivor), lane = lane_of(survivor);
        const std::uint32_t job = leaves_.jobs[place];
        const PieceLeaf& leaf = *fetched_leaves_[place];
        Crossing crossing;
        if (cross_piece(leaf, lane, jobs.corners<float>(job), tracer.culled(jobs.slot(job)), crossing))
            tracer.record(jobs.slot(job), crossing, piece_id(leaves_.indices[place], lane),
                          leaf.corners[lane]);
    }

    static_assert(TetrahedronJobs::capacity <= first_job_bits && bundle_batch <= node_batch);

    // A batch of bundles leaves up to `loose_capacity` children, each for a whole vector of jobs. They join
    // queues that held at most a batch. Taking batches from the end adds one batch's children for each level.
    static constexpr std::size_t loose_capacity = bundle_batch * node_width;
    static constexpr std::size_t leaf_capacity = leaf_batch + loose_capacity * wide_count;
    static_assert(node_batch * node_width <= loose_capacity * wide_count);

    Queue<TetrahedronJobs::capacity + max_tree_depth * loose_capacity> bundles_;
    Queue<bundle_batch> bundle_batch_;
    alignas(64) std::array<NodePlanes<float>, bundle_batch> bundle_planes_;
    std::array<std::array<std::uint16_t, node_width>, bundle_batch> entering_;
    Queue<loose_capacity> loose_nodes_, loose_leaves_;

    Queue<TetrahedronJobs::capacity + loose_capacity * wide_count + max_tree_depth * node_batch * node_width>
        nodes_;
    Queue<node_batch> node_batch_;
    std::array<const StaticNode*, node_batch> fetched_nodes_;

    Queue<leaf_capacity> leaves_;
    std::array<const PieceLeaf*, leaf_capacity + 1> fetched_leaves_;

    std::array<std::uint32_t, leaf_capacity * cluster_size + wide_count> survivors_;
};

}  // namespace tetray::HWY_NAMESPACE
