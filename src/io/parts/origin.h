// The one rule by which readers choose `Model::origin`.
#pragma once

#include "tetray/math.h"

namespace tetray {

/// Up to here, a float is within an eighth of a thousandth of any number.
inline constexpr double precise_distance = 4096;

/// A round point near the box's centre, on each axis where that lies beyond both `precise_distance` and four
/// times the box's longest side. It is zero on the other axes, and for a box that is empty or out of range.
Vec3d choose_origin(const Box& bounds);

}  // namespace tetray
