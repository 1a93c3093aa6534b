// Included by each library's kernels.cu, which instantiates `launch` for that library's stages.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "device/cuda/launch.h"

namespace tetray::cuda {

/// Throws unless `status` is success. `action` completes the words "cannot ...".
void check(cudaError_t status, const char* action);

inline cudaStream_t stream() {
    return static_cast<cudaStream_t>(current_stream());
}

inline constexpr unsigned stage_block_size = 128;

inline unsigned blocks_for(std::size_t count) {
    return static_cast<unsigned>((count + stage_block_size - 1) / stage_block_size);
}

template <class Stage>
__global__ void __launch_bounds__(stage_block_size) run_stage(std::size_t count, Stage stage) {
    const std::size_t i = std::size_t{blockIdx.x} * stage_block_size + threadIdx.x;
    if (i < count) stage(i);
}

template <class Stage>
void launch(std::size_t count, const Stage& stage) {
    run_stage<<<blocks_for(count), stage_block_size, 0, stream()>>>(count, stage);
    check(cudaGetLastError(), "launch a kernel");
}

}  // namespace tetray::cuda
