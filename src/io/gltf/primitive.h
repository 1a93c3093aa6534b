// One primitive's vertices and triangles, in its mesh's own space.
#pragma once

#include <vector>

#include "io/gltf/primitive_source.h"
#include "tetray/model.h"

namespace tetray::gltf {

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

/// `uv_set` is the n of the TEXCOORD_n to read.
Primitive read_primitive(const Document& document, const PrimitiveSource& source, std::size_t uv_set);

}  // namespace tetray::gltf
