// Edit, commit, query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tetray/asset.h"
#include "tetray/device.h"
#include "tetray/ray.h"
#include "tetray/wind.h"

namespace tetray {

/// The most copies in one scene.
inline constexpr std::size_t max_instances = 200'000'000;

class SceneState;

/// How a commit traces a range of copies.
enum class Form : std::uint8_t { rigid, exact, cage };

/// One clip's part in one copy's pose. At the time t, the clip stands at `offset + speed * t` seconds, and
/// loops.
struct Playback {
    std::uint32_t clip = 0;
    float weight = 1;  ///< Against the copy's other playbacks.
    double offset = 0;
    double speed = 1;
};

inline constexpr std::size_t max_blended_clips = 16;

/// Where a picture is taken from, for choosing levels of detail. `Camera::viewpoint` gives one.
struct Viewpoint {
    Vec3 eye{0, 0, 0};
    /// What one pixel spans at a distance of 1. For a sensor, the radians between neighbouring rays.
    float pixel_size = 0;
    /// How far a level may seem to move the surface.
    float max_pixels = 1;
    /// For a flat picture, whose pixels narrow toward its corners: its axis, and how far those are from that
    /// at a distance of 1.
    Vec3 forward{0, 0, 0};
    float half_diagonal = 0;
};

/// The copies that one `Scene::add` made. Arrays cover all of them, copy after copy, and are read before the
/// call returns. They may lie in host memory or in the memory of the scene's device.
///
/// A number in host memory that is NaN, infinite or beyond `max_coordinate` is an error. In GPU memory it
/// makes the commit leave that copy out and report it.
class Copies {
public:
    /// `Hit::instance` of the first copy; the others follow on.
    std::uint32_t first_instance() const;
    std::size_t size() const;
    Asset asset() const;

    /// The form that the next commit gives these copies, after the edits so far. It may bake a cage.
    Form form() const;

    /// The tetrahedra in each copy's cage; 0 in any other form.
    std::size_t tetrahedra() const;

    /// How far that form may leave the surface from where it belongs, as a fraction of the rest bounding
    /// diagonal: measured over the model's clips, this wind at any time, or `BakeOptions::deformation`. It is
    /// 0 without a cage, and NaN for a cage under given joints, or given vertices without a deformation.
    float max_error() const;
    /// The same for each of the model's triangles. It is measured on each call.
    std::vector<float> triangle_errors() const;

    /// Each copy's level of detail in the last commit; 0 is full detail.
    std::vector<std::uint8_t> levels() const;

    /// The triangles that rays see of one copy in the last commit, in world space; only positions and
    /// triangles are filled in. Without a cage they are the model's own, or its level of detail's. With one
    /// they are the pieces that it cut, which share a vertex wherever they meet. Alpha masks are not applied,
    /// and a copy that was left out is empty. It is a query: uncommitted edits are an error.
    Mesh posed_mesh(std::size_t copy) const;
    /// Likewise the faces of that copy's tetrahedra, each once; empty in any other form.
    Mesh posed_cage(std::size_t copy) const;

    /// Object to world. Each must be invertible.
    void set_transforms(Span<const Transform> transforms);

    /// See `Ray::mask`. All bits are set at first.
    void set_masks(Span<const std::uint32_t> masks);

    /// Bends the copies as they stand at `time` seconds. It acts on top of a clip.
    void set_wind(const Wind& wind, double time);

    /// Plays a clip of the model, looping. `times` holds seconds: one for all copies, or one for each.
    void set_clip(std::size_t clip, Span<const double> times);
    void set_clip(std::size_t clip, double time) { set_clip(clip, Span<const double>(&time, 1)); }

    /// Blends clips at `time` seconds. Each copy has the same number of playbacks, up to `max_blended_clips`.
    void set_clips(Span<const Playback> playbacks, double time);

    /// Poses the rig directly, in place of a clip. Each copy has a skinning matrix for each of `Rig::joints`:
    /// the joint's transform in the model's space, times its inverse bind. Without `morph_weights`, those
    /// keep their defaults. No error is known for such poses, so they go through a cage only if `BakeOptions`
    /// asks for one.
    void set_joints(Span<const Transform> joints, Span<const float> morph_weights = {});

