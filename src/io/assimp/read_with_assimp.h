#pragma once

#include "io/model_file.h"

namespace tetray::assimp {

/// Reads an OBJ, PLY, STL or FBX file. It is defined only if `TETRAY_HAS_ASSIMP`.
ModelFile read_with_assimp(const std::filesystem::path& path, const LoadOptions& options, Purpose purpose);

}  // namespace tetray::assimp
