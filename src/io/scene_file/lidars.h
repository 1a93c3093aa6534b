#pragma once

#include <filesystem>

#include "io/scene_file/toml_table.h"
#include "tetray/scene_description.h"

namespace tetray {

/// Adds the lidar of a `[lidar]` table to the scene, and any file that it names, which is relative to
/// `folder`.
void read_lidar(const TomlTable& table, const std::filesystem::path& folder, SceneDescription& scene);

}  // namespace tetray
