// A source mesh's attributes. They are stored once, however the mesh was cut.
#pragma once

#include <cstdint>

#include "tetray/model.h"

namespace tetray {

/// A point of a source triangle; `u` and `v` are the weights of its second and third vertex.
struct SourcePoint {
    std::uint32_t triangle;
    float u, v;
};

template <class T>
TETRAY_HD T interpolate(T a, T b, T c, float u, float v) {
    return a * (1 - u - v) + b * u + c * v;
}

/// Each array but `triangles` may be empty.
struct MeshView {
    Span<const Triangle> triangles;
    Span<const Vec2> uvs;
    Span<const Vec4> colors;
    Span<const std::uint32_t> materials;

    TETRAY_HD Vec2 uv(SourcePoint point) const { return uvs.empty() ? Vec2{0, 0} : at(uvs, point); }
    TETRAY_HD Vec4 color(SourcePoint point) const {
        return colors.empty() ? Vec4{1, 1, 1, 1} : at(colors, point);
    }
    TETRAY_HD std::uint32_t material(std::uint32_t triangle) const {
        return materials.empty() ? 0 : materials[triangle];
    }

private:
    template <class T>
    TETRAY_HD T at(Span<const T> values, SourcePoint point) const {
        const Triangle& triangle = triangles[point.triangle];
        return interpolate(values[triangle[0]], values[triangle[1]], values[triangle[2]], point.u, point.v);
    }
};

}  // namespace tetray
