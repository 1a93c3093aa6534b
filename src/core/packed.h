// A point in one vector register on a CPU, and a plain `Vec3` on CUDA, for stages that do little but add
// points and take their extremes. Both round alike.
#pragma once

#include "core/lanes.h"

namespace tetray {

// The two forms differ in size, so the linker must see different names.
#ifdef __CUDACC__
inline namespace packed_for_cuda {

using Packed = Vec3;

TETRAY_HD Packed load_packed(const Vec3* points, std::size_t index) {
    return points[index];
}

TETRAY_HD Vec3 to_vec3(Packed point) {
    return point;
}

/// Four numbers of one kind.
using Quad = Vec4;

TETRAY_HD Quad load_quad(const float* values) {
    return bit_cast<Quad>(*reinterpret_cast<const float4*>(values));
}

TETRAY_HD Quad min(Quad a, Quad b) {
    return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z), fminf(a.w, b.w)};
}

TETRAY_HD Quad operator-(Quad a) {
    return a * -1;
}

TETRAY_HD Quad operator-(Quad a, Quad b) {
    return a + -b;
}

TETRAY_HD Packed least_of_each(Quad x, Quad y, Quad z) {
    const auto least = [](Quad a) { return fminf(fminf(a.x, a.y), fminf(a.z, a.w)); };
    return {least(x), least(y), least(z)};
}

#else
inline namespace packed_for_cpu {

/// The fourth lane means nothing.
using Packed = float __attribute__((vector_size(16)));
using PackedIntegers = std::int32_t __attribute__((vector_size(16)));

/// The float after the point must be readable.
TETRAY_HD Packed load_packed(const Vec3* points, std::size_t index) {
    Packed packed;
    memcpy(&packed, points + index, sizeof packed);
    return packed;
}

TETRAY_HD Vec3 to_vec3(Packed point) {
    return {point[0], point[1], point[2]};
}

TETRAY_HD Packed min(Packed a, Packed b) {
    return a < b ? a : b;
}

TETRAY_HD Packed max(Packed a, Packed b) {
    return a > b ? a : b;
}

using Quad = Packed;

TETRAY_HD Quad load_quad(const float* values) {
    Quad quad;
    memcpy(&quad, values, sizeof quad);
    return quad;
}

TETRAY_HD Packed least_of_each(Quad x, Quad y, Quad z) {
    const Quad xy = min(__builtin_shufflevector(x, y, 0, 4, 1, 5), __builtin_shufflevector(x, y, 2, 6, 3, 7));
    const Quad zz = min(z, __builtin_shufflevector(z, z, 2, 3, 0, 1));
    return min(__builtin_shufflevector(xy, zz, 0, 1, 4, 4), __builtin_shufflevector(xy, zz, 2, 3, 5, 5));
}

#endif

/// Asks a CPU to fetch what will soon be read.
TETRAY_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
    __builtin_prefetch(address);
#endif
}

struct PackedBox {
    Packed lower, upper;

    static constexpr TETRAY_HD PackedBox empty() {
        return {Packed{infinity, infinity, infinity}, Packed{-infinity, -infinity, -infinity}};
    }

    TETRAY_HD void grow(const PackedBox& other) {
        *this = {min(lower, other.lower), max(upper, other.upper)};
    }
    TETRAY_HD void grow(Packed point) { grow(PackedBox{point, point}); }
    TETRAY_HD Box unpacked() const { return {to_vec3(lower), to_vec3(upper)}; }
};

}  // inline namespace
}  // namespace tetray
