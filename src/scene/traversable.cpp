#include "tetray/traversable.h"

#include "core/fail.h"
#include "scene/scene_frame.h"
#include "trace/probes.h"
#include "trace/surface.h"

namespace tetray {
namespace {

template <class Query, class Result>
Result trace_one(const SceneFrame& frame, const Ray& ray) {
    Result result{};
    frame.device().backend().trace(frame.view(), {&ray, {.size = 1}}, Query{{&result}});
    return result;
}

template <class Result>
Result probe_one(const SceneFrame& frame, const Probe& probe, Result* AnswerProbes::* output) {
    Result result{};
    AnswerProbes stage{frame.view(), {nullptr, Probes(Span(&probe, 1)).arrays()}};
    stage.*output = &result;
    frame.device().backend().probe(1, stage);
    return result;
}

}  // namespace

Traversable Snapshot::traversable() const {
    if (!device().backend().is_host()) fail("the scene is on CUDA, so it has only a cuda_traversable");
    Traversable result;
    result.frame_ = frame_.get();
    return result;
}

CudaTraversable Snapshot::cuda_traversable() const {
    if (device().backend().is_host()) fail("the scene is on the CPU, so it has no cuda_traversable");
    CudaTraversable result;
    result.view_ = bit_cast<decltype(result.view_)>(frame_->view());
    return result;
}

Hit Traversable::intersect(const Ray& ray) const {
    return trace_one<ClosestQuery, Hit>(*frame_, ray);
}

bool Traversable::occluded(const Ray& ray) const {
    return trace_one<OcclusionQuery, std::uint8_t>(*frame_, ray) != 0;
}

std::uint32_t Traversable::count_crossings(const Ray& ray) const {
    return trace_one<AllHitsQuery, std::uint32_t>(*frame_, ray);
}

SurfacePoint Traversable::surface(const Hit& hit) const {
    SurfacePoint point;
    FindSurfaces{frame_->view(), {&hit, 1}, {&point, 1}}(0);
    return point;
}

bool Traversable::contains(const Probe& probe) const {
    return probe_one(*frame_, probe, &AnswerProbes::insides) != 0;
}

ClosestPoint Traversable::closest_point(const Probe& probe) const {
    return probe_one(*frame_, probe, &AnswerProbes::closest_points);
}

}  // namespace tetray
