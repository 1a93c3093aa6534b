// The tree of a mesh that is rigid or deformed exactly.
#pragma once

#include <cstdint>
#include <vector>

#include "bvh/build.h"
#include "geometry/cluster.h"
#include "tetray/model.h"

namespace tetray {

/// What a tree or a cage is baked from.
struct RestMesh {
    Span<const Vec3> positions;
    Span<const Triangle> triangles;
    Span<const std::uint8_t> is_masked;  ///< By triangle, or empty.

    Corners flags(std::uint32_t triangle) const {
        return !is_masked.empty() && is_masked[triangle] != 0 ? masked_flag : 0;
    }
};

struct MeshTree {
    Topology topology;
    std::vector<Cluster> clusters;
    std::vector<std::uint32_t> source_triangles;  ///< By element of a cluster.
};

MeshTree bake_mesh_tree(const RestMesh& mesh);

}  // namespace tetray
