// Rigid copies of one mesh that all move in each frame.
#include <tbb/parallel_for.h>

#include <algorithm>

#include "embree_contender.h"

namespace tetray::bench {
namespace {

class EmbreeSwarm final : public EmbreeContender {
public:
    EmbreeSwarm(const Workload& given, const Flight& flight)
        : EmbreeContender(given, {"instance array", "instances"}),
          flight_(flight),
          prototype_(make_scene(RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_HIGH)) {
        const Mesh& mesh = workload.scene.objects.front().model->mesh;
        const EmbreeGeometry geometry = make_mesh(mesh.positions.size(), mesh.triangles);
        std::ranges::copy(mesh.positions, vertices_of(geometry));
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometry(prototype_.get(), geometry.get());
        rtcCommitScene(prototype_.get());
        transforms_.resize(flight.count + 1);  // Embree may read past the last.
        own_bytes = Span(transforms_).size_bytes();
    }

    void prepare(Instant instant) override {
        std::ranges::copy(flight_.all_at(instant.time), transforms_.begin());
    }

    void update(Instant /*instant*/) override {
        if (is_array_) {
            rtcUpdateGeometryBuffer(instances_.front().get(), RTC_BUFFER_TYPE_TRANSFORM, 0);
            rtcCommitGeometry(instances_.front().get());
        } else {
            tbb::parallel_for(std::size_t{0}, instances_.size(), [&](std::size_t i) {
                rtcSetGeometryTransform(instances_[i].get(), 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR,
                                        &transforms_[i]);
                rtcCommitGeometry(instances_[i].get());
            });
        }
        commit();
    }

private:
    void use_build(std::size_t index) override {
        if (!instances_.empty() && is_array_ == (index == 0)) return;
        is_array_ = index == 0;
        RTCScene scene = start_scene(RTC_SCENE_FLAG_DYNAMIC, RTC_BUILD_QUALITY_LOW);
        instances_.clear();
        while (instances_.size() < (is_array_ ? 1 : flight_.count)) {
            RTCGeometry geometry =
                instances_
                    .emplace_back(make_geometry(is_array_ ? RTC_GEOMETRY_TYPE_INSTANCE_ARRAY
                                                          : RTC_GEOMETRY_TYPE_INSTANCE))
                    .get();
            rtcSetGeometryInstancedScene(geometry, prototype_.get());
            rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
            if (is_array_) {
                rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_TRANSFORM, 0,
                                           RTC_FORMAT_FLOAT3X4_ROW_MAJOR, transforms_.data(), 0,
                                           sizeof(Transform), flight_.count);
            }
            rtcAttachGeometry(scene, geometry);
        }
    }

    const Flight& flight_;
    EmbreeScene prototype_;
    std::vector<Transform> transforms_;
    std::vector<EmbreeGeometry> instances_;
    bool is_array_ = false;
};

}  // namespace

std::unique_ptr<Contender> make_embree_swarm(const Workload& workload, const Flight& flight) {
    return std::make_unique<EmbreeSwarm>(workload, flight);
}

}  // namespace tetray::bench
