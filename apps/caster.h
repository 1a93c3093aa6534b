// Traces a table of rays, each at its own time and around an origin near it.
#pragma once

#include <cstddef>

#include "io/tables/ray_table.h"
#include "summary.h"

namespace tetray::cli {

struct CastResult {
    Crossings crossings;  ///< In the order of the table. The nearest hits have no offsets.
    CommitTimes commits;
    double trace_ms = 0;
    std::size_t origins = 0;
};

/// The table's times must be finite.
CastResult cast(const RayTable& table, AnimatedScene& scene, const CastCommand& command);

}  // namespace tetray::cli
