// Queries from inside your own loops and CUDA kernels.
#pragma once

#include <cstdint>

#include "tetray/ray.h"

#ifdef __CUDACC__
#define TETRAY_CALLABLE __host__ __device__
#else
#define TETRAY_CALLABLE
#endif

namespace tetray {

/// A plain value that stands for a `Snapshot` for as long as that lives. Each function answers for one ray or
/// point on the calling thread, with the same bits as the batch query of its name.
///
/// Only code that runs on the snapshot's device may call them. CUDA code links `tetray::device` and is
/// compiled as relocatable device code; its other flags do not affect the results.
class Traversable {
public:
    TETRAY_CALLABLE Hit intersect(const Ray& ray) const;
    TETRAY_CALLABLE bool occluded(const Ray& ray) const;
    TETRAY_CALLABLE std::uint32_t count_crossings(const Ray& ray) const;
    TETRAY_CALLABLE SurfacePoint surface(const Hit& hit) const;
    TETRAY_CALLABLE bool contains(const Probe& probe) const;
    TETRAY_CALLABLE ClosestPoint closest_point(const Probe& probe) const;

private:
    friend class Snapshot;

    std::uint64_t words_[8];
};

}  // namespace tetray
