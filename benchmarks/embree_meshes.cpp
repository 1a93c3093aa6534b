// The baselines that hold whole meshes.
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>

#include "embree_contender.h"

namespace tetray::bench {
namespace {

class EmbreeRefit final : public EmbreeContender {
public:
    EmbreeRefit(const Workload& given, const Scene& baked) : EmbreeContender(given, {"refit"}) {
        for (const Copies& range : baked.copies()) {
            rest_bounds_.push_back(range.asset().rest_bounds());
            const Mesh& mesh = range.asset().model().mesh;
            own_bytes += Span(mesh.triangles).size_bytes() + Span(mesh.positions).size_bytes();
        }
        // Embree refits only under a scene of low quality.
        RTCScene scene = start_scene(RTC_SCENE_FLAG_DYNAMIC, RTC_BUILD_QUALITY_LOW);
        for (const Copy& copy : copies) {
            const Mesh& source = workload.scene.objects[copy.object].model->mesh;
            const EmbreeGeometry& mesh =
                meshes_.emplace_back(make_mesh(source.positions.size(), source.triangles));
            rtcSetGeometryBuildQuality(mesh.get(), RTC_BUILD_QUALITY_REFIT);
            rtcAttachGeometry(scene, mesh.get());
        }
        // The trees are built at rest, which suits all later poses best.
        move({0, true});
    }

    void update(Instant instant) override { move(instant); }

private:
    void move(Instant instant) {
        tbb::parallel_for(std::size_t{0}, copies.size(), [&](std::size_t instance) {
            const std::size_t object = copies[instance].object;
            const Span<const Vec3> rest = workload.scene.objects[object].model->mesh.positions;
            Vec3* posed = vertices_of(meshes_[instance]);
            tbb::parallel_for(tbb::blocked_range<std::size_t>(0, rest.size(), 16384), [&](const auto& range) {
                pose(instance, instant, rest_bounds_[object], rest.subspan(range.begin(), range.size()),
                     posed + range.begin());
            });
        });
        for (const EmbreeGeometry& mesh : meshes_) {
            rtcUpdateGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(mesh.get());
        }
        commit();
    }

    std::vector<Box> rest_bounds_;
    std::vector<EmbreeGeometry> meshes_;
};

class EmbreeRobust final : public EmbreeContender {
public:
    explicit EmbreeRobust(const Workload& given) : EmbreeContender(given, {"robust"}) {}

    void update(Instant /*instant*/) override {
        const Mesh& source = workload.scene.objects.front().model->mesh;
        RTCScene scene = start_scene(RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM);
        const EmbreeGeometry mesh = make_mesh(source.positions.size(), source.triangles);
        std::ranges::copy(source.positions, vertices_of(mesh));
        rtcCommitGeometry(mesh.get());
        rtcAttachGeometry(scene, mesh.get());
        commit();
        own_bytes = Span(source.triangles).size_bytes();
    }
};

}  // namespace

std::unique_ptr<Contender> make_embree_refit(const Workload& workload, const Scene& baked) {
    // Measured at 117 on the grass; the rest is for the other contenders and the system.
    constexpr double bytes_per_triangle = 160;
    double triangles = 0;
    for (const Copies& range : baked.copies())
        triangles += static_cast<double>(range.asset().model().mesh.triangles.size() * range.size());
    const double memory =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
    if (triangles * bytes_per_triangle > memory) return nullptr;
    return std::make_unique<EmbreeRefit>(workload, baked);
}

std::unique_ptr<Contender> make_embree_robust(const Workload& workload) {
    return std::make_unique<EmbreeRobust>(workload);
}

}  // namespace tetray::bench
