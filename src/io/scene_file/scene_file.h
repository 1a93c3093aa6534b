// The scene file, as docs/scene-file.md describes it.
#pragma once

#include <filesystem>

#include "tetray/scene_description.h"

namespace tetray {

/// Reads the file and the models that it names.
SceneDescription read_scene_file(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace tetray
