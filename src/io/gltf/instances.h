#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "io/gltf/document.h"

namespace tetray::gltf {

/// How often a node draws its mesh: once, unless it has EXT_mesh_gpu_instancing.
std::size_t count_instances(const Document& document, const Json& node);

/// The transform of each instance, in the node's space.
std::vector<glm::dmat4> read_instances(const Document& document, const Json& node);

}  // namespace tetray::gltf
