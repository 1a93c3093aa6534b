#pragma once

#include "io/gltf/document.h"

namespace tetray::gltf {

/// Refuses a file that requires an extension without which its geometry or base colour could be wrong.
void check_required_extensions(const Document& document);

}  // namespace tetray::gltf
