#include "ray_groups.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "device/backend.h"
#include "io/parts/origin.h"

namespace tetray::cli {
namespace {

using Cell = std::array<double, 3>;

/// Rays that start in one cell of this size share the search for their origin.
constexpr double neighbourhood = 256;

Cell cell_of(Vec3d point, double size) {
    const Vec3d scaled = point / size;
    return {std::trunc(scaled.x), std::trunc(scaled.y), std::trunc(scaled.z)};
}

void sort_by_time(std::vector<std::size_t>& rows, Span<const double> times) {
    tbb::parallel_sort(
        rows, [&](std::size_t a, std::size_t b) { return std::pair(times[a], a) < std::pair(times[b], b); });
}

}  // namespace

std::vector<RayGroup> group_rays(const RayTable& table, const AnimatedScene& scene, double time) {
    if (table.rays.empty()) return {{scene.scene().origin(), {}}};
    const auto [first_time, last_time] =
        std::ranges::minmax(table.times.empty() ? Span<const double>(&time, 1) : Span(table.times));
    std::vector<RayGroup> groups;
    std::map<Cell, std::size_t> group_of_start, group_of_origin;
    auto known = group_of_start.end();
    for (std::size_t row = 0; row < table.rays.size(); ++row) {
        Vec3d start = table.rays[row].origin;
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
        groups[known->second].rows.push_back(row);
    }
    if (table.times.empty() || !scene.moves()) return groups;
    scene.scene().device().backend().on_host([&] {
        for (RayGroup& group : groups) sort_by_time(group.rows, table.times);
    });
    return groups;
}

}  // namespace tetray::cli
