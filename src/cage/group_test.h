// A quick way to rule out most tetrahedra of a group, from the signs of the areas between its vertices.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/cluster.h"
#include "geometry/triangle_test.h"

namespace tetray {

/// A bit for each tetrahedron that the ray may pass through. It misses one if, seen along the ray, three
/// corners lie to the left of the line from the ray to the fourth.
TETRAY_HD unsigned tetrahedra_near_ray(const std::array<Projected<float>, cluster_size>& vertices,
                                       const Cluster& group) {
    float radius = 0;
    for (const Projected<float>& vertex : vertices) radius = max(radius, max(abs(vertex.x), abs(vertex.y)));
    // Areas above A keep the ray A / (2.9 R) away. A blend errs by 5.7 roundings of R, and an area by 4 of
    // R^2.
    const float least_area = max(32 * roundoff * radius * radius, 0x1p-100F);

    // Byte i has a bit for each vertex that is not clearly to the left of vertex i.
    std::uint64_t doubts = 0;
    for (int i = 0; i < cluster_size; ++i) {
        for (int j = i + 1; j < cluster_size; ++j) {
            const float area = fast_mul_add(vertices[i].x, vertices[j].y, -(vertices[i].y * vertices[j].x));
            if (!(area > least_area)) doubts |= std::uint64_t{1} << (cluster_size * i + j);
            if (!(area < -least_area)) doubts |= std::uint64_t{1} << (cluster_size * j + i);
        }
    }

    unsigned near = 0;
    for (std::uint32_t lane = 0; lane < cluster_size; ++lane) {
        if (lane >= group.count) break;
        const Corners corners = group.corners[lane];
        const unsigned members = 1U << corner(corners, 0) | 1U << corner(corners, 1) |
                                 1U << corner(corners, 2) | 1U << corner(corners, 3);
#ifdef __CUDA_ARCH__
        const unsigned rows =
            __byte_perm(static_cast<unsigned>(doubts), static_cast<unsigned>(doubts >> 32), corners);
#else
        unsigned rows = 0;
        for (int i = 0; i < 4; ++i)
            rows |= static_cast<unsigned>(doubts >> cluster_size * corner(corners, i) & 0xFF) << 8 * i;
#endif
        const unsigned open = rows & members * 0x01010101;
        const bool has_zero_byte = ((open - 0x01010101) & ~open & 0x80808080) != 0;
        if (!has_zero_byte) near |= 1U << lane;
    }
    return near;
}

}  // namespace tetray
