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

/// One copy's joints and morph weights.
struct RigPose {
    const Transform* joints;
    const float* morph_weights;
};

struct RigView {
    Span<const Vec3> bind_positions;
    Span<const Vec3> bind_normals;
    std::uint32_t influences_per_vertex = 0;
    Span<const Influence> influences;        ///< A vertex's weights sum to one, or are all zero.
    Span<const std::uint32_t> morph_starts;  ///< Each vertex's first offset, then their count; or empty.
    Span<const MorphOffset> morph_offsets;

    TETRAY_HD Vec3 position(RigPose pose, std::uint32_t vertex) const {
        return skin(pose, vertex).point(morph(pose, vertex, bind_positions[vertex], &MorphOffset::position));
    }

    /// Of unit length, or zero.
    TETRAY_HD Vec3 normal(RigPose pose, std::uint32_t vertex) const {
        return normalize(
            map_normal(skin(pose, vertex), morph(pose, vertex, bind_normals[vertex], &MorphOffset::normal)));
    }

private:
    TETRAY_HD Vec3 morph(RigPose pose, std::uint32_t vertex, Vec3 value, Vec3 MorphOffset::* member) const {
        if (morph_starts.empty()) return value;
        for (std::uint32_t i = morph_starts[vertex]; i < morph_starts[vertex + 1]; ++i) {
            value += morph_offsets[i].*member * pose.morph_weights[morph_offsets[i].weight];
        }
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
