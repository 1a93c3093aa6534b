// Models and images from and to files. Part of tetray::io.
#pragma once

#include <cstddef>
#include <filesystem>

#include "tetray/model.h"

namespace tetray {

/// The most pixels in an image file: 16,384 x 16,384.
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28;

struct LoadOptions {
    /// Whether the model may name buffers and images outside its own folder and the folders below it.
    bool allow_outside_files = false;
};

/// Reads the default scene of a glTF 2.0 file (.gltf or .glb) as one model, in the file's own coordinates.
/// Triangles are in the order of nodes, depth first, then of a node's instances, then of primitives. Clips
/// have the indices of the file's animations.
Model load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a PNG, JPEG or WebP file.
Image load_image(const std::filesystem::path& path);

/// Writes a PNG file, whole or not at all, in parallel. An opaque image gets no alpha channel.
void save_png(const Image& image, const std::filesystem::path& path);

}  // namespace tetray
