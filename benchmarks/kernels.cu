#include "device/cuda/launch.cuh"
#include "shadow_rays.h"

template void tetray::cuda::launch(std::size_t, const tetray::bench::MakeShadowRays&);
