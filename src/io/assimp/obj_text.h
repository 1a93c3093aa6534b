#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/model_file.h"

namespace tetray::assimp {

/// An OBJ file after a first pass. assimp skips lines that it does not understand, which shifts every later
/// index, and it forgets which vertex each corner named.
struct ObjText {
    /// Only vertices, faces and `usemtl`, a line each. With objects and groups, assimp would reorder faces.
    std::string text;
    FileTopology topology;
    std::vector<std::string> libraries;  ///< What follows each `mtllib`.
    std::vector<Vec3d> positions;

    /// The position at each corner of each face, which are assimp's vertices.
    std::vector<Vec3d> corner_positions() const;
};

/// An error gives the line.
ObjText read_obj_text(std::string_view file, Purpose purpose);

}  // namespace tetray::assimp
