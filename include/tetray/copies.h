// Edits over ranges of copies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "tetray/asset.h"
#include "tetray/ray.h"
#include "tetray/wind.h"

namespace tetray {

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

/// A handle to the copies that one `Scene::add` made, or to a slice of them. No edit moves or renumbers a
/// copy. A removed copy keeps its place in the handle's arrays, where its entries are checked but not used; a
/// handle whose copies are all removed is stale, and using it is an error.
///
/// Arrays cover all the copies, one after the other, and are read before the call returns. They may lie in
/// host memory or in the memory of the scene's device. With `keys` above 1, each copy has that many sets of
/// values in turn, spread evenly over `CommitOptions::duration`.
///
/// A number in host memory that is NaN, infinite or beyond `max_coordinate` is an error. In GPU memory it
/// makes the commit leave that copy out and report it.
class Copies {
public:
    /// What the library knows the copies by.
    struct Name {
        std::uint64_t serial;
        std::uint32_t group, first, count;
    };

    /// `Hit::instance` of the first copy; the others follow on.
    std::uint32_t first_instance() const { return name_.first; }
    std::size_t size() const { return name_.count; }
    bool is_stale() const;

    Copies slice(std::size_t first, std::size_t count) const;
    Copies operator[](std::size_t copy) const { return slice(copy, 1); }

    /// This and the next four describe the first copy that is not removed.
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

    /// The triangles that rays see of one copy at the start of the last commit's frame; only positions and
    /// triangles are filled in. Without a cage they are the model's own, or its level of detail's. With one
    /// they are the pieces that it cut, which share a vertex wherever they meet. Alpha masks are not applied,
    /// and a copy that was removed or left out is empty. It is a query: uncommitted edits are an error.
    Mesh posed_mesh(std::size_t copy) const;
    /// Likewise the faces of that copy's tetrahedra, each once; empty in any other form.
    Mesh posed_cage(std::size_t copy) const;

    /// Object to world. Each must be invertible. From key to key a copy turns the shorter way about its own
    /// origin, at an even rate, and may not become mirrored. A copy keeps its bend when it is moved.
    void set_transforms(Span<const Transform> transforms, std::uint32_t keys = 1);
    void set_transforms(Span<const PreciseTransform> transforms, std::uint32_t keys = 1);

    /// This and the next two take one value for each copy, or one for all.
    /// See `Ray::mask`. All bits are set at first.
    void set_masks(Span<const std::uint32_t> masks);
    /// See `Hit::id`.
    void set_ids(Span<const std::uint32_t> ids);
    /// What `Scene::add_material` returned, in place of the model's materials; `no_id` restores those. Alpha
    /// masks stay the model's.
    void set_materials(Span<const std::uint32_t> materials);

    void set_culling(Culling culling);

    /// Clips, joints and given vertices end with the old asset. Everything else stays, wind too.
    void set_asset(const Asset& asset);

    /// Later copies may get their instance numbers.
    void remove();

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
    void set_joints(Span<const Transform> joints, Span<const float> morph_weights = {},
                    std::uint32_t keys = 1);

    /// Poses each copy's `Asset::cage_vertices`, in object space. Replaces wind and clip.
    void set_cage_vertices(Span<const Vec3> vertices, std::uint32_t keys = 1);

    /// Poses each copy's `Asset::rest_positions`, in object space. Replaces wind and clip.
    void set_vertices(Span<const Vec3> vertices, std::uint32_t keys = 1);

    /// Returns the copies to the default pose: no wind, clip or given vertices.
    void set_still();

private:
    friend class Scene;
    Copies(std::shared_ptr<SceneState> scene, Name name) : scene_(std::move(scene)), name_(name) {}

    std::shared_ptr<SceneState> scene_;
    Name name_;
};

}  // namespace tetray
