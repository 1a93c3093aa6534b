// The built-in models. Each stands on the origin with y up, and is measured in metres. The counts, sizes and
// random distributions of the first four define the benchmarks: only their colours are free to change.
#pragma once

#include "tetray/model.h"

namespace tetray::builtin {

/// 12,000 blades on 2 m x 2 m: 120,000 triangles.
Model grass_patch();

/// Seven levels of branches and 176,128 leaves: 1,583,776 triangles.
Model tree();

/// A closed, lumpy ball that faces along z: 408,320 triangles.
Model creature();

inline constexpr std::uint32_t max_creature_detail = 32;

/// A closed frog that faces along z, with 18 joints and the clips "hop" and "walk", which stay in place. It
/// has 6,404 triangles times the square of `detail`: 409,856 by default.
Model skinned_creature(std::uint32_t detail = 8);

/// Ground that is level within `plain_radius` of the origin, and rises to hills and mountains beyond.
Model terrain(float plain_radius);

}  // namespace tetray::builtin
