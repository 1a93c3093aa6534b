// Queries from inside your own loops and CUDA kernels.
#pragma once

#include <cstdint>

#include "tetray/ray.h"

#ifdef __CUDACC__
#define TETRAY_ON_CUDA __device__
#else
#define TETRAY_ON_CUDA
#endif

namespace tetray {

class SceneFrame;

/// Stands for a `Snapshot` on the CPU, for as long as that lives. Each function answers for one ray or point
/// on the calling thread, takes no lock, and gives the same bits as the batch query of its name.
class Traversable {
public:
    Hit intersect(const Ray& ray) const;
    bool occluded(const Ray& ray) const;
    std::uint32_t count_crossings(const Ray& ray) const;
    SurfacePoint surface(const Hit& hit) const;
    bool contains(const Probe& probe) const;
    ClosestPoint closest_point(const Probe& probe) const;

private:
    friend class Snapshot;

    const SceneFrame* frame_ = nullptr;
};

/// The same for a snapshot on CUDA. Pass it to a kernel by value. That code links `tetray::device` and is
/// compiled as relocatable device code; its other flags do not affect the results.
class CudaTraversable {
public:
    TETRAY_ON_CUDA Hit intersect(const Ray& ray) const;
    TETRAY_ON_CUDA bool occluded(const Ray& ray) const;
    TETRAY_ON_CUDA std::uint32_t count_crossings(const Ray& ray) const;
    TETRAY_ON_CUDA SurfacePoint surface(const Hit& hit) const;
    TETRAY_ON_CUDA bool contains(const Probe& probe) const;
    TETRAY_ON_CUDA ClosestPoint closest_point(const Probe& probe) const;

private:
    friend class Snapshot;

    std::array<std::uint64_t, 8> view_{};
};

}  // namespace tetray
