// Sorts a table's rays by the origin that they need, and then by time.
#pragma once

#include <cstddef>
#include <vector>

#include "io/tables/ray_table.h"
#include "tetray/animated_scene.h"

namespace tetray::cli {

/// Rays that one `Scene::origin` serves.
struct RayGroup {
    Vec3d origin;
    std::vector<std::size_t> rows;  ///< By ascending time, if the table has times.
};

/// There is at least one group, and only one unless both the rays and the copies lie kilometres apart. `time`
/// is for a table without times.
std::vector<RayGroup> group_rays(const RayTable& table, const AnimatedScene& scene, double time);

}  // namespace tetray::cli
