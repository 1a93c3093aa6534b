#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tetray/math.h"

namespace tetray::assimp {

/// A PLY file after a first pass. assimp trusts its counts, makes up what is missing, takes a blank line for
/// an item, and gives a vertex only one of its corners' texture coordinates.
struct PlyFile {
    std::string bytes;              ///< Without blank lines in a body of text.
    std::vector<float> corner_uvs;  ///< The faces' `texcoord` lists, end to end.
    std::vector<Vec3d> positions;
};

/// Throws unless the file holds every item that its header promises.
PlyFile read_ply_file(std::string_view file);

}  // namespace tetray::assimp
