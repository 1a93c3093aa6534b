// Formulas are templates over a lane type: `float` on CUDA and in scalar code, `Float8` (core/simd.h) in
// the CPU's kernels. This file gives `float` the operations that they share.
//
// The operators round every step, and so give the same bits on every device. The functions named `fast_` do
// not; only conservative culling may use them.
#pragma once

#include <cstdint>
#include <cstring>

#include "tetray/math.h"

/// Goes before a short loop whose steps are independent. A CPU's compiler makes vectors of it only if it is
/// not unrolled first; a GPU's keeps its arrays in registers only if it is.
#ifdef __CUDA_ARCH__
#define TETRAY_LANE_LOOP _Pragma("unroll")
#elif defined(__CUDACC__)
#define TETRAY_LANE_LOOP
#else
#define TETRAY_LANE_LOOP _Pragma("GCC unroll 1")
#endif

namespace tetray {

/// The largest relative error of one rounding to float.
inline constexpr float roundoff = 0x1p-24F;

TETRAY_HD float select(bool condition, float yes, float no) {
    return condition ? yes : no;
}

TETRAY_HD float copy_sign(float magnitude, float sign) {
    return copysignf(magnitude, sign);
}

TETRAY_HD float fast_mul_add(float a, float b, float c) {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMAF)
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/// Within two units in the last place.
TETRAY_HD float fast_reciprocal(float a) {
#ifdef __CUDA_ARCH__
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));
    return result;
#else
    return 1 / a;
#endif
}

/// Within two units in the last place.
TETRAY_HD float fast_inverse_sqrt(float a) {
#ifdef __CUDA_ARCH__
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));
    return result;
#else
    return 1 / sqrtf(a);
#endif
}

template <class F>
TETRAY_HD F fast_dot(Vector3<F> a, Vector3<F> b) {
    return fast_mul_add(a.x, b.x, fast_mul_add(a.y, b.y, a.z * b.z));
}

template <class F>
TETRAY_HD Vector3<F> fast_cross(Vector3<F> a, Vector3<F> b) {
    return {fast_mul_add(a.y, b.z, -(a.z * b.y)), fast_mul_add(a.z, b.x, -(a.x * b.z)),
            fast_mul_add(a.x, b.y, -(a.y * b.x))};
}

template <class F>
TETRAY_HD Vector3<F> select(decltype(F() < F()) condition, Vector3<F> yes, Vector3<F> no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}

/// What comparing two lanes gives.
template <class F>
using MaskOf = decltype(F() < F());

/// The same vector in every lane.
template <class F, class G>
TETRAY_HD Vector3<F> broadcast(Vector3<G> v) {
    return {F(v.x), F(v.y), F(v.z)};
}

template <class To, class From>
TETRAY_HD To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

/// The place of the lowest bit that is set.
TETRAY_HD int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

/// A bit for each of eight lanes.
template <class Condition>
TETRAY_HD unsigned lanes_where(const Condition& condition) {
    constexpr std::array<unsigned, 8> bits{1, 2, 4, 8, 16, 32, 64, 128};
    unsigned lanes = 0;
    TETRAY_LANE_LOOP
    for (int lane = 0; lane < 8; ++lane) lanes |= bits[lane] & -unsigned{condition(lane)};
    return lanes;
}

/// The largest power of two that a positive, normal number reaches.
TETRAY_HD float power_of_two_in(float a) {
    return bit_cast<float>(bit_cast<std::uint32_t>(a) & bit_cast<std::uint32_t>(infinity));
}

}  // namespace tetray
