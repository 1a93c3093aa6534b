// Stateless random numbers, the same on every device.
#pragma once

#include <cstdint>

#include "tetray/math.h"

namespace tetray {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
TETRAY_HD std::uint64_t mix_bits(std::uint64_t state) {
    state += 0x9E3779B97F4A7C15;
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9;
    state = (state ^ state >> 27) * 0x94D049BB133111EB;
    return state ^ state >> 31;
}

TETRAY_HD std::uint32_t hash(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::uint32_t>(mix_bits(std::uint64_t{a} << 32 | b) >> 32);
}

/// Maps random bits evenly onto [0, 1).
TETRAY_HD float to_unit_interval(std::uint32_t bits) {
    return static_cast<float>(bits >> 8) * 0x1p-24F;
}

}  // namespace tetray
