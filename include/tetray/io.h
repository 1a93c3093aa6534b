// Models and images from and to files. Part of tetray::io.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "tetray/asset.h"
#include "tetray/model.h"
#include "tetray/sensors.h"

namespace tetray {

/// The most pixels in an image file: 16,384 x 16,384.
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28;

inline constexpr double min_frames_per_second = 0.001;
inline constexpr double max_frames_per_second = 1e6;

struct LoadOptions {
    /// Whether the model may name other files outside its own folder and the folders below it.
    bool allow_outside_files = false;
    /// The rate of a numbered sequence.
    double frames_per_second = 30;
    /// Hears of each material library or texture that a model is loaded without, one call at a time. If it
    /// is empty, the line goes to standard error.
    std::function<void(const std::string&)> warn;
};

/// Reads a .gltf, .glb, .obj, .ply, .stl or .fbx file as one model, in the file's own coordinates.
/// Triangles are in the order of nodes, depth first, then of a node's instances, then of primitives. Clips
/// have the indices of the file's animations. Of a .tetray file it gives the model without its bakes.
///
/// If no file has the name, its last run of # stands for a frame number, as in "walk_####.obj". The model is
/// then the first frame, with one clip that holds the positions of all frames.
Model load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Writes a .tetray file, whole or not at all: the model, the options, the cages that are baked so far, and
/// the mesh's tree unless the asset has `Deform::cage`. A `Deformation` is left out, but its cage is kept.
void save(const Asset& asset, const std::filesystem::path& path);

/// Reads and checks a .tetray file. The asset gives the same hits as the one that was saved, and bakes only
/// what that had not. Its model is named after the file.
Asset load_asset(const std::filesystem::path& path);

/// Reads a PNG, JPEG or WebP file.
Image load_image(const std::filesystem::path& path);

/// Writes a PNG file, whole or not at all, in parallel. An opaque image gets no alpha channel.
void save_png(const Image& image, const std::filesystem::path& path);

/// Reads a lidar's beams from delimited text with the columns elevation and, optionally, azimuth and delay.
std::vector<Beam> load_beams(const std::filesystem::path& path);

/// Writes points in host memory to a binary .ply, or to a .npy of float64 with a row for each, whole or not
/// at all. The fields are x, y, z, intensity, range, time, ring, column, return_number, return_count,
/// instance, id and lidar. A .ply has doubles for x, y and z if any is beyond 4,096.
void save_points(Span<const LidarPoint> points, const std::filesystem::path& path);

}  // namespace tetray
