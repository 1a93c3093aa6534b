// The [[object]] tables of a scene file.
#pragma once

#include <filesystem>

#include "io/scene_file/toml_table.h"
#include "tetray/scene_description.h"

namespace tetray {

/// Adds an object to `scene` for each table. Model paths start from `folder`. All keys are checked before
/// any model is read or any copy placed.
void read_objects(Span<const TomlTable> tables, const std::filesystem::path& folder, const Wind& wind,
                  SceneDescription& scene);

}  // namespace tetray
