#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/fail.h"
#include "scene/scene_frame.h"
#include "scene/staged_rays.h"
#include "trace/crossings.h"
#include "trace/probes.h"
#include "trace/surface.h"
#include "trace/velocity.h"

namespace tetray {
namespace {

using Holder = std::shared_ptr<const SceneFrame>;

/// Calls `work(results)` with that array on the device, and waits for it.
template <class Result, class Work>
void fill_results(const SceneFrame& frame, std::size_t count, Span<Result> results, const Work& work) {
    if (count != results.size())
        fail("a query has {} inputs, but room for {} results", count, results.size());
    if (count == 0) return;
    const Staged staged(frame.device().backend(), results);
    work(staged.span().data());
    staged.finish();
}

void check_filter(const SceneFrame& frame, const Filter& filter) {
    if (filter && !frame.device().backend().is_host())
        fail("a filter needs a scene on the CPU; on CUDA, use masks, or sieve all hits");
}

class CallersFilter : ContactFilter {
public:
    CallersFilter(const SceneFrame& frame, const Filter& filter) : ContactFilter{ask}, filter_(filter) {
        check_filter(frame, filter);
    }

    const ContactFilter* get() const { return filter_ ? this : nullptr; }

private:
    static bool ask(const ContactFilter& self, const SceneView& scene, std::size_t index, const Ray& ray,
                    const Contact& contact) {
        return static_cast<const CallersFilter&>(self).filter_(
            index, contact.to_hit(scene, ray.time, scale_ray(ray).scale));
    }

    const Filter& filter_;
};

template <class Query, class Result>
void trace_batch(const SceneFrame& frame, const Rays& rays, Span<Result> results, const Filter& filter) {
    const CallersFilter callers(frame, filter);
    fill_results(frame, rays.size(), results, [&](Result* staged) {
        const Backend& backend = frame.device().backend();
        if (counts_work<Query>) backend.set_to_zero(staged, results.size_bytes());
        backend.trace(frame.view(), StagedRays(frame, rays).reader(), Query{{staged, callers.get()}});
    });
}

template <class Result>
void probe_batch(const SceneFrame& frame, const Probes& probes, Span<Result> results,
                 Result* AnswerProbes::* output) {
    fill_results(frame, probes.size(), results, [&](Result* staged) {
        const StagedRays inputs(frame, probes.arrays());
        AnswerProbes stage{frame.view(), inputs.reader()};
        stage.*output = staged;
        frame.device().backend().probe(probes.size(), stage);
    });
}

template <class Stage, class Result, class... Settings>
void for_each_hit(const SceneFrame& frame, Span<const Hit> hits, Span<Result> results, Settings... settings) {
    fill_results(frame, hits.size(), results, [&](Result* staged) {
        const Backend& backend = frame.device().backend();
        const Staged inputs(backend, hits);
        backend.for_each(hits.size(), Stage{frame.view(), inputs.span(), {staged, hits.size()}, settings...});
    });
}

/// Every hit, in no order and in several parts.
struct HitLists {
    tbb::enumerable_thread_specific<std::vector<ListedHit>> by_thread;
    std::optional<Buffer<ListedHit>> on_gpu;
    std::vector<Span<const ListedHit>> parts;
    std::size_t size = 0;

