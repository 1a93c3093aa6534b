// The keys of an object that say which clips it plays, and when.
#pragma once

#include <optional>

#include "io/scene_file/scatter.h"
#include "io/scene_file/toml_table.h"
#include "tetray/scene_description.h"

namespace tetray {

/// Reads `clip`, `speed` and `offset` into an object that has its model.
void read_playback(const TomlTable& table, const std::optional<Scatter>& scatter, ObjectDescription& object);

}  // namespace tetray
