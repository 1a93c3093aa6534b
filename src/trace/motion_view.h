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

/// The joints, morph weights and frames of many poses, one after the other.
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

/// The rig poses and sways of a run of copies, copy after copy, each with its keys in turn.
struct DriversView {
    RigPosesView rig_poses;
    const Sway* sways = nullptr;
    std::uint32_t rig_keys = 0, wind_keys = 0;  ///< 0 without a rig pose or wind. One key serves all.

    TETRAY_HD RigPose rig_pose(std::size_t copy, std::uint32_t key) const {
        return rig_poses[copy * rig_keys + (rig_keys > 1 ? key : 0)];
    }
    TETRAY_HD const Sway& sway(std::size_t copy, std::uint32_t key) const {
        return sways[copy * wind_keys + key];
    }
};

/// What bent the copies of one run that are at one level of detail. Normals go through the same.
struct MotionView {
    std::uint32_t asset = 0;  ///< Index into `Snapshot::assets()`.
    RestView rest;

    Span<const Vec3> rest_cage;
    GradientView gradients;
    BindingView binding;

    bool has_given_vertices = false;
    RigView rig;
    DriversView drivers;

    /// A vertex of the mesh after the rig and before the wind.
    TETRAY_HD Vec3 animated_position(std::size_t copy, std::uint32_t key, std::uint32_t vertex) const {
        return drivers.rig_keys != 0 ? rig.position(drivers.rig_pose(copy, key), vertex)
                                     : rest.positions[vertex];
    }

    TETRAY_HD Vec3 in_wind(std::size_t copy, std::uint32_t key, Vec3 position) const {
        return drivers.wind_keys != 0 ? drivers.sway(copy, key)(position) : position;
    }

    /// A vertex of the cage if there is one, and otherwise of the mesh.
    TETRAY_HD Vec3 posed(std::size_t copy, std::uint32_t key, std::uint32_t vertex) const {
        return in_wind(copy, key,
                       rest_cage.empty()       ? animated_position(copy, key, vertex)
                       : drivers.rig_keys != 0 ? binding.position(drivers.rig_pose(copy, key), vertex)
                                               : rest_cage[vertex]);
    }
};

}  // namespace tetray
