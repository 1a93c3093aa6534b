#include "device/cuda/launch.cuh"
#include "render/stages.h"

namespace tetray::cuda {

template void launch(std::size_t, const GenerateRays&);
template void launch(std::size_t, const ShadeDirect&);
template void launch(std::size_t, const GatherSamples&);

}  // namespace tetray::cuda
