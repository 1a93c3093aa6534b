// assimp rounds vertices to floats as it reads them, which is too soon for map coordinates.
#pragma once

#include <assimp/scene.h>

#include <functional>
#include <vector>

#include "tetray/math.h"

namespace tetray::assimp {

/// Chooses the origin of a scene with checked indices, whose nodes have no transforms. Unless that is zero,
/// the vertices become those of `read_exact` less the origin. It gives them in assimp's order, mesh after
/// mesh.
Vec3d recenter(const aiScene& scene, const std::function<std::vector<Vec3d>()>& read_exact);

}  // namespace tetray::assimp
