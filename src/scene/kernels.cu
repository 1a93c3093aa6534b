// The stages of tetray::core, as CUDA kernels.
#include "bvh/morton_build.h"
#include "bvh/regroup.h"
#include "cage/posed_bounds.h"
#include "device/cuda/launch.cuh"
#include "scene/pose_stages.h"
#include "trace/crossings.h"
#include "trace/surface.h"
#include "trace/velocity.h"

namespace tetray::cuda {

template void launch(std::size_t, const CopyWords&);
template void launch(std::size_t, const RoundTransforms&);
template void launch(std::size_t, const ResolveTransforms&);
template void launch(std::size_t, const AimWind&);
template void launch(std::size_t, const SampleClips&);
template void launch(std::size_t, const FindJoints&);
template void launch(std::size_t, const PoseVertices&);
template void launch(std::size_t, const MeasureDrift&);
template void launch(std::size_t, const FindAllowances&);
template void launch(std::size_t, const RefitLevel<SweptBounds<GroupBounds>>&);
template void launch(std::size_t, const RefitLevel<SweptBounds<TriangleBounds>>&);
template void launch(std::size_t, const MeasureTrees&);
template void launch(std::size_t, const PlaceInstances&);
template void launch(std::size_t, const AdoptNodes&);
template void launch(std::size_t, const AnnounceClimbs&);
template void launch(std::size_t, const RefitNodes&);
template void launch(std::size_t, const WriteRecords&);
template void launch(std::size_t, const ClimbAndRefit&);
template void launch(std::size_t, const InsertStrays&);
template void launch(std::size_t, const SurveyBoxes&);
template void launch(std::size_t, const FindMortonCodes&);
template void launch(std::size_t, const DivideByCodes&);
template void launch(std::size_t, const PlaceCrossings&);
template void launch(std::size_t, const SortCrossings&);
template void launch(std::size_t, const FindVelocities&);
template void launch(std::size_t, const FindSurfaces&);

}  // namespace tetray::cuda
