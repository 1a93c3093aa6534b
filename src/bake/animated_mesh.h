// A checked model, with its rig and clips laid out for posing.
#pragma once

#include <cstdint>
#include <vector>

#include "animation/clip.h"
#include "tetray/model.h"

namespace tetray {

class AnimatedMesh {
public:
    /// Checks the model, and finds its default pose.
    explicit AnimatedMesh(Model model);

    const Model& model() const { return model_; }
    const ClipTable& clips() const { return clips_; }
    const HostPose& default_pose() const { return default_pose_; }

    /// Whether it has joints, morph targets or frames.
    bool has_rig() const {
        return !model_.rig.influences.empty() || !morph_starts_.empty() || !frame_offsets_.empty();
    }
    std::size_t frame_count() const { return frame_offsets_.size() / model_.mesh.positions.size(); }

    /// `share(vector)` gives each array that posing needs as the view's reader sees it.
    template <class Share>
    RigView rig(const Share& share) const {
        return {share(model_.mesh.positions), share(model_.mesh.normals), model_.rig.influences_per_vertex,
                share(model_.rig.influences), share(morph_starts_),       share(morph_offsets_),
                share(frame_offsets_)};
    }
    RigView rig() const {
        return rig([](const auto& array) { return Span(array); });
    }

    /// The vertices in the default pose; the padded array has one spare for vector loads to run into.
    Span<const Vec3> rest_positions() const {
        return Span(rest_positions_).first(model_.mesh.positions.size());
    }
    const std::vector<Vec3>& padded_rest_positions() const { return rest_positions_; }
    const std::vector<Vec3>& rest_normals() const {
        return rest_normals_.empty() ? model_.mesh.normals : rest_normals_;
    }
    const Box& rest_bounds() const { return rest_bounds_; }
    /// What errors are fractions of. A mesh that is only a point has 1.
    float diagonal() const { return max_abs(rest_bounds_.extent()) > 0 ? length(rest_bounds_.extent()) : 1; }

private:
    void tabulate_morphs();
    void tabulate_frames();
    void pose_at_rest();

    Model model_;
    ClipTable clips_;
    HostPose default_pose_;
    std::vector<std::uint32_t> morph_starts_;
    std::vector<MorphOffset> morph_offsets_;
    std::vector<Vec3> frame_offsets_;
    std::vector<Vec3> rest_positions_;
    std::vector<Vec3> rest_normals_;  ///< Empty where the model's own serve.
    Box rest_bounds_;
};

}  // namespace tetray
