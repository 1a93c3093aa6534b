// Samples and blends clips. It uses only operations that round alike on every device.
#pragma once

#include <cstdint>

#include "animation/rig_view.h"

namespace tetray {

/// One clip's share in one copy's pose. A copy's weights sum to one.
struct Play {
    std::uint32_t clip;
    float weight;
    float time;  ///< Within the clip.
};

/// A node's translation, rotation or scale, a morph weight, or the frames of a cache, through one clip.
struct Track {
    std::uint32_t first_time;
    std::uint32_t key_count;
    std::uint32_t first_value;  ///< For a cache, its first frame.
    Interpolation interpolation;
};

/// The tracks that drive one node, by `Channel::Property`. A track without keys stands for the default.
using NodeTracks = std::array<Track, 3>;

/// Between two keys of a track, or on one.
struct KeyPair {
    std::uint32_t before, after;
    float fraction, span;

    TETRAY_HD KeyPair(const Track& track, const float* all_times, float time) {
        const float* times = all_times + track.first_time;
        before = 0;
        for (std::uint32_t left = track.key_count; left > 1; left -= left / 2) {
            before += times[before + left / 2] <= time ? left / 2 : 0;
        }
        after = before + (before + 1 < track.key_count && times[before] <= time ? 1 : 0);
        span = times[after] - times[before];
        fraction = span > 0 && track.interpolation != Interpolation::step ? (time - times[before]) / span : 0;
    }
};

TETRAY_HD float dot(Vec4 a, Vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Scales, rotates by a quaternion of any length, and moves.
TETRAY_HD Transform compose(Vec4 translation, Vec4 q, Vec4 scale) {
    const float norm = dot(q, q);
    const float s = norm > 0 ? 2 / norm : 0;
    const auto row = [&](float x, float y, float z, float offset) {
        return Vec4{x * scale.x, y * scale.y, z * scale.z, offset};
    };
    return {{row(1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y - q.z * q.w), s * (q.x * q.z + q.y * q.w),
                 translation.x),
             row(s * (q.x * q.y + q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z - q.x * q.w),
                 translation.y),
             row(s * (q.x * q.z - q.y * q.w), s * (q.y * q.z + q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y),
                 translation.z)}};
}

/// What drives one node or morph weight in one clip.
template <class Tracks>
struct Driven {
    std::uint32_t target;
    Tracks tracks;
};

/// Each clip's entries, in the order of their targets.
template <class Tracks>
struct DrivenView {
    Span<const std::uint32_t> starts;
    Span<const Driven<Tracks>> entries;

    /// Null if the clip leaves the target alone.
    TETRAY_HD const Tracks* find(std::uint32_t clip, std::uint32_t target) const {
        std::uint32_t first = starts[clip], left = starts[clip + 1] - first;
        // Most clips drive everything.
        if (target < left && entries[first + target].target == target) return &entries[first + target].tracks;
        if (left == 0) return nullptr;
        for (; left > 1; left -= left / 2) first += entries[first + left / 2].target <= target ? left / 2 : 0;
        return entries[first].target == target ? &entries[first].tracks : nullptr;
    }
};

/// A node where no clip drives it.
struct NodeDefault {
    std::array<Vec4, 3> values;  ///< By `Channel::Property`.
    Transform local;
    std::uint32_t parent;  ///< Or `no_index`.
};

struct ClipView {
    Span<const NodeDefault> nodes;
    Span<const Joint> joints;
    Span<const float> morph_defaults;

    DrivenView<NodeTracks> node_tracks;
    DrivenView<Track> morph_tracks;
    Span<const Track> frame_tracks;  ///< By clip; empty if none has frames.
    Span<const float> times;
    /// Linear rotation keys are of unit length, and each lies within a quarter turn of the one before.
    Span<const Vec4> values;
    Span<const float> angles;  ///< By value: from a linear rotation key to the next.

    /// A node's transform within its parent.
    TETRAY_HD Transform local(Span<const Play> plays, std::uint32_t node) const {
        std::array<Vec4, 3> sums{};
        bool is_driven = false;
        for (const Play& play : plays) {
            const NodeTracks* tracks = node_tracks.find(play.clip, node);
            is_driven |= tracks != nullptr;
            const auto property = [&](int index) {
                const bool has_keys = tracks != nullptr && (*tracks)[index].key_count != 0;
                return has_keys ? sample((*tracks)[index], play.time, index == 1) : nodes[node].values[index];
            };
            const Vec4 rotation = property(1);
            sums[0] = sums[0] + property(0) * play.weight;
            sums[1] = sums[1] + rotation * (dot(rotation, sums[1]) < 0 ? -play.weight : play.weight);
            sums[2] = sums[2] + property(2) * play.weight;
        }
        return is_driven ? compose(sums[0], sums[1], sums[2]) : nodes[node].local;
    }

    /// Turns the nodes' local transforms into the model's space, and gives the joints.
    TETRAY_HD void find_joints(Transform* node_transforms, Transform* joint_transforms) const {
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (nodes[i].parent != no_index)
                node_transforms[i] = node_transforms[nodes[i].parent] * node_transforms[i];
        }
        for (std::size_t i = 0; i < joints.size(); ++i)
            joint_transforms[i] = node_transforms[joints[i].node] * joints[i].inverse_bind;
    }

    TETRAY_HD float morph_weight(Span<const Play> plays, std::uint32_t index) const {
        float sum = 0;
        for (const Play& play : plays) {
            const Track* track = morph_tracks.find(play.clip, index);
            sum +=
                play.weight * (track != nullptr ? sample(*track, play.time, false).x : morph_defaults[index]);
        }
        return plays.empty() ? morph_defaults[index] : sum;
    }

    /// The two frames of a cache that a play lies between.
    TETRAY_HD std::array<FrameShare, 2> frame_shares(const Play& play) const {
        const Track& track = frame_tracks[play.clip];
        if (track.key_count == 0) return {};
        const KeyPair keys(track, times.data(), play.time);
        return {{{track.first_value + keys.before, play.weight * (1 - keys.fraction)},
                 {track.first_value + keys.after, play.weight * keys.fraction}}};
    }

private:
    /// A rotation comes out of unit length.
    TETRAY_HD Vec4 sample(const Track& track, float time, bool is_rotation) const {
        const Vec4* own = &values[track.first_value];
        if (track.key_count == 1 && track.interpolation != Interpolation::cubic_spline) return *own;
        const KeyPair keys(track, times.data(), time);
        const float s = keys.fraction, r = 1 - s;
        if (track.interpolation == Interpolation::cubic_spline) {
            const float eased = s * s * (3 - 2 * s);
            const Vec4 tangents = own[3 * keys.before + 2] * r + own[3 * keys.after] * -s;
            const Vec4 value = own[3 * keys.before + 1] * (1 - eased) + own[3 * keys.after + 1] * eased +
                               tangents * (keys.span * s * r);
            return is_rotation && dot(value, value) > 0 ? value * (1 / sqrtf(dot(value, value))) : value;
        }
        if (!is_rotation) return own[keys.before] * r + own[keys.after] * s;
        const float angle = angles[track.first_value + keys.before];
        const float scale = 1 / sinc(angle);
        return own[keys.before] * (r * sinc(r * angle) * scale) +
               own[keys.after] * (s * sinc(s * angle) * scale);
    }
};

}  // namespace tetray
