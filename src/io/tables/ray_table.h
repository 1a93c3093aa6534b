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

/// Leaves the time out, since a float would not hold a clock's.
inline PreciseRay to_ray(const RayRow& row) {
    return {.origin = {row[0], row[1], row[2]}, .direction = to_float({row[3], row[4], row[5]})};
}

struct RayTable {
    std::vector<PreciseRay> rays;
    std::vector<double> times;  ///< Seconds. Empty without the column.
    std::vector<std::string> ignored_columns;
};

/// Reads a .npy file of shape (N, 6) or (N, 7), or under any other extension a table in text, in parallel.
RayTable read_rays(const std::filesystem::path& path);

}  // namespace tetray
