// What a benchmark traces: a scene, and the rays of each frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "flight.h"
#include "shadow_rays.h"
#include "tetray/scene_description.h"

namespace tetray::bench {

struct WorkloadOptions {
    std::uint32_t width = 1920;
    std::uint32_t height = 1080;
    std::uint32_t seed = 1;
    double scale = 1;   ///< Multiplies the number of copies, at the same density.
    float spacing = 1;  ///< Multiplies the distances between copies.
    std::optional<std::array<float, 3>> eye, target;
    std::filesystem::path model;
    std::string clip;  ///< A name or an index, for the benchmarks that play one.
    BakeOptions bake;  ///< For the same benchmarks.
    bool has_levels = false;
};

struct Workload {
    SceneDescription scene;
    /// The ground is the plane y = 0. It is not geometry: it only ends rays.
    bool has_ground = true;
    /// Nothing moves, and a frame's update is a build from scratch.
    bool is_static = false;
    /// There is one object, and its copies play a clip instead of swaying.
    bool plays_clip = false;
    /// There is one object, and its copies fly instead of swaying.
    std::optional<Flight> flight;
    std::optional<Viewpoint> viewpoint;

    std::vector<Ray> view_rays;  ///< From the camera or the sensor; neighbours are close together.
    std::uint32_t view_width = 0, view_height = 0;
    bool traces_view_rays = true;
    std::optional<ShadowRule> shadows;  ///< Each view ray that ends on something is followed by a shadow ray.
    std::size_t diffuse_ray_count = 0;  ///< From points that the view rays see.
    float ray_offset = 1e-3F;           ///< Where shadow and diffuse rays begin.
};

/// Calls `visit(x, y)` in the order of the view rays: in tiles of 8 x 8, each made of four of 4 x 4, as
/// packets like best.
template <class Visit>
void for_each_in_tiles(std::uint32_t width, std::uint32_t height, const Visit& visit) {
    for (std::uint32_t top = 0; top < height; top += 8) {
        for (std::uint32_t left = 0; left < width; left += 8) {
            for (std::uint32_t i = 0; i < 64; ++i) {
                const std::uint32_t x = left + i % 4 + i / 16 % 2 * 4;
                const std::uint32_t y = top + i / 4 % 4 + i / 32 * 4;
                if (x < width && y < height) visit(x, y);
            }
        }
    }
}

std::vector<std::string> workload_names();
Workload make_workload(const std::string& name, const WorkloadOptions& options);

/// The workload's diffuse rays for the scene as it is posed now.
std::vector<Ray> make_diffuse_rays(const Workload& workload, const Scene& scene);

}  // namespace tetray::bench
