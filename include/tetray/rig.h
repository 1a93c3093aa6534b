// Skeletons, morph targets and the clips that drive them. The rules are those of glTF 2.0.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tetray/math.h"

namespace tetray {

/// One step of the skeleton's hierarchy, in its default pose.
struct Node {
    std::optional<std::uint32_t> parent;  ///< A parent comes before its children.
    Vec3 translation{0, 0, 0};
    Vec4 rotation{0, 0, 0, 1};  ///< A quaternion: x, y, z, w.
    Vec3 scale{1, 1, 1};
    std::optional<Transform> matrix;  ///< Replaces the three above; no clip can move such a node.
};

/// Moves a vertex by `inverse_bind`, then by its node's transform in the model's space.
struct Joint {
    std::uint32_t node = 0;
    Transform inverse_bind;
};

struct Influence {
    std::uint32_t joint = 0;
    float weight = 0;
};

/// Offsets for a run of vertices, added in proportion to a weight before the joints act.
struct MorphTarget {
    std::uint32_t first_vertex = 0;
    std::vector<Vec3> position_offsets;
    std::vector<Vec3> normal_offsets;  ///< Empty, or as many as `position_offsets`.
    std::uint32_t weight = 0;          ///< Index into `Rig::morph_weights`; targets may share one.
};

struct Rig {
    std::vector<Node> nodes;
    std::vector<Joint> joints;
    std::uint32_t influences_per_vertex = 0;
    /// Vertex by vertex. Baking scales a vertex's weights to sum to one; with all zero, it does not move.
    std::vector<Influence> influences;
    std::vector<MorphTarget> morph_targets;
    std::vector<float> morph_weights;  ///< Their values where no clip drives them.
};

enum class Interpolation : std::uint8_t { step, linear, cubic_spline };

/// Keyframes for one property. Before the first key and after the last, that key holds.
struct Channel {
    enum class Property : std::uint8_t { translation, rotation, scale, morph_weights };

    Property property = Property::translation;
    std::uint32_t target = 0;  ///< A node, or the first of a run of morph weights.
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< Seconds, never decreasing.
    /// Per key 3 numbers, 4 for a rotation, or one for each weight of the run. A cubic spline has three such
    /// sets per key: in-tangent, value, out-tangent.
    std::vector<float> values;
};

/// One key of a vertex cache. Vertices move in straight lines from one to the next.
struct Frame {
    float time = 0;               ///< Seconds, never decreasing.
    std::vector<Vec3> positions;  ///< One for each vertex of the mesh.
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    /// A vertex cache, which replaces the mesh's positions. Only a model without joints and morph targets can
    /// have one.
    std::vector<Frame> frames;

    /// The time of the last key, in seconds. A clip loops with this period.
    float duration() const;
};

}  // namespace tetray
