// The Embree baselines. They differ in how they hold and update the scene, and trace alike.
#pragma once

#include <embree4/rtcore.h>

#include <atomic>
#include <memory>

#include "animation/sway.h"
#include "contender.h"
#include "tetray/model.h"

namespace tetray::bench {

struct EmbreeRelease {
    void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
    void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
    void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
};

using EmbreeScene = std::unique_ptr<RTCSceneTy, EmbreeRelease>;
using EmbreeGeometry = std::unique_ptr<RTCGeometryTy, EmbreeRelease>;

class EmbreeContender : public Contender {
public:
    /// Each of `builds` is tried with single rays and with packets.
    EmbreeContender(const Workload& workload, std::vector<std::string> builds);

    std::vector<std::string> settings() const final;
    void use_setting(std::size_t index) final;
    void set_diffuse_rays(const std::vector<Ray>& rays) final { diffuse_rays_ = rays; }
    void trace() final;
    Answers answers() const final { return answers_; }
    std::size_t bytes() const final { return embree_bytes_ + own_bytes; }

protected:
    /// One copy of one of the workload's objects.
    struct Copy {
        std::size_t object;
        Transform to_world;
    };

    virtual void use_build(std::size_t /*index*/) {}

    /// Replaces the scene that is traced, and returns it.
    RTCScene start_scene(RTCSceneFlags flags, RTCBuildQuality quality);

    EmbreeScene make_scene(RTCSceneFlags flags, RTCBuildQuality quality) const;
    EmbreeGeometry make_geometry(RTCGeometryType type) const;
    /// A mesh with room for its vertices, which reads `triangles` where they lie.
    EmbreeGeometry make_mesh(std::size_t vertex_count, Span<const Triangle> triangles) const;
    static Vec3* vertices_of(const EmbreeGeometry& mesh);

    /// Bends rest positions by the same wind as Tetray, and takes them to world space.
    void pose(std::size_t instance, Instant instant, const Box& rest_bounds, Span<const Vec3> rest,
              Vec3* posed) const;

    /// Commits the scene, and throws if Embree has met an error.
    void commit();

    const Workload& workload;
    std::vector<Copy> copies;
    std::size_t own_bytes = 0;  ///< What the baseline needs besides Embree's allocations.

private:
    std::atomic<std::ptrdiff_t> embree_bytes_ = 0;
    std::unique_ptr<RTCDeviceTy, EmbreeRelease> device_;
    EmbreeScene scene_;
    std::vector<std::string> builds_;
    int packet_size_ = 1;
    std::vector<Ray> diffuse_rays_;
    Answers answers_;
};

/// The paper's fast variant: an instance for each tetrahedron, over the pieces that Tetray baked.
std::unique_ptr<Contender> make_embree_instances(const Workload& workload, const Scene& baked);

/// The standard method: move every vertex and refit each copy. Null if that would not fit in the memory
/// that is free now.
std::unique_ptr<Contender> make_embree_refit(const Workload& workload, const Scene& baked);

/// An instance for each copy, or one array of them, in a tree that is built anew in each update.
std::unique_ptr<Contender> make_embree_swarm(const Workload& workload, const Flight& flight);

/// One still mesh in Embree's watertight mode, built anew in each update.
std::unique_ptr<Contender> make_embree_robust(const Workload& workload);

}  // namespace tetray::bench
