// The nodes, joints and morph weights of a rig, gathered as meshes come to need them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/gltf/hierarchy.h"
#include "io/parts/placement.h"

namespace tetray::gltf {

/// Adds to a rig. Every `node` parameter is an index in the file.
class Skeleton {
public:
    Skeleton(const Document& document, const Hierarchy& hierarchy, Rig& rig);

    /// The joints of the skin that `reference` gives the index of; added at its first use.
    Run use_skin(const Json& reference);

    std::uint32_t add_joint(std::uint32_t node, const glm::dmat4& inverse_bind = glm::dmat4(1));

    /// Adds `count` weights, with the node's defaults or else its mesh's.
    Run add_morph_weights(std::uint32_t node, std::size_t count);

    /// Whether each joint mirrors its vertices in the default pose.
    const std::vector<bool>& mirrored_joints() const { return joint_mirrors_; }

    /// What a joint does to its vertices in the default pose.
    const Transform& default_pose(std::uint32_t joint) const { return default_poses_[joint]; }

    /// Absent if no joint needs the node.
    std::optional<std::uint32_t> rig_node(std::size_t node) const { return rig_nodes_[node]; }
    Run morph_weights(std::size_t node) const { return morph_weights_[node]; }
    glm::dvec3 translation_shift(std::size_t node) const { return hierarchy_->nodes[node].translation_shift; }

private:
    std::uint32_t keep_with_ancestors(std::uint32_t node);

    const Document* document_;
    const Hierarchy* hierarchy_;
    Rig* rig_;
    std::vector<std::optional<std::uint32_t>> rig_nodes_;
    std::vector<Run> morph_weights_;
    std::vector<bool> joint_mirrors_;
    std::vector<Transform> default_poses_;
    std::map<std::size_t, Run> skins_;
};

}  // namespace tetray::gltf
