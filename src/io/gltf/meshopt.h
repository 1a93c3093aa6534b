#pragma once

#include <string>
#include <string_view>

#include "io/gltf/json.h"

namespace tetray::gltf {

/// Decodes a buffer view. `compression` is its EXT_meshopt_compression or KHR_meshopt_compression object.
std::string decode_meshopt(const Json& compression, std::string_view compressed);

}  // namespace tetray::gltf
