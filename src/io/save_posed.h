// A posed scene as one mesh file.
#pragma once

#include <cstdint>
#include <filesystem>

#include "tetray/animated_scene.h"

namespace tetray {

/// `Copies::posed_mesh` or `Copies::posed_cage`.
using PosedPart = Mesh (Copies::*)(std::size_t copy) const;

struct MeshSize {
    std::uint64_t vertices = 0;
    std::uint64_t triangles = 0;
};

/// Throws if a file would pass `max_model_size`, the most that can be loaded again. That also keeps its
/// indices within 32 bits.
void check_saved_size(const MeshSize& at_least, const std::filesystem::path& path);

/// Writes that part of every copy, in the order of instances, as text for ".obj" and otherwise as binary PLY.
/// Positions are in the world: floats if every object lies near zero, and otherwise doubles. The scene must
/// be posed at `time`, and is posed again for each origin that it needs. Only one copy is in memory at a
/// time.
MeshSize save_posed(AnimatedScene& scene, double time, PosedPart part, const std::filesystem::path& path);

}  // namespace tetray
