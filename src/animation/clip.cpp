#include "animation/clip.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/glm_bridge.h"

namespace tetray {
namespace {

Vec4 widen(Vec3 v) {
    return {v.x, v.y, v.z, 0};
}

Vec4 unit_rotation(Vec4 q) {
    const glm::quat unit(glm::normalize(to_quaternion(q)));
    return {unit.x, unit.y, unit.z, unit.w};
}

}  // namespace

float Clip::duration() const {
    float last = frames.empty() ? 0 : std::max(frames.back().time, 0.0F);
    for (const Channel& channel : channels) {
        if (!channel.times.empty()) last = std::max(last, channel.times.back());
    }
    return last;
}

std::size_t values_per_key(const Channel& channel) {
    if (channel.property == Channel::Property::rotation) return 4;
    if (channel.property != Channel::Property::morph_weights) return 3;
    const std::size_t sets = channel.interpolation == Interpolation::cubic_spline ? 3 : 1;
    return channel.values.size() / (channel.times.size() * sets);
}

float loop_time(double time, float duration) {
    return duration > 0 ? static_cast<float>(time - duration * std::floor(time / duration)) : 0;
}

ClipTable::ClipTable(const Model& model)
    : joints_(model.rig.joints), morph_defaults_(model.rig.morph_weights) {
    for (const Node& node : model.rig.nodes) {
        const std::array values{widen(node.translation), unit_rotation(node.rotation), widen(node.scale)};
        nodes_.push_back({values, node.matrix.value_or(compose(values[0], values[1], values[2])),
                          node.parent.value_or(no_index)});
    }
    for (const Clip& clip : model.clips) add_clip(clip);
    if (frame_count_ == 0) frame_tracks_.clear();
}

void ClipTable::add_clip(const Clip& clip) {
    std::map<std::uint32_t, NodeTracks> by_node;
    std::map<std::uint32_t, Track> by_weight;
    for (const Channel& channel : clip.channels) {
        // Channels often have the same times, which then stay in the cache.
        if (times_.size() < channel.times.size() ||
            !std::ranges::equal(Span(times_).last(channel.times.size()), channel.times))
            times_.insert(times_.end(), channel.times.begin(), channel.times.end());
        const auto first_time = static_cast<std::uint32_t>(times_.size() - channel.times.size());
        const std::size_t width = values_per_key(channel);
        if (channel.property != Channel::Property::morph_weights) {
            by_node[channel.target][static_cast<int>(channel.property)] =
                add_track(channel, first_time, 0, width);
            continue;
        }
        for (std::uint32_t i = 0; i < width; ++i)
            by_weight[channel.target + i] = add_track(channel, first_time, i, 1);
    }
    const auto append = [](const auto& by_target, auto& table) {
        for (const auto& [target, tracks] : by_target) table.entries.push_back({target, tracks});
        table.starts.push_back(table.entries.size());
    };
    append(by_node, node_tracks_);
    append(by_weight, morph_tracks_);

    const auto frames = static_cast<std::uint32_t>(clip.frames.size());
    frame_tracks_.push_back(
        {static_cast<std::uint32_t>(times_.size()), frames, frame_count_, Interpolation::linear});
    for (const Frame& frame : clip.frames) times_.push_back(frame.time);
    frame_count_ += frames;
    durations_.push_back(clip.duration());
}

Track ClipTable::add_track(const Channel& channel, std::uint32_t first_time, std::size_t first_component,
                           std::size_t components) {
    Track track{first_time, static_cast<std::uint32_t>(channel.times.size()),
                static_cast<std::uint32_t>(values_.size()), channel.interpolation};
    for (std::size_t first = first_component; first < channel.values.size();
         first += values_per_key(channel)) {
        std::array<float, 4> value{};
        std::copy_n(&channel.values[first], components, value.begin());
        values_.push_back(tetray::bit_cast<Vec4>(value));
    }
    angles_.resize(values_.size());
    if (channel.interpolation == Interpolation::cubic_spline) return track;

    const Span<Vec4> keys = Span(values_).subspan(track.first_value);
    if (std::ranges::count(keys, keys.front()) == std::ssize(keys)) track.key_count = 1;
    if (channel.property != Channel::Property::rotation) return track;
    std::ranges::transform(keys, keys.begin(), unit_rotation);
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (dot(keys[i - 1], keys[i]) < 0) keys[i] = keys[i] * -1;
        const Vec4 chord = keys[i] + keys[i - 1] * -1;
        angles_[track.first_value + i - 1] = 2 * std::asin(std::sqrt(dot(chord, chord)) / 2);
    }
    return track;
}

void ClipTable::sample(Span<const Play> plays, HostPose& pose) const {
    const ClipView clips = view([](const auto& array) { return Span(array); });
    pose.nodes.resize(nodes_.size());
    pose.joints.resize(joints_.size());
    pose.morph_weights.resize(morph_defaults_.size());
    pose.frames.clear();
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) pose.nodes[i] = clips.local(plays, i);
    clips.find_joints(pose.nodes.data(), pose.joints.data());
    for (std::uint32_t i = 0; i < morph_defaults_.size(); ++i)
        pose.morph_weights[i] = clips.morph_weight(plays, i);
    if (frame_tracks_.empty()) return;
    for (const Play& play : plays)
        std::ranges::copy(clips.frame_shares(play), std::back_inserter(pose.frames));
}

}  // namespace tetray
