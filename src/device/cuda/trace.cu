#include "device/cuda/trace.h"
namespace tetray::cuda {
void trace(const SceneView&, const Query&, std::uint64_t*) {}
}  // namespace tetray::cuda
