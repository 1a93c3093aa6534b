#pragma once

#include <string_view>

#include "tetray/material.h"

namespace tetray {

/// Decodes a PNG, JPEG or WebP file, told apart by its first bytes. Colour profiles are ignored, as glTF
/// requires. An error starts with `name`.
Image decode_image(std::string_view bytes, std::string_view name);

}  // namespace tetray
