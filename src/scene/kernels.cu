// The stages of tetray::core, as CUDA kernels.
#include "bvh/refit.h"
#include "cage/posed_bounds.h"
#include "device/cuda/launch.cuh"
#include "scene/stages.h"
#include "trace/surface.h"

namespace tetray::cuda {

template void launch(std::size_t, const AimWind&);
template void launch(std::size_t, const SampleClips&);
template void launch(std::size_t, const FindJoints&);
template void launch(std::size_t, const PoseVertices&);
template void launch(std::size_t, const RefitLevel<GroupBounds>&);
template void launch(std::size_t, const RefitLevel<TriangleBounds>&);
template void launch(std::size_t, const RefitLevel<KnownBounds>&);
template void launch(std::size_t, const PlaceInstances&);
template void launch(std::size_t, const Summarize&);
template void launch(std::size_t, const FindSurfaces&);

}  // namespace tetray::cuda
