// Vectors, boxes and transforms: plain values that host and device code share.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

/// Marks a function that both the CPU and CUDA compile. It is always inlined, so that each instruction set
/// gets a copy of its own.
#ifdef __CUDACC__
#define TETRAY_HD __host__ __device__ __forceinline__
#else
#define TETRAY_HD inline __attribute__((always_inline))
#endif

namespace tetray {

template <class T>
using Span = std::span<T>;

inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// No coordinate of a vertex or a transform may be larger than this.
inline constexpr float max_coordinate = 1e12F;

/// Neither operand may be NaN: devices disagree about the result.
TETRAY_HD float min(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

TETRAY_HD float max(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

TETRAY_HD float abs(float a) {
    return fabsf(a);
}

struct Vec2 {
    float x, y;

    friend TETRAY_HD Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend TETRAY_HD Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend TETRAY_HD Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
    friend bool operator==(const Vec2&, const Vec2&) = default;
};

/// `T` is a number, or SIMD lanes of numbers.
template <class T>
struct Vector3 {
    T x, y, z;

    TETRAY_HD T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend TETRAY_HD Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend TETRAY_HD Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend TETRAY_HD Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend TETRAY_HD Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend TETRAY_HD Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
    friend TETRAY_HD Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend TETRAY_HD Vector3& operator+=(Vector3& a, Vector3 b) { return a = a + b; }
    friend TETRAY_HD bool operator==(Vector3 a, Vector3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

TETRAY_HD Vec3d to_double(Vec3 a) {
    return {a.x, a.y, a.z};
}

TETRAY_HD Vec3 to_float(Vec3d a) {
    return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

template <class T>
TETRAY_HD T dot(Vector3<T> a, Vector3<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
TETRAY_HD Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
TETRAY_HD Vector3<T> min(Vector3<T> a, Vector3<T> b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
TETRAY_HD Vector3<T> max(Vector3<T> a, Vector3<T> b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

/// The largest magnitude among the components.
template <class T>
TETRAY_HD T max_abs(Vector3<T> a) {
    return max(abs(a.x), max(abs(a.y), abs(a.z)));
}

TETRAY_HD float length(Vec3 a) {
    return sqrtf(dot(a, a));
}

/// The unit vector along `a`, however long or short `a` is. Zero stays zero.
TETRAY_HD Vec3 normalize(Vec3 a) {
    const float largest = max_abs(a);
    if (largest == 0) return a;
    const Vec3 scaled = a / largest;
    return scaled * (1 / length(scaled));
}

/// False for NaN, infinity and anything beyond `max_coordinate`.
TETRAY_HD bool is_in_range(Vec3 a) {
    return abs(a.x) <= max_coordinate && abs(a.y) <= max_coordinate && abs(a.z) <= max_coordinate;
}

struct Vec4 {
    float x, y, z, w;

    friend TETRAY_HD Vec4 operator+(Vec4 a, Vec4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
    friend TETRAY_HD Vec4 operator*(Vec4 a, float s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
    friend bool operator==(const Vec4&, const Vec4&) = default;
};

/// An axis-aligned box, empty until it grows.
struct Box {
    Vec3 lower{infinity, infinity, infinity};
    Vec3 upper{-infinity, -infinity, -infinity};

    TETRAY_HD void grow(Vec3 point) { grow(Box{point, point}); }
    TETRAY_HD void grow(const Box& other) {
        lower = min(lower, other.lower);
        upper = max(upper, other.upper);
    }
    TETRAY_HD bool is_empty() const { return !(lower.x <= upper.x); }
    TETRAY_HD Vec3 extent() const { return upper - lower; }
    TETRAY_HD Vec3 center() const { return (lower + upper) * 0.5F; }
};

/// An affine map, stored as a row-major 3 x 4 matrix. The default is the identity.
struct Transform {
    std::array<Vec4, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    /// Scales, then rotates about x, y and z in that order (degrees, right-handed), then moves to `position`.
    static Transform place(Vec3 position, Vec3 rotation = {0, 0, 0}, Vec3 scale = {1, 1, 1});

    TETRAY_HD Vec3 linear_row(int row) const { return {rows[row].x, rows[row].y, rows[row].z}; }
    TETRAY_HD Vec3 translation() const { return {rows[0].w, rows[1].w, rows[2].w}; }
    TETRAY_HD Vec3 vector(Vec3 v) const {
        return {dot(linear_row(0), v), dot(linear_row(1), v), dot(linear_row(2), v)};
    }
    TETRAY_HD Vec3 point(Vec3 p) const { return vector(p) + translation(); }

    /// Applies `inner` first.
    friend TETRAY_HD Transform operator*(const Transform& outer, const Transform& inner) {
        Transform product;
        for (int row = 0; row < 3; ++row) {
            const Vec4 r = outer.rows[row];
            product.rows[row] =
                inner.rows[0] * r.x + inner.rows[1] * r.y + inner.rows[2] * r.z + Vec4{0, 0, 0, r.w};
        }
        return product;
    }
};

/// The same in double precision, for positions such as map coordinates.
struct PreciseTransform {
    std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    /// `transform`, and then a move by `offset`.
    static PreciseTransform moved(const Transform& transform, Vec3d offset);

    Vec3d translation() const { return {rows[0][3], rows[1][3], rows[2][3]}; }
};

}  // namespace tetray
