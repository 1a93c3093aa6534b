#pragma once

#include <algorithm>
#include <cstdint>

#include "device/backend.h"

namespace tetray {

/// A GPU needs many rays to be busy, and those of a core should stay in its cache.
inline std::uint32_t rays_per_batch(const Backend& backend, std::uint32_t per_thread) {
    constexpr std::uint32_t on_a_gpu = 1U << 21;
    if (!backend.is_host()) return on_a_gpu;
    const int threads = backend.on_host([] { return tbb::this_task_arena::max_concurrency(); });
    return std::min(per_thread * static_cast<std::uint32_t>(threads), on_a_gpu);
}

}  // namespace tetray
