#include "scene/drivers.h"

namespace tetray {

Drivers::Drivers(const Backend& backend)
    : backend_(&backend),
      sways_(backend),
      plays_(backend),
      nodes_(backend),
      joints_(backend),
      morph_weights_(backend),
      frames_(backend) {}

bool Drivers::prepare(const Run& run, const SceneAsset& asset, std::uint32_t keys) {
    const Motion& motion = run.motion;
    const AnimatedMesh& mesh = asset.asset.data().mesh();
    const auto shape = [this] {
        return std::tuple(view_.wind_keys, view_.rig_keys, view_.rig_poses.frames_per_copy);
    };
    const auto before = shape();
    view_.wind_keys = motion.wind ? keys : 0;
    view_.rig_keys = motion.rig == RigSource::none    ? 0
                     : motion.rig == RigSource::clips ? keys
                                                      : motion.given_keys;
    RigPosesView& poses = view_.rig_poses;
    poses.joints_per_copy = mesh.model().rig.joints.size();
    poses.weights_per_copy = mesh.model().rig.morph_weights.size();
    poses.frames_per_copy = mesh.frame_count() != 0 ? 2 * motion.plays_per_copy : 0;

    const std::size_t pose_count = std::size_t{run.ids.count} * view_.rig_keys;
    sways_.resize(std::size_t{run.ids.count} * view_.wind_keys);
    joints_.resize(pose_count * poses.joints_per_copy);
    morph_weights_.resize(pose_count * poses.weights_per_copy);
    frames_.resize(pose_count * poses.frames_per_copy);
    view_.sways = sways_.data();
    poses.joints = joints_.data();
    poses.morph_weights = morph_weights_.data();
    poses.frames = frames_.data();
    return shape() != before;
}

void Drivers::aim(Contents& contents, const Run& run, const Chosen& copies, KeyTimes times, double duration) {
    SceneAsset& asset = contents.asset_of(run);
    if (run.motion.rig == RigSource::clips) sample_clips(run, asset, copies, times);
    if (run.motion.rig == RigSource::joints) take_joints(run, copies);
    if (!run.motion.wind) return;
    auto [wind, time] = *run.motion.wind;
    wind.anchor = wind.anchor - run.inputs->wind_origin;
    PlacementsView placements = contents.placements_on_device(duration);
    placements.keys.scene_origin = run.inputs->wind_origin;
    const ChosenKeys chosen{copies.on_device(), times.count};
    backend_->for_each(chosen.size(),
                       AimWind{chosen, wind, time, times, asset.asset.rest_bounds(), run.ids.first,
                               run.inputs->wind_transforms.data(), sways_.data(), placements,
                               asset.asset.model().origin, duration});
}

void Drivers::sample_clips(const Run& run, SceneAsset& asset, const Chosen& copies, KeyTimes times) {
    const std::uint32_t per_copy = run.motion.plays_per_copy;
    const std::vector<float>& durations = asset.asset.data().mesh().clips().durations();
    const Selection on_host = copies.on_host();
    std::vector<Play> plays;
    plays.reserve(std::size_t{copies.size()} * times.count * per_copy);
    for (std::uint32_t entry = 0; entry < copies.size(); ++entry) {
        const auto own = Span(run.inputs->plays).subspan(std::size_t{on_host[entry]} * per_copy, per_copy);
        for (std::uint32_t key = 0; key < times.count; ++key) {
            for (const auto& [clip, weight, offset, speed] : own)
                plays.push_back({clip, weight, loop_time(offset + speed * times[key], durations[clip])});
        }
    }
    plays_.assign(plays);
    const ChosenKeys chosen{copies.on_device(), times.count};
    const ClipView& clips = asset.resident.clips();
    nodes_.resize(chosen.size() * clips.nodes.size());
    const SampleClips stage{chosen, clips, plays_.span(), per_copy, nodes_.data(), view_.rig_poses};
    backend_->for_each(chosen.size() * stage.items_per_key(), stage);
    backend_->for_each(chosen.size(), FindJoints{chosen, clips, nodes_.data(), joints_.data()});
}

void Drivers::take_joints(const Run& run, const Chosen& copies) {
    // The chosen copies ascend.
    const std::size_t first = copies.on_host()[0], count = copies.on_host()[copies.size() - 1] + 1 - first;
    const auto take = [&]<class T>(const DeviceArray<T>& from, const DeviceArray<T>& to) {
        const std::size_t per_copy = to.size() / run.ids.count;
        backend_->copy(to.data() + first * per_copy, from.data() + first * per_copy,
                       count * per_copy * sizeof(T));
    };
    take(run.inputs->joints, joints_);
    take(run.inputs->morph_weights, morph_weights_);
}

std::size_t Drivers::bytes() const {
    return sways_.bytes() + plays_.bytes() + nodes_.bytes() + joints_.bytes() + morph_weights_.bytes() +
           frames_.bytes();
}

}  // namespace tetray
