// The [[object]] tables of a scene file.
#pragma once

#include <vector>

#include "io/scene_file/model_files.h"
#include "io/scene_file/toml_table.h"
#include "tetray/scene_description.h"

namespace tetray {

/// One object for each table. Every key but `clip` is checked before any model is read or any copy placed.
std::vector<ObjectDescription> read_objects(Span<const TomlTable> tables, const Wind& wind,
                                            ModelFiles& models);

}  // namespace tetray
