// Traces runs of neighbouring rays as packets, for as long as they visit the same nodes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/cpu/cage_search.h"
#include "device/cpu/kernels.h"
#include "device/cpu/packet.h"

namespace tetray::HWY_NAMESPACE {

/// Rays that are still to be traced.
struct RayList {
    std::uint32_t size;
    std::array<std::uint32_t, cpu::most_rays_per_task + wide_count> indices;

    /// Adds the rays from `ray` on that have a bit in `lanes`.
    TETRAY_HD void add(std::size_t ray, unsigned lanes) {
        size += lane_indices<wide_count>(ray).store_chosen(WideMask::from_bits(lanes), &indices[size]);
    }
};

using Packets = std::array<Packet, slot_count / wide_count>;

template <class Query>
class PacketTracer {
public:
    TETRAY_HD PacketTracer(const SceneView& scene, const Query& query, Packets& packets,
                           CageSearch& cage_search, RayList& rest)
        : scene_(scene), query_(query), packets_(packets), cage_search_(cage_search), rest_(rest) {}

    /// Traces the query's rays, except those that it adds to the rest.
    TETRAY_HD void run() {
        next_ray_ = 0;
        end_ = query_.rays.size();
        // Several packets reach a group before any searches it, so that their waits for memory overlap.
        unsigned flying = 0;
        do {
            for (std::uint32_t index = 0; index < packets_.size(); ++index) {
                flying = (flying & ~(1U << index)) | unsigned{fly_to_group(index, (flying >> index & 1) != 0)}
                                                         << index;
            }
            if (cage_search_.jobs.size() != 0) cage_search_.run_in_bundles(*this);
        } while (flying != 0);
    }

    TETRAY_HD const Query& query() const { return query_; }
    TETRAY_HD std::size_t ray(std::uint32_t slot) const {
        return packets_[slot / wide_count].ray(slot % wide_count);
    }
    TETRAY_HD const CageView& cage(std::uint32_t slot) const {
        return packets_[slot / wide_count].geometry().cage;
    }

    TETRAY_HD int culled(std::uint32_t slot) const { return packets_[slot / wide_count].culled(); }

    TETRAY_HD void record(std::uint32_t slot, const Crossing& crossing, std::uint32_t piece,
                          Corners corners) {
        packets_[slot / wide_count].record(scene_, query_, slot % wide_count, crossing, piece, corners);
    }

private:
    /// With fewer rays than this at its average visit, a packet is slower than its rays alone.
    static constexpr std::uint32_t least_visitors = wide_count / 4;
    /// It is given up after this many visits, but not after twice as many, when too much would be lost.
    static constexpr std::uint32_t trial_visits = 28;
    /// Each such packet in a row doubles the number that are not tried, up to this.
    static constexpr std::uint32_t longest_pause = 32;

    static TETRAY_HD bool pays(const Packet& packet) {
        return packet.visitors >= least_visitors * packet.visits;
    }

    /// Its rays then start afresh, which they cannot do if they have listed hits or shown them to a filter.
    TETRAY_HD bool has_fallen_apart(const Packet& packet) const {
        return !std::is_same_v<Query, AllHitsQuery> && packet.visits / trial_visits == 1 && !pays(packet) &&
               query_.filter == nullptr;
    }

    /// False once there are no more rays for the packet.
    TETRAY_HD bool fly_to_group(std::uint32_t index, bool is_flying) {
        Packet& packet = packets_[index];
        while (is_flying || start(index)) {
            if (is_flying && has_fallen_apart(packet)) {
                rest_.add(packet.ray(0), packet.give_up_unfinished());
                finish(index);
                is_flying = false;
                continue;
            }
            is_flying = packet.advance<Query::wants_nearest_first>(scene_);
            if (!is_flying) {
                finish(index);
                continue;
            }
            packet.project(points_);
            if (!packet.geometry().is_cage) {
                test_triangles(packet, index * wide_count);
            } else if (add_jobs(packet, index * wide_count)) {
                return true;
            }
        }
        return false;
    }

