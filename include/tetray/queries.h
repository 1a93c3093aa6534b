// The questions that a committed scene answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tetray/asset.h"
#include "tetray/batches.h"
#include "tetray/device.h"
#include "tetray/traversable.h"

namespace tetray {

class SceneFrame;
class Snapshot;

/// The most rays in one query.
inline constexpr std::size_t max_batch_size = 0xFFFFFFFF;

/// Every crossing of a batch of rays. Those of ray `i` are `hits[offsets[i]]` up to `hits[offsets[i + 1]]`,
/// nearest first.
struct Crossings {
    std::vector<std::size_t> offsets;
    std::vector<Hit> hits;
};

/// Says whether a crossing of the batch's ray of this index counts. It is asked at most once about each, in
/// no order and from many threads, and may itself query or throw. Only a CPU scene takes one.
using Filter = std::function<bool(std::size_t ray, const Hit& hit)>;

/// What `Scene` and `Snapshot` share. Queries may run from many threads at once, and return when their work
/// is done. Batches may lie in host memory or in the memory of the device, where they are used in place.
class Queries {
public:
    /// The frame that a query would see now.
    Snapshot current() const;

    /// The closest hit of each ray. Neighbouring rays that travel together are traced faster.
    void intersect(const Rays& rays, Span<Hit> hits, const Filter& filter = {}) const;
    std::vector<Hit> intersect(const Rays& rays) const;
    Hit intersect(const Ray& ray) const;

    /// Whether each ray hits anything: 1 or 0.
    void occluded(const Rays& rays, Span<std::uint8_t> results, const Filter& filter = {}) const;
    bool occluded(const Ray& ray) const;

    /// Every hit of each ray. A crossing at a shared edge or vertex is reported once.
    Crossings intersect_all(const Rays& rays, const Filter& filter = {}) const;
    /// The same in the caller's memory. There is one more offset than there are rays, and `make_room` is
    /// called once, with the number of hits.
    void intersect_all(const Rays& rays, Span<std::size_t> offsets,
                       const std::function<Span<Hit>(std::size_t)>& make_room,
                       const Filter& filter = {}) const;

    /// How many hits `intersect_all` would give each ray.
    void count_crossings(const Rays& rays, Span<std::uint32_t> counts, const Filter& filter = {}) const;

    /// Traces as `intersect` does, and counts the work. The other queries pay nothing for these counters.
    void count_work(const Rays& rays, Span<RayCost> costs) const;

    /// Whether each point is inside some copy: 1 or 0. It is if both ways along a line from it cross that
    /// copy an odd number of times, so copies may overlap, and a lone sheet has no inside. This and the next
    /// two see whole triangles from both sides, whatever their alpha and culling.
    void contains(const Probes& probes, Span<std::uint8_t> results) const;

    /// The nearest point of the posed surfaces, with ties as for `Hit`.
    void closest_points(const Probes& probes, Span<ClosestPoint> points) const;

    /// The distance to that point, negative inside. It is infinite beyond `Probe::radius`.
    void signed_distances(const Probes& probes, Span<float> distances) const;

    /// The surface at each hit. A hit of an earlier commit gives its point on what now has its instance
    /// number, or counts as a miss if its copy has since changed its form or cage.
    void surfaces(Span<const Hit> hits, Span<SurfacePoint> points, Shading shading = Shading::smooth) const;
    SurfacePoint surface(const Hit& hit) const;

    /// How fast the point of each hit moves at its time, in world units a second; zero for a miss. It is an
    /// error if the frame has no duration, since an instant holds no motion.
    void velocities(Span<const Hit> hits, Span<Vec3> results) const;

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

    /// Each is an error on the other device.
    Traversable traversable() const;
    CudaTraversable cuda_traversable() const;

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
