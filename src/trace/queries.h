// What each kind of query does with the contacts that a traversal finds. A traversal keeps one `Contact` for
// each ray, passes it to `record` with each contact that counts, and looks no farther than its t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <variant>

#include "core/atomic.h"
#include "trace/search.h"

namespace tetray {

/// A caller's `Filter`, in a form that brings no library code into the CPU's kernels.
struct ContactFilter {
    bool (*accepts)(const ContactFilter& self, const SceneView& scene, std::size_t index, const Ray& ray,
                    const Contact& contact);
};

/// A run of a caller's rays, with a result for each.
template <class Result>
struct RayRun {
    Result* results;
    const ContactFilter* filter = nullptr;
    Span<const Ray> rays{};
    std::size_t first = 0;  ///< The caller's index of the first ray.

    /// A back end calls this once, to say which of the rays it is about to trace.
    void aim(std::size_t first_ray, Span<const Ray> own_rays) {
        results += first = first_ray;
        rays = own_rays;
    }

    TETRAY_HD bool accepts([[maybe_unused]] const SceneView& scene, [[maybe_unused]] std::size_t ray,
                           [[maybe_unused]] const Contact& found) const {
#ifndef __CUDA_ARCH__
        if (filter != nullptr) [[unlikely]]
            return filter->accepts(*filter, scene, first + ray, rays[ray], Contact(found));
#endif
        return true;
    }
};

struct ClosestQuery : RayRun<Hit> {
    static constexpr bool wants_nearest_first = true;

    TETRAY_HD void record(const SceneView& scene, std::size_t ray, const Contact& found,
                          Contact& best) const {
        if (comes_before(scene, found, best) && accepts(scene, ray, found)) best = found;
    }

    TETRAY_HD void finish(const SceneView& scene, std::size_t ray, float scale, const Contact& best) const {
        results[ray] = best.to_hit(scene, rays[ray].time, scale);
    }
};

struct OcclusionQuery : RayRun<std::uint8_t> {
    static constexpr bool wants_nearest_first = false;

    /// A negative t ends the search.
    TETRAY_HD void record(const SceneView& scene, std::size_t ray, const Contact& found,
                          Contact& best) const {
        if (!accepts(scene, ray, found)) return;
        best.crossing.t = -1;
        best.instance = found.instance;
    }

    TETRAY_HD void finish(const SceneView& /*scene*/, std::size_t ray, float /*scale*/,
                          const Contact& best) const {
        results[ray] = best.instance != no_id ? 1 : 0;
    }
};

struct ListedHit {
    std::uint32_t ray;
    std::uint32_t rank;  ///< How many of that ray's hits were found before it.
    Hit hit;
};

/// Counts each ray's hits. Given a `total`, it also lists them, in no order, and counts on past the list's
/// end.
struct AllHitsQuery : RayRun<std::uint32_t> {
    static constexpr bool wants_nearest_first = false;

    Span<ListedHit> list{};
    std::uint64_t* total = nullptr;

    /// The `piece` of `best` holds the last rank. It starts at `no_id`, which is one before 0.
    TETRAY_HD void record(const SceneView& scene, std::size_t ray, const Contact& found,
                          Contact& best) const {
        if (!accepts(scene, ray, found)) return;
        ++best.piece;
        if (total == nullptr) return;
        const std::uint64_t place = fetch_add(total, 1);
        if (place >= list.size()) return;
        list[place] = {static_cast<std::uint32_t>(first + ray), best.piece,
                       found.to_hit(scene, rays[ray].time, scale_ray(rays[ray]).scale)};
    }

    TETRAY_HD void finish(const SceneView& /*scene*/, std::size_t ray, float /*scale*/,
                          const Contact& best) const {
        results[ray] = best.piece + 1;
    }
};

/// Searches as `ClosestQuery` does. The costs start at zero.
struct CostQuery : RayRun<RayCost> {
    static constexpr bool wants_nearest_first = true;

    TETRAY_HD void record(const SceneView& scene, std::size_t ray, const Contact& found,
                          Contact& best) const {
        ClosestQuery{}.record(scene, ray, found, best);
    }

    TETRAY_HD void finish(const SceneView& /*scene*/, std::size_t /*ray*/, float /*scale*/,
                          const Contact& /*best*/) const {}
};

template <class Query>
inline constexpr bool counts_work = std::is_same_v<Query, CostQuery>;

/// Adds to one of a ray's counters. For any query but `CostQuery` it compiles to nothing.
template <class Query>
TETRAY_HD void tally(const Query& query, std::size_t ray, std::uint32_t RayCost::* counter,
                     std::uint32_t amount = 1) {
    if constexpr (counts_work<Query>) fetch_add(&(query.results[ray].*counter), amount);
}

using Query = std::variant<ClosestQuery, OcclusionQuery, AllHitsQuery, CostQuery>;

}  // namespace tetray
