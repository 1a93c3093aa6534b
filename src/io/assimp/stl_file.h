#pragma once

#include <string_view>
#include <vector>

#include "tetray/math.h"

namespace tetray::assimp {

/// Throws unless a binary file has the size that its header promises, or a text file has its last line.
/// assimp would read as much as there is.
void check_whole_stl(std::string_view file);

/// The corners of each facet of a whole file.
std::vector<Vec3d> read_stl_corners(std::string_view file);

}  // namespace tetray::assimp
