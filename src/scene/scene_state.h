// What a `Scene` and its `Copies` share.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "scene/cage_meshes.h"
#include "scene/top_tree.h"

namespace tetray {

/// What has been edited since the last commit that finished.
struct PendingWork {
    bool placements = true;
    bool batches = true;
    /// Wind and clips leave copies about where they stand, so the tree over them stays good. Any other edit
    /// may not.
    bool rebuild = true;
};

/// One batch's run of an array over all copies.
template <class Array>
auto part_of(Array& all, const Batch& batch) {
    return Span(all).subspan(batch.first_instance(), batch.size());
}

class SceneState {
public:
    explicit SceneState(const Device& chosen) : device(chosen), top_tree(chosen) {}

    /// Returns the new batch's index.
    std::size_t add(const Asset& asset, Span<const Transform> transforms);
    void set_transforms(std::size_t index, Span<const Transform> transforms);
    void set_masks(std::size_t index, Span<const std::uint32_t> masks);
    void set_wind(std::size_t index, const Wind& wind, double time);
    void set_clip(std::size_t index, std::size_t clip, Span<const double> times);
    void set_clips(std::size_t index, Span<const Playback> playbacks, double time);
    void set_joints(std::size_t index, Span<const Transform> joints, Span<const float> morph_weights);
    void set_vertices(std::size_t index, Form form, Span<const Vec3> vertices);
    void set_still(std::size_t index);

    CommitStats commit(const std::optional<Viewpoint>& viewpoint);

    /// Throws if there are uncommitted edits.
    const Snapshot& committed() const;

    Device device;
    std::map<const AssetData*, ResidentAsset> residents;
    std::vector<Batch> batches;
    Placements placements;
    TopTree top_tree;
    PendingWork pending;
    std::optional<Snapshot> snapshot;
    std::vector<std::uint32_t> left_out;  ///< By the last commit, ascending.

    /// Made by the first `Copies::posed_mesh` or `posed_cage` that needs them, for all later ones.
    LazyMap<const Cage*, JoinedPieces> joined_pieces;
    LazyMap<const Cage*, std::vector<Triangle>> cage_faces;

private:
    void move(Batch& batch, const Motion& motion, std::optional<std::uint32_t> plays_per_copy = {});
};

}  // namespace tetray
