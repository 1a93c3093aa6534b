#pragma once

#include "io/assimp/source.h"
#include "io/parts/primitive.h"

namespace tetray::assimp {

/// The mesh's triangles; it may have none. Joints index its bones, and one more stands for the mesh's node.
/// Morph weights index its blend shapes. The material is left to the caller.
Primitive read_primitive(const Source& source, const aiMesh& mesh);

}  // namespace tetray::assimp
