#pragma once

#include <filesystem>

#include "tetray/io.h"

namespace tetray::gltf {

/// Flattens the default scene of a .gltf or .glb file. An error starts with the path.
Model read_gltf(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace tetray::gltf
