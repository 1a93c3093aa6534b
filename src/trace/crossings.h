// From a list of hits in no order to each ray's own, nearest first.
#pragma once

#include <cstddef>

#include "trace/queries.h"

namespace tetray {

/// One item for each hit.
struct PlaceCrossings {
    const ListedHit* list;
    const std::size_t* offsets;
    Hit* hits;

    TETRAY_HD void operator()(std::size_t i) const {
        hits[offsets[list[i].ray] + list[i].rank] = list[i].hit;
    }
};

/// One item for each ray. Shell's sort is a plain insertion for the few hits that most rays have.
struct SortCrossings {
    const std::size_t* offsets;
    Hit* hits;

    static TETRAY_HD bool is_before(const Hit& a, const Hit& b) {
        if (a.t != b.t) return a.t < b.t;
        if (a.instance != b.instance) return a.instance < b.instance;
        return a.triangle != b.triangle ? a.triangle < b.triangle : a.piece < b.piece;
    }

    TETRAY_HD void operator()(std::size_t ray) const {
        Hit* own = hits + offsets[ray];
        const std::size_t count = offsets[ray + 1] - offsets[ray];
        std::size_t gap = 1;
        while (gap < count / 9) gap = 3 * gap + 1;
        for (; gap != 0; gap /= 3) {
            for (std::size_t i = gap; i < count; ++i) {
                const Hit hit = own[i];
                std::size_t place = i;
                for (; place >= gap && is_before(hit, own[place - gap]); place -= gap)
                    own[place] = own[place - gap];
                own[place] = hit;
            }
        }
    }
};

}  // namespace tetray
