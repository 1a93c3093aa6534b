#include "device/cuda/launch.cuh"
#include "render/sensors/camera_stages.h"
#include "render/sensors/cloud_stages.h"
#include "render/sensors/lidar_stages.h"

namespace tetray::cuda {

template void launch(std::size_t, const AimPixels&);
template void launch(std::size_t, const RetimeHits&);
template void launch(std::size_t, const WritePixels&);
template void launch(std::size_t, const FirePulses&);
template void launch(std::size_t, const ReceivePulses&);
template void launch(std::size_t, const MarkEchoes&);
template void launch(std::size_t, const WritePoints&);

}  // namespace tetray::cuda
