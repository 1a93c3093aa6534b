// A quick way to rule out most tetrahedra of a group, from the signs of the areas between its vertices.
#pragma once

#include <array>
#include <cstdint>

#include "cage/tetrahedron.h"
#include "device/cuda/warp.cuh"
#include "geometry/cluster.h"
#include "geometry/triangle_test.h"

namespace tetray::cuda {

/// A bit for each tetrahedron that the ray may pass through: the rule of `passes_by`, with each area found
/// once.
TETRAY_DEVICE unsigned tetrahedra_near_ray(const std::array<Projected<float>, cluster_size>& vertices,
                                           const Cluster& group) {
    float radius = 0;
#pragma unroll
    for (const Projected<float>& vertex : vertices) radius = max(radius, max(abs(vertex.x), abs(vertex.y)));
    const float least_area = least_clear_area(radius);

    // Byte i has a bit for each other vertex that is not clearly to the left of vertex i.
    std::array<unsigned, 2> doubts{};
#pragma unroll
    for (int i = cluster_size - 1; i >= 0; --i) {
#pragma unroll
        for (int j = cluster_size - 1; j >= 0; --j) {
            const float excess =
                fmaf(vertices[i].x, vertices[j].y, fmaf(-vertices[i].y, vertices[j].x, -least_area));
            doubts[i / 4] = __funnelshift_l(i == j ? 0 : __float_as_uint(excess), doubts[i / 4], 1);
        }
    }

    constexpr unsigned each_byte = 0x01010101;
    unsigned near = 0;
#pragma unroll
    for (int lane = 0; lane < cluster_size; ++lane) {
        // An element's four-bit corners are just what a byte permutation takes.
        const unsigned members = __byte_perm(0x08040201, 0x80402010, group.corners[lane]) * each_byte;
        const unsigned open =
            __byte_perm(doubts[0], doubts[1], group.corners[lane]) & __byte_perm(members, 0, 0x3333);
        const bool has_zero_byte = ((open - each_byte) & ~open & 0x80 * each_byte) != 0;
        if (!has_zero_byte) near |= 1U << lane;
    }
    return near & ((1U << group.count) - 1);
}

}  // namespace tetray::cuda
