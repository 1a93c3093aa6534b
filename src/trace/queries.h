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

struct ClosestQuery {
    static constexpr bool wants_nearest_first = true;

    Span<const Ray> rays;
    Span<Hit> hits;

    TETRAY_HD void record(const SceneView& scene, std::size_t /*ray*/, const Contact& found,
                          Contact& best) const {
        if (comes_before(scene, found, best)) best = found;
    }

    TETRAY_HD void finish(const SceneView& scene, std::size_t ray, float scale, const Contact& best) const {
        hits[ray] = best.to_hit(scene, rays[ray], scale);
    }
};

struct OcclusionQuery {
    static constexpr bool wants_nearest_first = false;

    Span<const Ray> rays;
    Span<std::uint8_t> occluded;

    /// A negative t ends the search.
    TETRAY_HD void record(const SceneView& /*scene*/, std::size_t /*ray*/, const Contact& found,
                          Contact& best) const {
        best.crossing.t = -1;
        best.instance = found.instance;
    }

    TETRAY_HD void finish(const SceneView& /*scene*/, std::size_t ray, float /*scale*/,
                          const Contact& best) const {
        occluded[ray] = best.instance != no_id ? 1 : 0;
    }
};

struct ListedHit {
    std::uint64_t ray;
    Hit hit;
};

/// Lists every hit, in no order. The count goes on past the end of the list.
struct AllHitsQuery {
    static constexpr bool wants_nearest_first = false;

    Span<const Ray> rays;
    Span<ListedHit> list;
    std::uint64_t* count;

    TETRAY_HD void record(const SceneView& scene, std::size_t ray, const Contact& found,
                          Contact& /*best*/) const {
        const std::uint64_t place = fetch_add(count, 1);
        if (place < list.size())
            list[place] = {ray, found.to_hit(scene, rays[ray], scale_ray(rays[ray]).scale)};
    }

    TETRAY_HD void finish(const SceneView& /*scene*/, std::size_t /*ray*/, float /*scale*/,
                          const Contact& /*best*/) const {}
};

/// Searches as `ClosestQuery` does. The costs start at zero.
struct CostQuery {
    static constexpr bool wants_nearest_first = true;

    Span<const Ray> rays;
    Span<RayCost> costs;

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
    if constexpr (counts_work<Query>) fetch_add(&(query.costs[ray].*counter), amount);
}

using Query = std::variant<ClosestQuery, OcclusionQuery, AllHitsQuery, CostQuery>;

}  // namespace tetray
