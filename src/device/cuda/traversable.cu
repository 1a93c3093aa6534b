// Relocatable device code, for users' kernels. Compiling it here keeps their flags away from the arithmetic.
#include "tetray/traversable.h"
#include "trace/closest_point.h"
#include "trace/inside.h"
#include "trace/queries.h"
#include "trace/surface.h"

namespace tetray {
namespace {

template <class Query, class Result>
__device__ Result trace_one(const SceneView& scene, const Ray& ray) {
    Result result{};
    trace_alone(scene, Query{{&result, nullptr, {&ray, 1}}});
    return result;
}

}  // namespace

__device__ Hit CudaTraversable::intersect(const Ray& ray) const {
    return trace_one<ClosestQuery, Hit>(tetray::bit_cast<SceneView>(view_), ray);
}

__device__ bool CudaTraversable::occluded(const Ray& ray) const {
    return trace_one<OcclusionQuery, std::uint8_t>(tetray::bit_cast<SceneView>(view_), ray) != 0;
}

__device__ std::uint32_t CudaTraversable::count_crossings(const Ray& ray) const {
    return trace_one<AllHitsQuery, std::uint32_t>(tetray::bit_cast<SceneView>(view_), ray);
}

__device__ SurfacePoint CudaTraversable::surface(const Hit& hit) const {
    SurfacePoint point;
    FindSurfaces{tetray::bit_cast<SceneView>(view_), {&hit, 1}, {&point, 1}}(0);
    return point;
}

__device__ bool CudaTraversable::contains(const Probe& probe) const {
    return is_inside(tetray::bit_cast<SceneView>(view_), probe);
}

__device__ ClosestPoint CudaTraversable::closest_point(const Probe& probe) const {
    return ClosestPointSearch(tetray::bit_cast<SceneView>(view_), probe).run();
}

}  // namespace tetray
