// Numbered model files as one model with a vertex cache.
#pragma once

#include <filesystem>

#include "tetray/io.h"

namespace tetray {

/// Whether the file's name has a #, and no file has that very name.
bool is_sequence(const std::filesystem::path& path);

/// Reads, in parallel, every file whose name has digits for the last run of # in the name of `pattern`.
Model read_sequence(const std::filesystem::path& pattern, const LoadOptions& options);

}  // namespace tetray
