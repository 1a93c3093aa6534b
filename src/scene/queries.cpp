#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/fail.h"
#include "device/staged.h"
#include "scene/scene_frame.h"
#include "trace/precise_rays.h"
#include "trace/surface.h"

namespace tetray {
namespace {

using Holder = std::shared_ptr<const SceneFrame>;

/// Calls `run(inputs, outputs)` with both arrays on the device, and waits for it.
template <class Input, class Output, class Work>
void run_batch(const SceneFrame& frame, Span<const Input> inputs, Span<Output> outputs, const Work& work) {
    if (inputs.size() != outputs.size())
        fail("a query has {} inputs, but room for {} results", inputs.size(), outputs.size());
    if (inputs.empty()) return;
    const Staged staged_inputs(frame.device().backend(), inputs);
    const Staged staged_outputs(frame.device().backend(), outputs);
    work(staged_inputs.span(), staged_outputs.span());
    staged_outputs.finish();
}

template <class Query, class Output>
void trace_batch(const SceneFrame& frame, Span<const Ray> rays, Span<Output> results) {
    run_batch(frame, rays, results, [&](Span<const Ray> inputs, Span<Output> outputs) {
        const Backend& backend = frame.device().backend();
        if (counts_work<Query>) backend.set_to_zero(outputs.data(), outputs.size_bytes());
        backend.trace(frame.view(), Query{inputs, outputs});
    });
}

Buffer<Ray> rounded(const SceneFrame& frame, Span<const PreciseRay> precise) {
    Buffer<Ray> rays(frame.device(), precise.size());
    run_batch(frame, precise, rays.span(), [&](Span<const PreciseRay> inputs, Span<Ray> outputs) {
        frame.device().backend().for_each(inputs.size(),
                                          RoundRays{inputs.data(), frame.origin(), outputs.data()});
    });
    return rays;
}

/// Every hit, in no order.
std::vector<ListedHit> list_hits(const SceneFrame& frame, Span<const Ray> rays) {
    if (rays.empty()) return {};
    const Backend& backend = frame.device().backend();
    const Staged staged_rays(backend, rays);
    Buffer<std::uint64_t> counter(frame.device(), 1);
    // A guess at first; if that is too small, the count says what a second pass needs.
    for (std::size_t capacity = 4 * rays.size() + 64;;) {
        Buffer<ListedHit> list(frame.device(), capacity);
        backend.set_to_zero(counter.span().data(), sizeof(std::uint64_t));
        backend.trace(frame.view(), AllHitsQuery{staged_rays.span(), list.span(), counter.span().data()});
        const std::size_t count = counter.download().front();
        if (count > std::exchange(capacity, count)) continue;
        return to_host<ListedHit>(frame.device(), list.span().first(count));
    }
}

Crossings find_crossings(const SceneFrame& frame, Span<const Ray> rays) {
    const std::vector<ListedHit> listed = list_hits(frame, rays);
    Crossings crossings{std::vector<std::size_t>(rays.size() + 1), std::vector<Hit>(listed.size())};
    auto& [offsets, hits] = crossings;
    for (const ListedHit& entry : listed) ++offsets[entry.ray];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (const ListedHit& entry : listed) hits[--offsets[entry.ray]] = entry.hit;
    frame.device().backend().on_host([&] {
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

}  // namespace

Snapshot Queries::current() const {
    Holder holder;
    return Snapshot(frame(holder));
}

void Queries::intersect(Span<const Ray> rays, Span<Hit> hits) const {
    Holder holder;
    trace_batch<ClosestQuery>(*frame(holder), rays, hits);
}

std::vector<Hit> Queries::intersect(Span<const Ray> rays) const {
    std::vector<Hit> hits(rays.size());
    intersect(rays, hits);
    return hits;
}

Hit Queries::intersect(const Ray& ray) const {
    Hit hit;
    intersect({&ray, 1}, {&hit, 1});
    return hit;
}

void Queries::intersect(Span<const PreciseRay> rays, Span<Hit> hits) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    trace_batch<ClosestQuery>(own, rounded(own, rays).span(), hits);
}

void Queries::occluded(Span<const Ray> rays, Span<std::uint8_t> results) const {
    Holder holder;
    trace_batch<OcclusionQuery>(*frame(holder), rays, results);
}

bool Queries::occluded(const Ray& ray) const {
    std::uint8_t result = 0;
    occluded({&ray, 1}, {&result, 1});
    return result != 0;
}

void Queries::occluded(Span<const PreciseRay> rays, Span<std::uint8_t> results) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    trace_batch<OcclusionQuery>(own, rounded(own, rays).span(), results);
}

Crossings Queries::intersect_all(Span<const Ray> rays) const {
    Holder holder;
    return find_crossings(*frame(holder), rays);
}

Crossings Queries::intersect_all(Span<const PreciseRay> rays) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    return find_crossings(own, rounded(own, rays).span());
}

void Queries::count_work(Span<const Ray> rays, Span<RayCost> costs) const {
    Holder holder;
    trace_batch<CostQuery>(*frame(holder), rays, costs);
}

void Queries::surfaces(Span<const Hit> hits, Span<SurfacePoint> points) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    run_batch(own, hits, points, [&](Span<const Hit> inputs, Span<SurfacePoint> outputs) {
        own.device().backend().for_each(inputs.size(), FindSurfaces{own.view(), inputs, outputs});
    });
}

SurfacePoint Queries::surface(const Hit& hit) const {
    SurfacePoint point;
    surfaces({&hit, 1}, {&point, 1});
    return point;
}

const Device& Snapshot::device() const {
    return frame_->device();
}

Vec3d Snapshot::origin() const {
    return frame_->origin();
}

double Snapshot::duration() const {
    return frame_->duration();
}

std::vector<std::optional<Asset>> Snapshot::assets() const {
    std::vector<std::optional<Asset>> all(frame_->assets().size());
    std::ranges::transform(frame_->assets(), all.begin(),
                           [](const auto& own) { return own ? std::optional(own->asset) : std::nullopt; });
    return all;
}

Span<const Material> Snapshot::materials() const {
    return frame_->materials();
}

}  // namespace tetray
