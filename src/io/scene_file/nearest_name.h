#pragma once

#include <string_view>

#include "tetray/math.h"

namespace tetray {

/// The first of `names` that the fewest edits turn `typed` into, ignoring case. `names` may not be empty.
std::string_view nearest_name(std::string_view typed, Span<const std::string_view> names);

}  // namespace tetray
