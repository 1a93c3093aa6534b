// Models and images from and to files. Part of tetray::io.
#pragma once

#include <filesystem>

#include "tetray/model.h"

namespace tetray {

/// Reads the default scene of a glTF 2.0 file (.gltf or .glb) as one model, in the file's own coordinates.
Model load(const std::filesystem::path& path);

/// Reads a PNG, JPEG or WebP file.
Image load_image(const std::filesystem::path& path);

/// Writes a PNG file, whole or not at all.
void save_png(const Image& image, const std::filesystem::path& path);

}  // namespace tetray
