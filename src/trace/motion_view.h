#pragma once

#include <cstddef>
#include <cstdint>

#include "animation/rig_view.h"
#include "animation/sway.h"
#include "cage/gradient.h"
#include "geometry/mesh_view.h"

namespace tetray {

/// The default pose and the attributes of one asset.
struct RestView {
    MeshView mesh;
    Span<const Vec3> positions;
    Span<const Vec3> normals;
};

/// What bent one range of copies. Normals go through the same.
struct MotionView {
    std::uint32_t first_instance = 0;
    RestView rest;

    Span<const Vec3> rest_cage;
    GradientView gradients;

    bool has_given_vertices = false;
    RigView rig;
    const Transform* joints = nullptr;  ///< Copy after copy.
    const float* morph_weights = nullptr;
    std::uint32_t joints_per_copy = 0;
    std::uint32_t weights_per_copy = 0;
    bool has_clip = false;
    const Sway* sways = nullptr;  ///< By copy; null without wind.

    TETRAY_HD RigPose rig_pose(std::size_t copy) const {
        return {joints + copy * joints_per_copy, morph_weights + copy * weights_per_copy};
    }

    /// A vertex of the mesh after the clip and before the wind.
    TETRAY_HD Vec3 animated_position(std::size_t copy, std::uint32_t vertex) const {
        return has_clip ? rig.position(rig_pose(copy), vertex) : rest.positions[vertex];
    }
};

}  // namespace tetray
