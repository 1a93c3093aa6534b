#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/fail.h"
#include "device/staged.h"
#include "scene/scene_state.h"
#include "trace/surface.h"

namespace tetray {
namespace {

/// Calls `run(snapshot, inputs, outputs)` with both arrays on the device, and waits for it.
template <class Input, class Output, class Run>
void run_batch(const SceneState& scene, Span<const Input> inputs, Span<Output> outputs, const Run& run) {
    const Snapshot& snapshot = scene.committed();
    if (inputs.size() != outputs.size())
        fail("a query has {} inputs, but room for {} results", inputs.size(), outputs.size());
    if (inputs.empty()) return;
    const Staged staged_inputs(scene.device.backend(), inputs);
    const Staged staged_outputs(scene.device.backend(), outputs);
    run(snapshot, staged_inputs.span(), staged_outputs.span());
    staged_outputs.finish();
}

template <class Query, class Output>
void trace_batch(const SceneState& scene, Span<const Ray> rays, Span<Output> results) {
    run_batch(scene, rays, results,
              [&](const Snapshot& snapshot, Span<const Ray> inputs, Span<Output> outputs) {
                  scene.device.backend().trace(snapshot.scene, Query{inputs, outputs});
              });
}

/// Every hit, in no order.
std::vector<ListedHit> list_hits(const SceneState& scene, Span<const Ray> rays) {
    const Snapshot& snapshot = scene.committed();
    if (rays.empty()) return {};
    const Backend& backend = scene.device.backend();
    const Staged staged_rays(backend, rays);
    Buffer<std::uint64_t> counter(scene.device, 1);
    // A guess at first; if that is too small, the count says what a second pass needs.
    for (std::size_t capacity = 4 * rays.size() + 64;;) {
        Buffer<ListedHit> list(scene.device, capacity);
        backend.set_to_zero(counter.span().data(), sizeof(std::uint64_t));
        backend.trace(snapshot.scene, AllHitsQuery{staged_rays.span(), list.span(), counter.span().data()});
        const std::size_t count = counter.download().front();
        if (count > std::exchange(capacity, count)) continue;
        return to_host<ListedHit>(scene.device, list.span().first(count));
    }
}

}  // namespace

void Scene::intersect(Span<const Ray> rays, Span<Hit> hits) const {
    trace_batch<ClosestQuery>(*state_, rays, hits);
}

std::vector<Hit> Scene::intersect(Span<const Ray> rays) const {
    std::vector<Hit> hits(rays.size());
    intersect(rays, hits);
    return hits;
}

Hit Scene::intersect(const Ray& ray) const {
    Hit hit;
    intersect({&ray, 1}, {&hit, 1});
    return hit;
}

void Scene::occluded(Span<const Ray> rays, Span<std::uint8_t> results) const {
    trace_batch<OcclusionQuery>(*state_, rays, results);
}

bool Scene::occluded(const Ray& ray) const {
    std::uint8_t result = 0;
    occluded({&ray, 1}, {&result, 1});
    return result != 0;
}

Crossings Scene::intersect_all(Span<const Ray> rays) const {
    const std::vector<ListedHit> listed = list_hits(*state_, rays);
    Crossings crossings{std::vector<std::size_t>(rays.size() + 1), std::vector<Hit>(listed.size())};
    auto& [offsets, hits] = crossings;
    for (const ListedHit& entry : listed) ++offsets[entry.ray];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (const ListedHit& entry : listed) hits[--offsets[entry.ray]] = entry.hit;
    device().backend().on_host([&] {
        tbb::parallel_for(std::size_t{0}, rays.size(), [&crossings](std::size_t ray) {
            const auto own =
                Span(crossings.hits).first(crossings.offsets[ray + 1]).subspan(crossings.offsets[ray]);
            std::ranges::sort(own, {}, [](const Hit& hit) {
                return std::tuple(hit.t, hit.instance, hit.triangle, hit.piece);
            });
        });
    });
    return crossings;
}

void Scene::count_work(Span<const Ray> rays, Span<RayCost> costs) const {
    run_batch(*state_, rays, costs,
              [&](const Snapshot& snapshot, Span<const Ray> inputs, Span<RayCost> outputs) {
                  device().backend().set_to_zero(outputs.data(), outputs.size_bytes());
                  device().backend().trace(snapshot.scene, CostQuery{inputs, outputs});
              });
}

void Scene::surfaces(Span<const Hit> hits, Span<SurfacePoint> points) const {
    run_batch(*state_, hits, points,
              [&](const Snapshot& snapshot, Span<const Hit> inputs, Span<SurfacePoint> outputs) {
                  device().backend().for_each(inputs.size(),
                                              FindSurfaces{snapshot.scene.instances, snapshot.transforms,
                                                           snapshot.motions, inputs, outputs});
              });
}

SurfacePoint Scene::surface(const Hit& hit) const {
    SurfacePoint point;
    surfaces({&hit, 1}, {&point, 1});
    return point;
}

}  // namespace tetray
