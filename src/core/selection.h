#pragma once

#include <cstdint>

#include "tetray/math.h"

namespace tetray {

/// The numbers that a stage works on: those of a list, or else `count` from `first` on.
struct Selection {
    const std::uint32_t* list = nullptr;
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    TETRAY_HD std::uint32_t operator[](std::size_t i) const {
        return list != nullptr ? list[i] : first + static_cast<std::uint32_t>(i);
    }
};

}  // namespace tetray
