// One primitive's vertices and triangles, in its mesh's own space.
#pragma once

#include <vector>

#include "tetray/model.h"

namespace tetray {

struct Primitive {
    Mesh mesh;  ///< Only the vertices that triangles use, in the file's order. It has no `materials`.
    std::uint32_t material = 0;

    /// The most weights of any vertex that are not zero.
    std::size_t influences_per_vertex = 0;
    /// Each vertex's heaviest comes first. Joints index the skin of the node that draws the primitive.
    std::vector<Influence> influences;

    /// Each covers only the run of vertices that it changes. Its `weight` is its index in the file.
    std::vector<MorphTarget> morph_targets;
};

/// Renumbers the triangles' vertices, and gives the old index of each. There must be a triangle.
std::vector<std::uint32_t> drop_unused_vertices(std::vector<Triangle>& triangles);

/// Offsets for all vertices, less those at both ends that the target does not change.
MorphTarget trimmed_target(const std::vector<Vec3>& positions, const std::vector<Vec3>& normals);

/// The values at `indices`. An absent array stays absent.
template <class T>
std::vector<T> gather(const std::vector<T>& values, Span<const std::uint32_t> indices) {
    std::vector<T> gathered(values.empty() ? 0 : indices.size());
    for (std::size_t i = 0; i < gathered.size(); ++i) gathered[i] = values[indices[i]];
    return gathered;
}

/// Leaves only these vertices in each array. The triangles must already be renumbered.
void keep_vertices(Mesh& mesh, Span<const std::uint32_t> kept);

}  // namespace tetray
