// The questions that a committed scene answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tetray/asset.h"
#include "tetray/device.h"
#include "tetray/ray.h"

namespace tetray {

class SceneFrame;
class Snapshot;

/// Every crossing of a batch of rays. Those of ray `i` are `hits[offsets[i]]` up to `hits[offsets[i + 1]]`,
/// nearest first.
struct Crossings {
    std::vector<std::size_t> offsets;
    std::vector<Hit> hits;
};

/// What `Scene` and `Snapshot` share. Queries may run from many threads at once, and return when their work
/// is done. Batches may lie in host memory or in the memory of the device, where they are used in place.
class Queries {
public:
    /// The frame that a query would see now.
    Snapshot current() const;

    /// The closest hit of each ray. Neighbouring rays that travel together are traced faster.
    void intersect(Span<const Ray> rays, Span<Hit> hits) const;
    std::vector<Hit> intersect(Span<const Ray> rays) const;
    Hit intersect(const Ray& ray) const;
    void intersect(Span<const PreciseRay> rays, Span<Hit> hits) const;

    /// Whether each ray hits anything: 1 or 0.
    void occluded(Span<const Ray> rays, Span<std::uint8_t> results) const;
    bool occluded(const Ray& ray) const;
    void occluded(Span<const PreciseRay> rays, Span<std::uint8_t> results) const;

    /// Every hit of each ray. A crossing at a shared edge or vertex is reported once.
    Crossings intersect_all(Span<const Ray> rays) const;
    Crossings intersect_all(Span<const PreciseRay> rays) const;

    /// Traces as `intersect` does, and counts the work. The other queries pay nothing for these counters.
    void count_work(Span<const Ray> rays, Span<RayCost> costs) const;

    /// The surface at each hit. A hit of an earlier commit gives its point on what now has its instance
    /// number, or counts as a miss if its copy has since changed its form or cage.
    void surfaces(Span<const Hit> hits, Span<SurfacePoint> points) const;
    SurfacePoint surface(const Hit& hit) const;

protected:
    Queries() = default;
    Queries(const Queries&) = default;
    Queries& operator=(const Queries&) = default;
    ~Queries() = default;

private:
    /// It may use `holder` to keep the frame as it is.
    virtual const std::shared_ptr<const SceneFrame>& frame(
        std::shared_ptr<const SceneFrame>& holder) const = 0;
};

/// One commit's frame, which later edits and commits leave as it is. It may outlive its scene. While it
/// lives, commits work on a second frame, so the scene holds twice the memory for its copies.
class Snapshot final : public Queries {
public:
    explicit Snapshot(std::shared_ptr<const SceneFrame> frame) : frame_(std::move(frame)) {}

    const Device& device() const;
    /// See `Scene::origin`.
    Vec3d origin() const;
    /// See `CommitOptions::duration`.
    double duration() const;

    /// By `SurfacePoint::asset`. A place that no copy uses is empty.
    std::vector<std::optional<Asset>> assets() const;
    /// By `SurfacePoint::material_override`.
    Span<const Material> materials() const;

private:
    const std::shared_ptr<const SceneFrame>& frame(
        std::shared_ptr<const SceneFrame>& /*holder*/) const override {
        return frame_;
    }

    std::shared_ptr<const SceneFrame> frame_;
};

}  // namespace tetray
