// A job is one ray in one tetrahedron. Jobs are packed into columns, so that their set-up fills every lane.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>

#include "cage/tetrahedron.h"
#include "device/cpu/search.h"

namespace tetray::HWY_NAMESPACE {

class TetrahedronJobs {
public:
    /// With room for a vector past the last job. That also staggers the columns in the cache.
    static constexpr std::uint32_t capacity = slot_count * cluster_size + wide_count;

    TETRAY_HD std::uint32_t size() const { return size_; }
    TETRAY_HD void clear() { size_ = 0; }

    /// Adds the chosen lanes. A slot names a ray in flight, and a root a tetrahedron.
    template <int Count>
    TETRAY_HD void add(LaneMask<Count> chosen, const RaySpaceCorners<Lanes<float, Count>>& corners,
                       Interval<Lanes<float, Count>> wanted, Lanes<std::int32_t, Count> slots,
                       Lanes<std::int32_t, Count> roots) {
        assert(size_ + Count <= capacity);
        const std::uint32_t first = size_;
        for (int i = 0; i < 4; ++i) {
            corners.x[i].store_chosen(chosen, &corners_.x[i][first]);
            corners.y[i].store_chosen(chosen, &corners_.y[i][first]);
            corners.z[i].store_chosen(chosen, &corners_.z[i][first]);
        }
        wanted.near.store_chosen(chosen, &interval_.near[first]);
        wanted.far.store_chosen(chosen, &interval_.far[first]);
        roots.store_chosen(chosen, &roots_[first]);
        size_ = first + slots.store_chosen(chosen, &slots_[first]);
    }

    /// Takes each job's ray and interval into its tetrahedron.
    TETRAY_HD void localize() {
        for (std::uint32_t first = 0, size = size_; first < size; first += wide_count) {
            const LocalRay<WideFloat> rays =
                make_local_ray(corners<WideFloat>(first), interval<WideFloat>(first));
            const auto slabs = SlabRay<WideFloat>::make(rays.origin, rays.inverse, rays.margin);
            store(slabs.inverse, slabs_.inverse, first);
            store(slabs.near_offset, slabs_.near_offset, first);
            store(slabs.far_offset, slabs_.far_offset, first);
            rays.interval.near.store(&interval_.near[first]);
            rays.interval.far.store(&interval_.far[first]);
        }
    }

    TETRAY_HD std::uint32_t slot(std::uint32_t job) const { return slots_[job]; }
    TETRAY_HD const std::uint32_t& root(std::uint32_t job) const { return roots_[job]; }

    /// With `float` for `F` these read one job, and with `WideFloat` the jobs from it on.
    template <class F>
    TETRAY_HD RaySpaceCorners<F> corners(std::uint32_t job) const {
        const auto four = [job](const CornerValues<Column>& c) {
            return CornerValues<F>{read<F>(c[0], job), read<F>(c[1], job), read<F>(c[2], job),
                                   read<F>(c[3], job)};
        };
        return {four(corners_.x), four(corners_.y), four(corners_.z)};
    }

    template <class F>
    TETRAY_HD SlabRay<F> slabs(std::uint32_t job) const {
        const auto three = [job](const Vector3<Column>& c) {
            return Vector3<F>{read<F>(c.x, job), read<F>(c.y, job), read<F>(c.z, job)};
        };
        return {three(slabs_.inverse), three(slabs_.near_offset), three(slabs_.far_offset)};
    }

    template <class F>
    TETRAY_HD Interval<F> interval(std::uint32_t job) const {
        return {read<F>(interval_.near, job), read<F>(interval_.far, job)};
    }

private:
    using Column = std::array<float, capacity>;

    template <class F>
    static TETRAY_HD F read(const Column& column, std::size_t job) {
        if constexpr (std::is_same_v<F, float>) {
            return column[job];
        } else {
            return F::load(&column[job]);
        }
    }

    static TETRAY_HD void store(Vector3<WideFloat> values, Vector3<Column>& columns, std::uint32_t first) {
        values.x.store(&columns.x[first]);
        values.y.store(&columns.y[first]);
        values.z.store(&columns.z[first]);
    }

    alignas(64) RaySpaceCorners<Column> corners_{};
    SlabRay<Column> slabs_{};
    Interval<Column> interval_{};  ///< Of t until `localize`, and then of the local ray.
    std::array<std::uint32_t, capacity> slots_{};
    std::array<std::uint32_t, capacity> roots_{};
    std::uint32_t size_ = 0;
};

}  // namespace tetray::HWY_NAMESPACE