    TETRAY_HD bool start(std::uint32_t index) {
        for (; next_ray_ < end_; next_ray_ += wide_count) {
            const std::size_t count = end_ - next_ray_ < wide_count ? end_ - next_ray_ : wide_count;
            if (pause_left_ != 0) {
                --pause_left_;
                rest_.add(next_ray_, (1U << count) - 1);
                continue;
            }
            const auto* upcoming = reinterpret_cast<const char*>(
                &query_.rays[next_ray_ + 3 * wide_count < end_ ? next_ray_ + 2 * wide_count : next_ray_]);
            for (std::size_t byte = 0; byte < wide_count * sizeof(Ray); byte += 64)
                __builtin_prefetch(upcoming + byte);
            const unsigned strays =
                packets_[index].start(scene_, query_.rays.subspan(next_ray_, count), next_ray_);
            if (__builtin_popcount(strays) > wide_count / 2) {
                judge(false);
                rest_.add(next_ray_, (1U << count) - 1);
                continue;
            }
            rest_.add(next_ray_, strays);
            next_ray_ += wide_count;
            return true;
        }
        return false;
    }

    TETRAY_HD void finish(std::uint32_t index) {
        const Packet& packet = packets_[index];
        packet.finish(scene_, query_);
        judge(pays(packet));
    }

    TETRAY_HD void judge(bool has_paid) {
        pause_left_ = has_paid ? 0 : next_pause_;
        next_pause_ = has_paid ? 0 : next_pause_ < longest_pause ? 2 * next_pause_ + 1 : next_pause_;
    }

    TETRAY_HD void test_triangles(const Packet& packet, std::uint32_t first_slot) {
        const Cluster& cluster = packet.cluster();
        const auto point = [&](std::uint32_t element, int index) -> const Vector3<WideFloat>& {
            return points_[corner(cluster.corners[element], index)];
        };
        // Each is a triangle's place in the leaf, over a ray's lane.
        std::array<std::uint32_t, (cluster_size + 1) * wide_count> candidates;
        std::uint32_t count = 0;
        const WideMask active = WideMask::from_bits(packet.active());
        for (std::uint32_t element = 0; element < cluster.count; ++element) {
            const auto seen = [&](int index) {
                return Projected<WideFloat>{point(element, index).x, point(element, index).y};
            };
            count += lane_indices<wide_count>(element * wide_count)
                         .store_chosen(active && may_cross(seen(0), seen(1), seen(2)), &candidates[count]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t element = candidates[i] / wide_count, lane = candidates[i] % wide_count;
            const auto own = [&](int index) { return in_lane(point(element, index), lane); };
            Crossing crossing;
            if (cross_exactly(own(0), own(1), own(2), packet.culled(), crossing))
                record(first_slot + lane, crossing, piece_id(packet.leaf(), element),
                       cluster.corners[element]);
        }
    }

    /// False if the packet passes by all tetrahedra of its group.
    TETRAY_HD bool add_jobs(const Packet& packet, std::uint32_t first_slot) {
        const Cluster& group = packet.cluster();
        const auto corners_of = [&](std::uint32_t element) {
            RaySpaceCorners<WideFloat> corners;
            for (int i = 0; i < 4; ++i) {
                const Vector3<WideFloat>& point = points_[corner(group.corners[element], i)];
                corners.x[i] = point.x;
                corners.y[i] = point.y;
                corners.z[i] = point.z;
            }
            return corners;
        };
        WideFloat radius = 0;
        for (const Vector3<WideFloat>& point : points_) radius = max(radius, max(abs(point.x), abs(point.y)));
        const WideFloat least_area = least_clear_area(radius);

        std::array<unsigned, cluster_size> entering;
        unsigned entered = 0;
        for (std::uint32_t element = 0; element < group.count; ++element) {
            const RaySpaceCorners<WideFloat> corners = corners_of(element);
            entering[element] = packet.active() & ~passes_by(corners.x, corners.y, least_area).bits();
            entered |= (entering[element] != 0 ? 1U : 0U) << element;
        }
        for (unsigned elements = entered; elements != 0; elements &= elements - 1) {
            const unsigned element = __builtin_ctz(elements);
            const std::uint32_t first_job = cage_search_.jobs.size();
            cage_search_.jobs.add(WideMask::from_bits(entering[element]), corners_of(element),
                                  packet.wanted(), lane_indices<wide_count>(first_slot),
                                  WideInt(static_cast<std::int32_t>(group.first + element)));
            cage_search_.bundle_from(first_job);
        }
        return entered != 0;
    }

    SceneView scene_;
    Query query_;
    Packets& packets_;
    CageSearch& cage_search_;
    RayList& rest_;
    std::size_t next_ray_ = 0, end_ = 0;
    std::uint32_t pause_left_ = 0, next_pause_ = 0;
    ProjectedLeaf points_;
};

}  // namespace tetray::HWY_NAMESPACE
