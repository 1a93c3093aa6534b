#pragma once

#include "workload.h"

namespace tetray::bench {

/// Lets a flight's copies wander, leave and arrive for many frames, and prints how the scene then compares
/// with a fresh one.
void wander(const Workload& workload, const Device& device, int frames, bool as_json);

}  // namespace tetray::bench
