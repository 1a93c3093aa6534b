// What a benchmark traces: a scene, and the rays of each frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shadow_rays.h"
#include "tetray/scene_description.h"

namespace tetray::bench {

struct WorkloadOptions {
    std::uint32_t width = 1920;
    std::uint32_t height = 1080;
    std::uint32_t seed = 1;
    double scale = 1;  ///< Multiplies the number of copies, at the same density.
    std::optional<std::array<float, 3>> eye, target;
    std::filesystem::path model;
};

struct Workload {
    SceneDescription scene;
    /// The ground is the plane y = 0. It is not geometry: it only ends rays.
    bool has_ground = true;
    /// Nothing moves, and a frame's update is a build from scratch.
    bool is_static = false;

    std::vector<Ray> view_rays;  ///< From the camera or the sensor; neighbours are close together.
    bool traces_view_rays = true;
    std::optional<ShadowRule> shadows;  ///< Each view ray that ends on something is followed by a shadow ray.
    std::size_t diffuse_ray_count = 0;  ///< From points that the view rays see.
    float ray_offset = 1e-3F;           ///< Where shadow and diffuse rays begin.
};

std::vector<std::string> workload_names();
Workload make_workload(const std::string& name, const WorkloadOptions& options);

/// The workload's diffuse rays for the scene as it is posed now.
std::vector<Ray> make_diffuse_rays(const Workload& workload, const Scene& scene);

}  // namespace tetray::bench
