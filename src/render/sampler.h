// Low-discrepancy points: the first two Sobol dimensions, shuffled and Owen-scrambled anew for each use.
#pragma once

#include <cstdint>

#include "core/hash.h"

namespace tetray {

TETRAY_HD std::uint32_t reverse_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
    return __builtin_bswap32(bits);
#endif
}

/// A random permutation in which each bit depends only on those below it: an Owen scramble of the reversed
/// word. Sums, odd products, and exclusive ors with even products all have that property.
TETRAY_HD std::uint32_t scramble_upward(std::uint32_t bits, std::uint32_t key) {
    bits ^= bits * 0x9E3779BA;
    bits = (bits + key) * (key >> 15 | 1);
    bits ^= bits * 0x85EBCA6C;
    return bits ^ bits * 0xC2B2AE36;
}

/// Sobol's second dimension, with its bits reversed: the index times Pascal's triangle modulo 2.
TETRAY_HD std::uint32_t pascal_product(std::uint32_t index) {
    index ^= index >> 1 & 0x55555555;
    index ^= index >> 2 & 0x33333333;
    index ^= index >> 4 & 0x0F0F0F0F;
    index ^= index >> 8 & 0x00FF00FF;
    return index ^ index >> 16;
}

/// What a point is drawn for. Different uses are uncorrelated.
enum class SampleUse : std::uint8_t { pixel, sun, environment, time };

/// One place in one sequence. Every aligned run of 2^k places is evenly spread over the square.
struct Sampler {
    std::uint32_t sequence;
    std::uint32_t place;

    /// A point of [0, 1) x [0, 1).
    TETRAY_HD Vec2 draw(SampleUse use) const {
        const std::uint32_t key = hash(sequence, static_cast<std::uint32_t>(use));
        const std::uint32_t index = reverse_bits(scramble_upward(reverse_bits(place), key));
        return {to_unit_interval(reverse_bits(scramble_upward(index, hash(key, 0)))),
                to_unit_interval(reverse_bits(scramble_upward(pascal_product(index), hash(key, 1))))};
    }
};

}  // namespace tetray
