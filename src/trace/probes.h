#pragma once

#include <cstddef>
#include <cstdint>

#include "trace/closest_point.h"
#include "trace/inside.h"
#include "trace/ray_reader.h"

namespace tetray {

/// The stage behind the queries about points, with one item for each. One of the outputs is given.
struct AnswerProbes {
    SceneView scene;
    RayReader probes;
    std::uint8_t* insides = nullptr;
    ClosestPoint* closest_points = nullptr;
    float* signed_distances = nullptr;

    TETRAY_HD void operator()(std::size_t i) const {
        Ray ray;
        probes.gather(i, {&ray, 1});
        const Probe probe{ray.origin, ray.tmax, ray.time, ray.mask};
        const ClosestPoint closest =
            insides == nullptr ? ClosestPointSearch(scene, probe).run() : ClosestPoint{};
        if (closest_points != nullptr) return void(closest_points[i] = closest);
        const bool inside = is_inside(scene, probe);
        if (insides != nullptr) return void(insides[i] = inside ? 1 : 0);
        signed_distances[i] = inside ? -closest.hit.t : closest.hit.t;
    }
};

}  // namespace tetray
