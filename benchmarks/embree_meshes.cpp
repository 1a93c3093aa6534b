// The baselines that hold whole meshes.
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "embree_contender.h"
#include "skin.h"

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
        if (workload.plays_clip) own_bytes += skin_.emplace(baked.copies().front().asset()).bytes();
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
    /// Calls `write(first, posed)` on runs of a copy's vertices, in parallel.
    template <class Write>
    void for_each_run(std::size_t instance, const Write& write) const {
        const std::size_t count =
            workload.scene.objects[copies[instance].object].model->mesh.positions.size();
        const Span<Vec3> posed(vertices_of(meshes_[instance]), count);
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 16384), [&](const auto& range) {
            write(range.begin(), posed.subspan(range.begin(), range.size()));
        });
    }

    void sway(Instant instant) const {
        tbb::parallel_for(std::size_t{0}, copies.size(), [&](std::size_t instance) {
            const std::size_t object = copies[instance].object;
            const Span<const Vec3> rest = workload.scene.objects[object].model->mesh.positions;
            for_each_run(instance, [&](std::size_t first, Span<Vec3> posed) {
                pose(instance, instant, rest_bounds_[object], rest.subspan(first, posed.size()),
                     posed.data());
            });
        });
    }

    void play(const Skin& skin, Instant instant) const {
        const ObjectDescription& crowd = workload.scene.objects.front();
        const std::optional<std::size_t> clip = instant.is_calm ? std::nullopt : crowd.clip;
        const std::vector<double> times = instant.clip_times(crowd);
        tbb::parallel_for(std::size_t{0}, copies.size(), [&](std::size_t instance) {
            const Skin::Pose own = skin.pose(clip, times[instance], copies[instance].to_world);
            for_each_run(instance,
                         [&](std::size_t first, Span<Vec3> posed) { skin.apply(own, first, posed); });
        });
    }

    void move(Instant instant) {
        if (skin_) {
            play(*skin_, instant);
        } else {
            sway(instant);
        }
        for (const EmbreeGeometry& mesh : meshes_) {
            rtcUpdateGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(mesh.get());
        }
        commit();
    }

    std::optional<Skin> skin_;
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

/// Bytes that can be had without swapping, or all of the memory where the system does not say.
double available_memory() {
    std::ifstream figures("/proc/meminfo");
    double kibibytes = 0;
    for (std::string word; figures >> word;) {
        if (word == "MemAvailable:" && figures >> kibibytes) return kibibytes * 1024;
    }
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
}

}  // namespace

std::unique_ptr<Contender> make_embree_refit(const Workload& workload, const Scene& baked) {
    // Measured at 117 on the grass; the rest is for building, rays and hits.
    constexpr double bytes_per_triangle = 130;
    double triangles = 0;
    for (const Copies& range : baked.copies())
        triangles += static_cast<double>(range.asset().model().mesh.triangles.size() * range.size());
    if (triangles * bytes_per_triangle > available_memory()) return nullptr;
    return std::make_unique<EmbreeRefit>(workload, baked);
}

std::unique_ptr<Contender> make_embree_robust(const Workload& workload) {
    return std::make_unique<EmbreeRobust>(workload);
}

}  // namespace tetray::bench
