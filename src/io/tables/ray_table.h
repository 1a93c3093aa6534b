// Rays as a table: ox, oy, oz, dx, dy, dz and, optionally, time.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tetray/ray.h"

namespace tetray {

inline constexpr std::array<std::string_view, 7> ray_columns{"ox", "oy", "oz", "dx", "dy", "dz", "time"};
inline constexpr std::size_t time_column = 6;

/// One ray's values, in the order of `ray_columns`.
using RayRow = std::array<double, ray_columns.size()>;

inline Ray to_ray(const RayRow& row) {
    const auto at = [&](std::size_t column) { return static_cast<float>(row[column]); };
    return {.origin = {at(0), at(1), at(2)}, .direction = {at(3), at(4), at(5)}, .time = at(time_column)};
}

struct RayTable {
    std::vector<Ray> rays;
    std::vector<double> times;  ///< Seconds, to more digits than `Ray::time` holds. Empty without the column.
    std::vector<std::string> ignored_columns;
};

/// Reads a .npy file of shape (N, 6) or (N, 7), or under any other extension a table in text, in parallel.
RayTable read_rays(const std::filesystem::path& path);

}  // namespace tetray
