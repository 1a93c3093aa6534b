#pragma once

#include "io/gltf/primitive_source.h"
#include "io/parts/primitive.h"

namespace tetray::gltf {

/// `uv_set` is the n of the TEXCOORD_n to read.
Primitive read_primitive(const Document& document, const PrimitiveSource& source, std::size_t uv_set);

}  // namespace tetray::gltf
