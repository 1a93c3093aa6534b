// Morphs and skins one vertex.
#pragma once

#include <cstdint>

#include "core/linear.h"
#include "tetray/rig.h"

namespace tetray {

/// What one morph target adds to one vertex.
struct MorphOffset {
    std::uint32_t weight;
    Vec3 position;
    Vec3 normal;
};

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

struct FrameShare {
    std::uint32_t frame;
    float weight;
};

/// One copy's joints, morph weights and frames of a cache.
struct RigPose {
    const Transform* joints;
    const float* morph_weights;
    Span<const FrameShare> frames;

    /// `offsets` holds `count` vertices for each frame.
    TETRAY_HD Vec3 add_frames(Vec3 position, Span<const Vec3> offsets, std::size_t count,
                              std::uint32_t vertex) const {
        for (const FrameShare& share : frames)
            position += offsets[share.frame * count + vertex] * share.weight;
        return position;
    }
};

struct RigView {
    Span<const Vec3> bind_positions;
    Span<const Vec3> bind_normals;
    std::uint32_t influences_per_vertex = 0;
    Span<const Influence> influences;        ///< A vertex's weights sum to one, or are all zero.
    Span<const std::uint32_t> morph_starts;  ///< Each vertex's first offset, then their count; or empty.
    Span<const MorphOffset> morph_offsets;
    Span<const Vec3> frame_offsets;  ///< From `bind_positions`, frame after frame.

    TETRAY_HD Span<const MorphOffset> offsets_of(std::uint32_t vertex) const {
        if (morph_starts.empty()) return {};
        return morph_offsets.subspan(morph_starts[vertex], morph_starts[vertex + 1] - morph_starts[vertex]);
    }

    /// Before the joints act.
    TETRAY_HD Vec3 morphed(RigPose pose, std::uint32_t vertex) const {
        const Vec3 position = morph(pose, vertex, bind_positions[vertex], &MorphOffset::position);
        return pose.add_frames(position, frame_offsets, bind_positions.size(), vertex);
    }

    TETRAY_HD Vec3 position(RigPose pose, std::uint32_t vertex) const {
        return skin(pose, vertex).point(morphed(pose, vertex));
    }

    /// Of unit length, or zero.
    TETRAY_HD Vec3 normal(RigPose pose, std::uint32_t vertex) const {
        return normalize(
            map_normal(skin(pose, vertex), morph(pose, vertex, bind_normals[vertex], &MorphOffset::normal)));
    }

private:
    TETRAY_HD Vec3 morph(RigPose pose, std::uint32_t vertex, Vec3 value, Vec3 MorphOffset::* member) const {
        for (const MorphOffset& offset : offsets_of(vertex))
            value += offset.*member * pose.morph_weights[offset.weight];
        return value;
    }

    TETRAY_HD Transform skin(RigPose pose, std::uint32_t vertex) const {
        Transform blend{{}};
        bool is_bound = false;
        for (std::uint32_t i = 0; i < influences_per_vertex; ++i) {
            const Influence influence = influences[std::size_t{vertex} * influences_per_vertex + i];
            if (influence.weight == 0) continue;
            is_bound = true;
            for (int row = 0; row < 3; ++row) {
                blend.rows[row] = blend.rows[row] + pose.joints[influence.joint].rows[row] * influence.weight;
            }
        }
        return is_bound ? blend : Transform{};
    }
};

}  // namespace tetray
