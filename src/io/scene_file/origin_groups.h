// Sorts the places where rays start by the `Scene::origin` that they need.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <vector>

#include "io/parts/origin.h"
#include "tetray/animated_scene.h"

namespace tetray {

template <class Index>
struct OriginGroup {
    Vec3d origin;
    std::vector<Index> members;
};

/// Groups the numbers below `count`, whose rays start at `start_of(number)` between two times. There is only
/// one group unless both the rays and the copies lie kilometres apart.
template <class Index, class Start>
std::vector<OriginGroup<Index>> group_by_origin(const AnimatedScene& scene, double first_time,
                                                double last_time, Index count, const Start& start_of) {
    // Rays that start in one cell of this size share the search for their origin.
    constexpr double neighbourhood = 256;
    using Cell = std::array<double, 3>;
    const auto cell_of = [](Vec3d point, double size) {
        return Cell{std::trunc(point.x / size), std::trunc(point.y / size), std::trunc(point.z / size)};
    };
    std::vector<OriginGroup<Index>> groups;
    std::map<Cell, std::size_t> group_of_start, group_of_origin;
    auto known = group_of_start.end();
    for (Index member = 0; member < count; ++member) {
        Vec3d start = start_of(member);
        if (!std::isfinite(start.x + start.y + start.z)) start = {0, 0, 0};
        const Cell cell = cell_of(start, neighbourhood);
        if (known == group_of_start.end() || known->first != cell) known = group_of_start.find(cell);
        if (known == group_of_start.end()) {
            const Vec3d origin = scene.origin_for(start, first_time, last_time);
            const auto [group, is_new] =
                group_of_origin.try_emplace(cell_of(origin, precise_distance), groups.size());
            if (is_new) groups.push_back({origin, {}});
            known = group_of_start.emplace(cell, group->second).first;
        }
        groups[known->second].members.push_back(member);
    }
    return groups;
}

}  // namespace tetray
