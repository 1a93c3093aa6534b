// What the procedural models are made with.
#pragma once

#include <cstdint>

#include "core/hash.h"
#include "render/directions.h"
#include "tetray/model.h"

namespace tetray::builtin {

inline constexpr float full_turn = 2 * half_turn;

/// A stream of random numbers that is the same on every platform. C++ leaves the order of operands and of
/// arguments open, so draw once per statement, or inside braces.
class Random {
public:
    explicit Random(std::uint32_t seed) : seed_(seed) {}

    float uniform(float low = 0, float high = 1) {
        return low + (high - low) * to_unit_interval(hash(seed_, count_++));
    }

    /// Evenly spread over the unit sphere.
    Vec3 direction() {
        const float y = uniform(-1, 1);
        const float angle = uniform(0, full_turn);
        const float radius = std::sqrt(1 - y * y);
        return {radius * std::cos(angle), y, radius * std::sin(angle)};
    }

    /// A unit vector at right angles to `axis`.
    Vec3 across(Vec3 axis) { return normalize(cross(axis, direction())); }

private:
    std::uint32_t seed_;
    std::uint32_t count_ = 0;
};

struct Vertex {
    Vec3 position;
    Vec3 color;
    Vec3 normal{0, 0, 0};  ///< Zero for flat shading.
};

inline void add_vertex(Mesh& mesh, const Vertex& vertex) {
    mesh.positions.push_back(vertex.position);
    mesh.colors.push_back({vertex.color.x, vertex.color.y, vertex.color.z, 1});
    mesh.normals.push_back(vertex.normal);
}

/// Adds `columns` x `rows` quadrilaterals, whose shared corners are `vertex_at(column, row)`.
template <class VertexAt>
void add_grid(Mesh& mesh, std::uint32_t columns, std::uint32_t rows, const VertexAt& vertex_at) {
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const auto here = static_cast<std::uint32_t>(mesh.positions.size());
            add_vertex(mesh, vertex_at(column, row));
            if (row == rows || column == columns) continue;
            const std::uint32_t above = here + columns + 1;
            mesh.triangles.push_back({here, here + 1, above + 1});
            mesh.triangles.push_back({here, above + 1, above});
        }
    }
}

}  // namespace tetray::builtin
