#pragma once

#include <cstddef>

namespace tetray::cuda {

/// This thread's `cudaStream_t`: see `UseStream`.
void*& current_stream();

/// Queues `stage(i)` for each i below `count` on this thread's stream. Defined in `launch.cuh`.
template <class Stage>
void launch(std::size_t count, const Stage& stage);

}  // namespace tetray::cuda
