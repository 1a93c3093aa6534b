#pragma once

#include "tetray/ray.h"

namespace tetray {

/// One item for each ray.
struct RoundRays {
    const PreciseRay* precise;
    Vec3d scene_origin;
    Ray* rays;

    TETRAY_HD void operator()(std::size_t i) const { rays[i] = precise[i].relative_to(scene_origin); }
};

}  // namespace tetray
