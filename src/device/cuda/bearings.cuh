// A quick way for one thread to rule out most elements of a leaf or group. Seen along the ray, each vertex
// has a bearing, and an element whose bearings lie within less than half a turn does not surround the ray.
// Bearings are bytes, so one instruction serves four elements.
#pragma once

#include <array>
#include <cstdint>

#include "core/lanes.h"
#include "device/cuda/warp.cuh"
#include "geometry/cluster.h"

namespace tetray::cuda {

/// The top bit of each nibble stands for an element: from the lowest, 0, 2, 4, 6, 1, 3, 5 and 7.
struct ElementSet {
    unsigned bits;

    TETRAY_DEVICE bool is_empty() const { return bits == 0; }

    /// Removes an element, and returns its place in the leaf.
    TETRAY_DEVICE unsigned take() {
        const unsigned bit = 31 - __clz(bits);
        bits ^= 1U << bit;
        return 0x75316420 >> (bit - 3) & 7;
    }
};

class Bearings {
public:
    /// Takes the eight vertices in order.
    TETRAY_DEVICE void add(float x, float y) {
        // Measured along a diamond and not a circle, which still keeps opposite points half a turn apart.
        const float distance = abs(x) + abs(y);
        constexpr float to_low_bits = 0x1.8p23F;
        const float bearing =
            fmaf(fmaf(-x, fast_reciprocal(distance), 1), copy_sign(half_turn / 2.0F, y), to_low_bits);
        latest_ = __byte_perm(latest_, __float_as_uint(bearing), 0x4321);
        nearest_ = min(nearest_, distance);
    }

    /// Comes between the fourth vertex and the fifth; one before the first does no harm.
    TETRAY_DEVICE void next_word() { earlier_ = latest_; }

    /// The elements that may surround the ray, or all if a vertex lies too near it to tell. Elements have
    /// `CornerCount` corners. Each vertex may be off by 16 roundings of `radius`.
    template <int CornerCount>
    TETRAY_DEVICE ElementSet surrounding(const std::array<Corners, cluster_size>& elements,
                                         float radius) const {
        // An error turns a bearing by 32 times as much over its distance, and may come to 1/4 of a step, with
        // 2x to spare. Rounding adds half a step, so a span between two bearings is off by less than 1.5.
        constexpr float least_distance = 0x1p-100F;  // Its reciprocal is still finite.
        const bool is_sure = nearest_ > max(2 * 16 * 32 * 4 * roundoff * radius, least_distance);
        std::array<unsigned, 2> found;
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const auto span = [&](int from, int to) {
                return __vabsdiffu4(bearings_at(elements, from, half), bearings_at(elements, to, half));
            };
            found[half] = surrounds(span(0, 1), span(0, 2), span(1, 2));
            // A line through a tetrahedron crosses two faces, so three faces tell.
            if constexpr (CornerCount == 4)
                found[half] |= surrounds(span(0, 1), span(0, 3), span(1, 3)) |
                               surrounds(span(0, 2), span(0, 3), span(2, 3));
        }
        constexpr unsigned top_bits = 0x80 * each_byte;
        return {is_sure ? (found[0] & top_bits) >> 4 | (found[1] & top_bits) : 0x88 * each_byte};
    }

private:
    static constexpr unsigned each_byte = 0x01010101;

    /// Bearings have seven bits, so that sums of bytes do not carry.
    static constexpr unsigned half_turn = 64;

    /// The bearing of one corner of elements 0, 4, 1 and 5, or of elements 2, 6, 3 and 7.
    TETRAY_DEVICE unsigned bearings_at(const std::array<Corners, cluster_size>& elements, int corner,
                                       int half) const {
        constexpr unsigned low_nibbles = 0x0F * each_byte, bearing_bits = (2 * half_turn - 1) * each_byte;
        const auto pairs = tetray::bit_cast<std::array<unsigned, 4>>(elements);
        const unsigned bytes = corner < 2 ? 0x6420 : 0x7531;
        const unsigned early = __byte_perm(pairs[0], pairs[1], bytes),
                       late = __byte_perm(pairs[2], pairs[3], bytes);
        const unsigned vertices = corner % 2 == 0 ? (early & low_nibbles) | (late << 4 & ~low_nibbles)
                                                  : (early >> 4 & low_nibbles) | (late & ~low_nibbles);
        return __byte_perm(earlier_ & bearing_bits, latest_ & bearing_bits, vertices >> 16 * half);
    }

    /// Exactly one edge of a surrounding triangle spans more than half a turn. One that does measures at
    /// least 63, and one that measures 66 does. The answers are the top bits.
    static TETRAY_DEVICE unsigned surrounds(unsigned a, unsigned b, unsigned c) {
        const auto reaches = [](unsigned spans, unsigned limit) {
            return spans + (0x80 - limit) * each_byte;
        };
        const unsigned one_may =
            reaches(a, half_turn - 1) | reaches(b, half_turn - 1) | reaches(c, half_turn - 1);
        const unsigned p = reaches(a, half_turn + 2), q = reaches(b, half_turn + 2),
                       r = reaches(c, half_turn + 2);
        return one_may & ~((p & q) | (q & r) | (r & p));
    }

    unsigned earlier_ = 0, latest_ = 0;
    float nearest_ = infinity;
};

}  // namespace tetray::cuda
