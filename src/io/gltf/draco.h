#pragma once

#include <functional>
#include <map>
#include <string>

#include "io/gltf/accessor.h"

namespace tetray::gltf {

struct DracoMesh {
    DecodedArray indices;                                         ///< Three for each triangle.
    std::map<std::string, DecodedArray, std::less<>> attributes;  ///< By glTF name; all of one count.
};

/// `compression` is a primitive's KHR_draco_mesh_compression object.
DracoMesh decode_draco(const Document& document, const Json& compression);

}  // namespace tetray::gltf
