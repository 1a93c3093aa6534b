#pragma once

#include "io/gltf/meshes.h"
#include "io/gltf/skeleton.h"

namespace tetray::gltf {

/// Fills the model's mesh, influences and morph targets with every instance of every node of the scene.
/// `skeleton` must add to the model's rig.
void flatten(const Document& document, const Hierarchy& hierarchy, const FileMeshes& meshes,
             Skeleton& skeleton, Model& model);

}  // namespace tetray::gltf