    /// Poses each copy's `Asset::cage_vertices`, in object space. Replaces wind and clip.
    void set_cage_vertices(Span<const Vec3> vertices);

    /// Poses each copy's `Asset::rest_positions`, in object space. Replaces wind and clip.
    void set_vertices(Span<const Vec3> vertices);

    /// Returns the copies to the default pose: no wind, clip or given vertices.
    void set_still();

private:
    friend class Scene;
    Copies(std::shared_ptr<SceneState> scene, std::size_t index) : scene_(std::move(scene)), index_(index) {}

    std::shared_ptr<SceneState> scene_;
    std::size_t index_;
};

struct CommitStats {
    double prepare_ms = 0;  ///< Baking and uploading what this commit is the first to need.
    double pose_ms = 0;     ///< Moving vertices.
    double refit_ms = 0;    ///< Refitting each bent copy's tree.
    double top_ms = 0;      ///< Refitting or building the tree over copies.
    bool top_rebuilt = false;

    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;      ///< Source triangles, over all copies.
    std::uint64_t tetrahedra = 0;     ///< Over all copies.
    std::uint64_t bytes = 0;          ///< Device memory held to pose the scene and answer a hit.
    std::uint64_t shading_bytes = 0;  ///< Device memory held only for `Scene::surfaces`.

    Box bounds;                           ///< Around all posed geometry; not always the tightest such box.
    std::vector<std::uint32_t> left_out;  ///< Instances whose vertices or transform are not usable.
};

/// Every crossing of a batch of rays. Those of ray `i` are `hits[offsets[i]]` up to `hits[offsets[i + 1]]`,
/// nearest first.
struct Crossings {
    std::vector<std::size_t> offsets;
    std::vector<Hit> hits;
};

/// Copies of assets on one device.
///
/// Queries may run from many threads at once; edits and commits need the scene to themselves. A query on
/// uncommitted edits is an error. Batches may lie in host memory or in the memory of the scene's device,
/// where they are used in place. Every call returns when its work is done.
class Scene {
public:
    explicit Scene(const Device& device = Device());

    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    Scene(Scene&&) noexcept = default;
    Scene& operator=(Scene&&) noexcept = default;
    ~Scene() = default;

    const Device& device() const;

    /// Adds one copy of the asset for each object-to-world transform.
    Copies add(const Asset& asset, Span<const Transform> transforms);
    Copies add(const Asset& asset, const Transform& transform = {}) {
        return add(asset, Span<const Transform>(&transform, 1));
    }

    /// What each `add` returned, in order.
    std::vector<Copies> copies() const;

    /// Poses and refits what was edited, and updates the tree over copies. With a viewpoint, copies far from
    /// it get coarser cages and meshes until the next commit. A hit on a simplified mesh names the model's
    /// own triangle at a nearby vertex; `surfaces` still gives the point that was hit.
    CommitStats commit(const std::optional<Viewpoint>& viewpoint = {});

    /// The closest hit of each ray. Neighbouring rays that travel together are traced faster.
    void intersect(Span<const Ray> rays, Span<Hit> hits) const;
    std::vector<Hit> intersect(Span<const Ray> rays) const;
    Hit intersect(const Ray& ray) const;

    /// Whether each ray hits anything: 1 or 0.
    void occluded(Span<const Ray> rays, Span<std::uint8_t> results) const;
    bool occluded(const Ray& ray) const;

    /// Every hit of each ray. A crossing at a shared edge or vertex is reported once.
    Crossings intersect_all(Span<const Ray> rays) const;

    /// Traces as `intersect` does, and counts the work. The other queries pay nothing for these counters.
    void count_work(Span<const Ray> rays, Span<RayCost> costs) const;

    /// The surface at each hit. A hit of an earlier commit gives its point in the new pose, or counts as a
    /// miss if its copy has since changed its form or cage.
    void surfaces(Span<const Hit> hits, Span<SurfacePoint> points) const;
    SurfacePoint surface(const Hit& hit) const;

private:
    std::shared_ptr<SceneState> state_;
};

}  // namespace tetray
