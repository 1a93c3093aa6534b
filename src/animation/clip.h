// A model's clips, laid out for sampling.
#pragma once

#include <cstddef>
#include <vector>

#include "animation/clip_view.h"
#include "tetray/model.h"

namespace tetray {

/// How many numbers one key of a channel holds, not counting tangents. The channel has keys.
std::size_t values_per_key(const Channel& channel);

/// Where a time falls in a clip that loops.
float loop_time(double time, float duration);

/// One copy's joints, morph weights and frames, on the host.
struct HostPose {
    std::vector<Transform> nodes, joints;
    std::vector<float> morph_weights;
    std::vector<FrameShare> frames;

    operator RigPose() const { return {joints.data(), morph_weights.data(), frames}; }
};

class ClipTable {
public:
    ClipTable() = default;
    /// The model has been checked.
    explicit ClipTable(const Model& model);

    /// `share(vector)` gives each array as the view's reader sees it.
    template <class Share>
    ClipView view(const Share& share) const {
        return {share(nodes_),
                share(joints_),
                share(morph_defaults_),
                {share(node_tracks_.starts), share(node_tracks_.entries)},
                {share(morph_tracks_.starts), share(morph_tracks_.entries)},
                share(frame_tracks_),
                share(times_),
                share(values_),
                share(angles_)};
    }

    const std::vector<float>& durations() const { return durations_; }

    /// With no plays, this is the default pose.
    void sample(Span<const Play> plays, HostPose& pose) const;

private:
    template <class Tracks>
    struct DrivenTable {
        std::vector<std::uint32_t> starts{0};
        std::vector<Driven<Tracks>> entries;
    };

    void add_clip(const Clip& clip);
    Track add_track(const Channel& channel, std::uint32_t first_time, std::size_t first_component,
                    std::size_t components);

    std::vector<NodeDefault> nodes_;
    std::vector<Joint> joints_;
    std::vector<float> morph_defaults_;
    DrivenTable<NodeTracks> node_tracks_;
    DrivenTable<Track> morph_tracks_;
    std::vector<Track> frame_tracks_;
    std::vector<float> times_;
    std::vector<Vec4> values_;
    std::vector<float> angles_;
    std::vector<float> durations_;
    std::uint32_t frame_count_ = 0;
};

}  // namespace tetray
