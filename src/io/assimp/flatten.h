#pragma once

#include <map>
#include <string>

#include "io/assimp/materials.h"
#include "io/parts/placement.h"

namespace tetray::assimp {

/// What clips can drive, by the name of a node.
struct Targets {
    std::map<std::string, std::uint32_t> nodes;  ///< Empty if the model has no joints.
    std::map<std::string, Run> morph_weights;    ///< One for each blend shape.
};

/// Fills the model's mesh and rig from all nodes, depth first.
Targets flatten(const Source& source, MaterialTable& materials, Model& model);

}  // namespace tetray::assimp
