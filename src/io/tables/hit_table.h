// Hits as a table: ray, t, instance, triangle, u, v.
#pragma once

#include <filesystem>

#include "tetray/scene.h"

namespace tetray {

/// Writes a row for each hit, whole or not at all: as float64 if `path` ends in .npy, and otherwise as CSV
/// with the fewest digits that give each float back. Without offsets, hit `i` belongs to ray `i`. The
/// instance and triangle of a miss are -1.
void write_hits(const Crossings& crossings, const std::filesystem::path& path);

}  // namespace tetray
