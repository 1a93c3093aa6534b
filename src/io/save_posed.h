// A committed scene as one mesh file.
#pragma once

#include <cstdint>
#include <filesystem>

#include "tetray/scene.h"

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
/// Only one copy is in memory at a time.
MeshSize save_posed(const Scene& scene, PosedPart part, const std::filesystem::path& path);

}  // namespace tetray
