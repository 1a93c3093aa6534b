// Checks on what the caller gives the renderer. `name` starts the message.
#pragma once

#include <string>
#include <string_view>

#include "core/fail.h"
#include "tetray/math.h"

namespace tetray {

inline std::string to_text(Vec3 v) {
    return fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

inline void check_finite(std::string_view name, Vec3 v) {
    if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) {
        fail("{} is {}, but must be finite", name, to_text(v));
    }
}

inline void check_direction(std::string_view name, Vec3 direction) {
    check_finite(name, direction);
    if (max_abs(direction) == 0) fail("{} is {}, but must have a length", name, to_text(direction));
}

inline void check_color(std::string_view name, Vec3 color) {
    if (!is_in_range(color) || color.x < 0 || color.y < 0 || color.z < 0) {
        fail("{} is {}, but each part must be from 0 to {:g}", name, to_text(color), max_coordinate);
    }
}

}  // namespace tetray
