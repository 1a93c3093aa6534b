// The meshes that the default scene draws, each read once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/gltf/hierarchy.h"
#include "io/gltf/materials.h"
#include "io/gltf/primitive.h"

namespace tetray::gltf {

struct FileMesh {
    std::string label;
    std::vector<Primitive> primitives;  ///< Those that have triangles.
    std::size_t morph_weight_count = 0;
    std::size_t instance_count = 0;  ///< Over all nodes that draw it.
};

/// By index in the file.
using FileMeshes = std::map<std::size_t, FileMesh>;

/// Reads in parallel, once it is clear that the flattened scene stays within the limits.
FileMeshes read_scene_meshes(const Document& document, const Hierarchy& hierarchy, MaterialTable& materials);

}  // namespace tetray::gltf
