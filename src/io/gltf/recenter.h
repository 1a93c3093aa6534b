// Giving a scene in map coordinates an origin of its own.
#pragma once

#include "io/gltf/skeleton.h"

namespace tetray::gltf {

/// Around a flattened model in its default pose, with each vertex following only its heaviest joint.
Box default_bounds(const Model& model, const Skeleton& skeleton);

/// Makes the nodes relative to `origin`. The large translation may lie at any depth, so the nodes above it
/// move to the origin, and it is taken from the first node that is near the origin or that a clip turns or
/// scales.
void recenter(Hierarchy& hierarchy, Vec3d origin);

}  // namespace tetray::gltf
