#include "embree_contender.h"

#include <tbb/parallel_for.h>

#include "core/fail.h"
#include "embree_trace.h"

namespace tetray::bench {
namespace {

constexpr std::array packet_sizes{1, 8, 16};

/// Calls `trace(first, count)` on runs of rays, in parallel.
template <class Trace>
void for_each_run(std::size_t ray_count, const Trace& trace) {
    constexpr std::size_t run_size = 256;
    tbb::parallel_for(std::size_t{0}, ray_count, run_size,
                      [&](std::size_t first) { trace(first, std::min(run_size, ray_count - first)); });
}

}  // namespace

EmbreeContender::EmbreeContender(const Workload& given, std::vector<std::string> builds)
    : workload(given), device_(rtcNewDevice("")), builds_(std::move(builds)) {
    if (!device_) fail("Embree cannot start: error {}", static_cast<int>(rtcGetDeviceError(nullptr)));
    const auto monitor = [](void* total, ssize_t change, bool) {
        *static_cast<std::atomic<std::ptrdiff_t>*>(total) += change;
        return true;
    };
    rtcSetDeviceMemoryMonitorFunction(device_.get(), monitor, &embree_bytes_);
    for (std::size_t object = 0; object < workload.scene.objects.size(); ++object) {
        for (const Transform& transform : workload.scene.objects[object].transforms)
            copies.push_back({object, transform});
    }
    answers_.view_hits.resize(workload.traces_view_rays ? workload.view_rays.size() : 0);
    answers_.shadowed.resize(workload.shadows ? workload.view_rays.size() : 0);
    answers_.diffuse_hits.resize(workload.diffuse_ray_count);
}

std::vector<std::string> EmbreeContender::settings() const {
    std::vector<std::string> all;
    for (const std::string& build : builds_) {
        for (const int size : packet_sizes)
            all.push_back(size == 1 ? build + ", single rays"
                                    : fmt::format("{}, packets of {}", build, size));
    }
    return all;
}

void EmbreeContender::use_setting(std::size_t index) {
    packet_size_ = packet_sizes[index % packet_sizes.size()];
    use_build(index / packet_sizes.size());
}

void EmbreeContender::trace() {
    // Shadow rays follow their view rays at once, while the nodes are still in the cache.
    for_each_run(answers_.view_hits.size(), [&](std::size_t first, std::size_t count) {
        const Span<const Ray> rays = Span(workload.view_rays).subspan(first, count);
        const Span<Hit> hits = Span(answers_.view_hits).subspan(first, count);
        embree_intersect(scene_.get(), packet_size_, rays, hits);
        if (!workload.shadows) return;
        std::vector<Ray> shadow_rays(count);
        for (std::size_t i = 0; i < count; ++i) shadow_rays[i] = workload.shadows->follow(rays[i], hits[i].t);
        embree_occluded(scene_.get(), packet_size_, shadow_rays,
                        Span(answers_.shadowed).subspan(first, count));
    });
    for_each_run(diffuse_rays_.size(), [&](std::size_t first, std::size_t count) {
        // Packets can help diffuse rays only if the frame has no others to choose the setting for.
        embree_intersect(scene_.get(), workload.traces_view_rays ? 1 : packet_size_,
                         Span(diffuse_rays_).subspan(first, count),
                         Span(answers_.diffuse_hits).subspan(first, count));
    });
}

RTCScene EmbreeContender::start_scene(RTCSceneFlags flags, RTCBuildQuality quality) {
    scene_ = make_scene(flags, quality);
    return scene_.get();
}

EmbreeScene EmbreeContender::make_scene(RTCSceneFlags flags, RTCBuildQuality quality) const {
    EmbreeScene made(rtcNewScene(device_.get()));
    rtcSetSceneFlags(made.get(), flags);
    rtcSetSceneBuildQuality(made.get(), quality);
    return made;
}

EmbreeGeometry EmbreeContender::make_geometry(RTCGeometryType type) const {
    return EmbreeGeometry(rtcNewGeometry(device_.get(), type));
}

EmbreeGeometry EmbreeContender::make_mesh(std::size_t vertex_count, Span<const Triangle> triangles) const {
    EmbreeGeometry mesh = make_geometry(RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetNewGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3),
                            vertex_count);
    rtcSetSharedGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.data(), 0,
                               sizeof(Triangle), triangles.size());
    return mesh;
}

Vec3* EmbreeContender::vertices_of(const EmbreeGeometry& mesh) {
    return static_cast<Vec3*>(rtcGetGeometryBufferData(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0));
}

// Wide instructions here too, so that the baseline's update is not held back by this code.
#ifdef __x86_64__
__attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#endif
static void bend(const Sway sway, const Transform to_world, Span<const Vec3> rest, Vec3* __restrict posed) {
    for (std::size_t i = 0; i < rest.size(); ++i) posed[i] = to_world.point(sway(rest[i]));
}

void EmbreeContender::pose(std::size_t instance, Instant instant, const Box& rest_bounds,
                           Span<const Vec3> rest, Vec3* posed) const {
    const Copy& copy = copies[instance];
    const Wind wind = instant.wind_of(workload.scene.objects[copy.object]);
    bend(make_sway(wind, instant.time, rest_bounds, copy.to_world, instance), copy.to_world, rest, posed);
}

void EmbreeContender::commit() {
    rtcCommitScene(scene_.get());
    if (rtcGetDeviceError(device_.get()) != RTC_ERROR_NONE)
        fail("Embree: {}", rtcGetDeviceLastErrorMessage(device_.get()));
}

}  // namespace tetray::bench
