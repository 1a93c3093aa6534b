#pragma once

#include <memory>

#include "device/backend.h"

namespace tetray {

std::shared_ptr<const Backend> make_cpu_backend(int threads);

/// Says what the first GPU is, or why it cannot be used. Only builds with CUDA define these two.
DeviceInfo probe_cuda();
std::shared_ptr<const Backend> make_cuda_backend(DeviceInfo info, int threads);

}  // namespace tetray