    void add(Span<const ListedHit> part) {
        parts.push_back(part);
        size += part.size();
    }
};

/// Each thread keeps a list that grows, so one pass does.
void list_on_host(const SceneFrame& frame, const Rays& rays, const Filter& filter, Span<std::uint32_t> counts,
                  HitLists& lists) {
    std::ranges::fill(counts, 0);
    trace_batch<AllHitsQuery>(frame, rays, counts, [&](std::size_t ray, const Hit& hit) {
        if (filter && !filter(ray, hit)) return false;
        lists.by_thread.local().push_back({static_cast<std::uint32_t>(ray), counts[ray]++, hit});
        return true;
    });
    for (const std::vector<ListedHit>& part : lists.by_thread) lists.add(part);
}

void list_on_gpu(const SceneFrame& frame, const Rays& rays, Span<std::uint32_t> counts, HitLists& lists) {
    const Backend& backend = frame.device().backend();
    const StagedRays staged(frame, rays);
    Buffer<std::uint64_t> total(frame.device(), 1);
    // A guess at first; if that is too small, the total says what a second pass needs.
    constexpr std::size_t spare = 1 << 22;
    for (std::size_t capacity = 4 * rays.size() + std::min(60 * rays.size(), spare);;) {
        const Span<ListedHit> list = lists.on_gpu.emplace(frame.device(), capacity).span();
        backend.set_to_zero(total.span().data(), sizeof(std::uint64_t));
        backend.trace(frame.view(), staged.reader(),
                      AllHitsQuery{{counts.data()}, list, total.span().data()});
        const std::size_t count = total.download().front();
        if (count <= std::exchange(capacity, count)) return lists.add(list.first(count));
    }
}

}  // namespace

Snapshot Queries::current() const {
    Holder holder;
    return Snapshot(frame(holder));
}

void Queries::intersect(const Rays& rays, Span<Hit> hits, const Filter& filter) const {
    Holder holder;
    trace_batch<ClosestQuery>(*frame(holder), rays, hits, filter);
}

std::vector<Hit> Queries::intersect(const Rays& rays) const {
    std::vector<Hit> hits(rays.size());
    intersect(rays, hits);
    return hits;
}

Hit Queries::intersect(const Ray& ray) const {
    Hit hit;
    intersect(Span(&ray, 1), {&hit, 1});
    return hit;
}

void Queries::occluded(const Rays& rays, Span<std::uint8_t> results, const Filter& filter) const {
    Holder holder;
    trace_batch<OcclusionQuery>(*frame(holder), rays, results, filter);
}

bool Queries::occluded(const Ray& ray) const {
    std::uint8_t result = 0;
    occluded(Span(&ray, 1), {&result, 1});
    return result != 0;
}

Crossings Queries::intersect_all(const Rays& rays, const Filter& filter) const {
    Crossings crossings{std::vector<std::size_t>(rays.size() + 1)};
    const auto make_room = [&](std::size_t count) {
        crossings.hits.resize(count);
        return Span(crossings.hits);
    };
    intersect_all(rays, crossings.offsets, make_room, filter);
    return crossings;
}

void Queries::intersect_all(const Rays& rays, Span<std::size_t> offsets,
                            const std::function<Span<Hit>(std::size_t)>& make_room,
                            const Filter& filter) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    const Backend& backend = own.device().backend();
    if (offsets.size() != rays.size() + 1)
        fail("a query has {} rays, so it needs {} offsets, not {}", rays.size(), rays.size() + 1,
             offsets.size());
    Buffer<std::uint32_t> counts(own.device(), rays.size());
    HitLists lists;
    check_filter(own, filter);
    if (rays.size() != 0)
        backend.is_host() ? list_on_host(own, rays, filter, counts.span(), lists)
                          : list_on_gpu(own, rays, counts.span(), lists);
    const Span<Hit> room = make_room(lists.size);
    if (room.size() < lists.size) fail("a query has {} hits, but room for {}", lists.size, room.size());

    fill_results(own, offsets.size(), offsets, [&](std::size_t* starts) {
        backend.set_to_zero(starts, sizeof(std::size_t));
        backend.add_up(counts.span(), starts + 1);
        fill_results(own, lists.size, room.first(lists.size), [&](Hit* hits) {
            for (const auto part : lists.parts)
                backend.for_each(part.size(), PlaceCrossings{part.data(), starts, hits});
            backend.for_each(rays.size(), SortCrossings{starts, hits});
        });
    });
}

void Queries::count_crossings(const Rays& rays, Span<std::uint32_t> counts, const Filter& filter) const {
    Holder holder;
    trace_batch<AllHitsQuery>(*frame(holder), rays, counts, filter);
}

void Queries::count_work(const Rays& rays, Span<RayCost> costs) const {
    Holder holder;
    trace_batch<CostQuery>(*frame(holder), rays, costs, {});
}

void Queries::contains(const Probes& probes, Span<std::uint8_t> results) const {
    Holder holder;
    probe_batch(*frame(holder), probes, results, &AnswerProbes::insides);
}

void Queries::closest_points(const Probes& probes, Span<ClosestPoint> points) const {
    Holder holder;
    probe_batch(*frame(holder), probes, points, &AnswerProbes::closest_points);
}

void Queries::signed_distances(const Probes& probes, Span<float> distances) const {
    Holder holder;
    probe_batch(*frame(holder), probes, distances, &AnswerProbes::signed_distances);
}

void Queries::surfaces(Span<const Hit> hits, Span<SurfacePoint> points, Shading shading) const {
    Holder holder;
    for_each_hit<FindSurfaces>(*frame(holder), hits, points, shading);
}

SurfacePoint Queries::surface(const Hit& hit) const {
    SurfacePoint point;
    surfaces({&hit, 1}, {&point, 1});
    return point;
}

void Queries::velocities(Span<const Hit> hits, Span<Vec3> results) const {
    Holder holder;
    const SceneFrame& own = *frame(holder);
    if (own.duration() == 0) fail("a frame of one instant has no velocities; commit with a duration");
    for_each_hit<FindVelocities>(own, hits, results);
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
