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

TETRAY_HD Packed pack(Vec3 point) {
    return point;
}

TETRAY_HD Vec3 to_vec3(Packed point) {
    return point;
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

TETRAY_HD Packed pack(Vec3 point) {
    return Packed{point.x, point.y, point.z, 0};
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

#endif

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
