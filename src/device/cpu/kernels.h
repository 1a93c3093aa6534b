#pragma once

#include <cstddef>
#include <cstdint>

#include "trace/queries.h"

namespace tetray {
struct AnswerProbes;
}

namespace tetray::cpu {

/// Long enough that the end of a task, when its lists run dry, costs little.
inline constexpr std::size_t most_rays_per_task = 4096;

/// The kernels of one instruction set.
struct Kernels {
    std::int64_t highway_target;
    /// A workspace serves one thread at a time. It is too large for a stack.
    void* (*create_workspace)();
    void (*destroy_workspace)(void* workspace);
    /// Traces at most `most_rays_per_task` rays, on the calling thread.
    void (*trace)(const SceneView& scene, const Query& query, void* workspace);
    void (*probe)(const AnswerProbes& stage, std::size_t begin, std::size_t end);
};

/// Each is defined by one compilation of kernels.cpp; the last two only on x86-64.
extern const Kernels baseline_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;

}  // namespace tetray::cpu
