// How much error a viewpoint cannot see.
#pragma once

#include "tetray/scene.h"

namespace tetray {

/// Throws unless every setting is in its range.
void check_viewpoint(const Viewpoint& viewpoint);

/// The farthest, in object space, that a point within `reach` may move before its picture moves by
/// `max_pixels`.
float unseen_distance(const Viewpoint& viewpoint, const Box& reach, const Transform& to_world);

}  // namespace tetray
