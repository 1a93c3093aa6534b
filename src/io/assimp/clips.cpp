#include "io/assimp/clips.h"

#include <algorithm>

#include "core/fail.h"

namespace tetray::assimp {
namespace {

using Property = Channel::Property;

float to_seconds(const aiAnimation& take, double ticks) {
    return static_cast<float>(ticks / take.mTicksPerSecond);
}

template <class Key>
void add_channel(const aiAnimation& take, Span<Key> keys, Channel channel, Clip& clip) {
    for (const Key& key : keys) {
        channel.times.push_back(to_seconds(take, key.mTime));
        const auto value = from_assimp(key.mValue);
        channel.values.insert(channel.values.end(), {value.x, value.y, value.z});
        if constexpr (requires { value.w; }) channel.values.push_back(value.w);
    }
    if (!keys.empty()) clip.channels.push_back(std::move(channel));
}

/// A key lists only the blend shapes that have a key at its time, so each gets a channel of its own.
void add_morph_channels(const aiAnimation& take, const aiMeshMorphAnim& track, Run weights, Clip& clip) {
    std::vector<Channel> channels(weights.count, {.property = Property::morph_weights});
    for (const aiMeshMorphKey& key : Span(track.mKeys, track.mNumKeys)) {
        for (std::size_t i = 0; i < key.mNumValuesAndWeights; ++i) {
            if (key.mValues[i] >= weights.count) continue;
            Channel& channel = channels[key.mValues[i]];
            channel.target = weights.first + key.mValues[i];
            channel.times.push_back(to_seconds(take, key.mTime));
            channel.values.push_back(static_cast<float>(key.mWeights[i]));
        }
    }
    std::ranges::copy_if(channels, std::back_inserter(clip.channels),
                         [](const Channel& channel) { return !channel.times.empty(); });
}

/// A take can outlast its keys, but a clip ends with its last one.
void hold_until(float end, Clip& clip) {
    if (clip.channels.empty() || !(clip.duration() < end)) return;
    Channel& channel = clip.channels.front();
    const std::vector<float> last(channel.values.end() - channel.values.size() / channel.times.size(),
                                  channel.values.end());
    channel.times.push_back(end);
    channel.values.insert(channel.values.end(), last.begin(), last.end());
}

Clip read_clip(const aiAnimation& take, const Targets& targets) {
    Clip clip{.name = take.mName.C_Str()};
    if (!(take.mTicksPerSecond > 0)) {
        fail("take {:?} has the frame rate {}, but it must be above 0", clip.name, take.mTicksPerSecond);
    }
    for (const aiNodeAnim* track : Span(take.mChannels, take.mNumChannels)) {
        const auto found = targets.nodes.find(track->mNodeName.C_Str());
        if (found == targets.nodes.end()) continue;
        const std::uint32_t node = found->second;
        add_channel(take, Span(track->mPositionKeys, track->mNumPositionKeys), {Property::translation, node},
                    clip);
        add_channel(take, Span(track->mRotationKeys, track->mNumRotationKeys), {Property::rotation, node},
                    clip);
        add_channel(take, Span(track->mScalingKeys, track->mNumScalingKeys), {Property::scale, node}, clip);
    }
    for (const aiMeshMorphAnim* track : Span(take.mMorphMeshChannels, take.mNumMorphMeshChannels)) {
        // The name is the node's, a star and a number.
        const std::string name = track->mName.C_Str();
        const auto found = targets.morph_weights.find(name.substr(0, name.rfind('*')));
        if (found != targets.morph_weights.end()) add_morph_channels(take, *track, found->second, clip);
    }
    hold_until(to_seconds(take, take.mDuration), clip);
    return clip;
}

}  // namespace

std::vector<Clip> read_clips(const aiScene& scene, const Targets& targets) {
    std::vector<Clip> clips;
    for (const aiAnimation* take : Span(scene.mAnimations, scene.mNumAnimations))
        clips.push_back(read_clip(*take, targets));
    return clips;
}

}  // namespace tetray::assimp
