#pragma once

#include <cstdint>

#include "trace/queries.h"

namespace tetray::cuda {

/// Queues the query on this thread's stream. `next_ray` is a zeroed counter on the device.
void trace(const SceneView& scene, const Query& query, std::uint64_t* next_ray);

}  // namespace tetray::cuda
