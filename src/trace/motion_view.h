#pragma once

#include <cstddef>
#include <cstdint>

#include "animation/binding_view.h"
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

/// The joints, morph weights and frames of a range of copies, copy after copy.
struct RigPosesView {
    Transform* joints = nullptr;
    float* morph_weights = nullptr;
    FrameShare* frames = nullptr;
    std::uint32_t joints_per_copy = 0, weights_per_copy = 0, frames_per_copy = 0;

    TETRAY_HD RigPose operator[](std::size_t copy) const {
        return {joints + copy * joints_per_copy,
                morph_weights + copy * weights_per_copy,
                {frames + copy * frames_per_copy, frames_per_copy}};
    }
};

/// What bent the copies of one range that are at one level of detail. Normals go through the same.
struct MotionView {
    std::uint32_t copies = 0;  ///< Index into `Scene::copies()`.
    std::uint32_t first_instance = 0;
    RestView rest;

    Span<const Vec3> rest_cage;
    GradientView gradients;
    BindingView binding;

    bool has_given_vertices = false;
    bool has_rig_pose = false;
    RigView rig;
    RigPosesView rig_poses;
    const Sway* sways = nullptr;  ///< By copy; null without wind.

    /// A vertex of the mesh after the rig and before the wind.
    TETRAY_HD Vec3 animated_position(std::size_t copy, std::uint32_t vertex) const {
        return has_rig_pose ? rig.position(rig_poses[copy], vertex) : rest.positions[vertex];
    }

    /// The same of a vertex of the cage.
    TETRAY_HD Vec3 animated_cage_position(std::size_t copy, std::uint32_t vertex) const {
        return has_rig_pose ? binding.position(rig_poses[copy], vertex) : rest_cage[vertex];
    }

    TETRAY_HD Vec3 in_wind(std::size_t copy, Vec3 position) const {
        return sways != nullptr ? sways[copy](position) : position;
    }
};

}  // namespace tetray
