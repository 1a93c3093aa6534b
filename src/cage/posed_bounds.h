// Boxes around the posed leaves of an object's tree.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/node.h"
#include "geometry/cluster.h"

namespace tetray {

/// Leaves of triangles.
struct TriangleBounds {
    Span<const Cluster> clusters;
    const Vec3* posed_vertices;  ///< Copy after copy.
    std::size_t vertices_per_copy;

    TETRAY_HD Box operator()(std::size_t copy, std::uint32_t leaf) const {
        const Vec3* vertices = posed_vertices + copy * vertices_per_copy;
        Box box;
        for (const std::uint32_t vertex : clusters[leaf].vertices) box.grow(vertices[vertex]);
        return pad(box, magnitude(box));
    }
};

/// Groups of tetrahedra. Each counts only as far as its contents reach.
struct GroupBounds {
    Span<const Cluster> groups;
    Span<const Box> contents;  ///< By tetrahedron, in local coordinates.
    const Vec3* posed_vertices;
    std::size_t vertices_per_copy;

    TETRAY_HD Box operator()(std::size_t copy, std::uint32_t leaf) const {
        const Vec3* vertices = posed_vertices + copy * vertices_per_copy;
        const Cluster& group = groups[leaf];
        Box hull;
        for (const std::uint32_t vertex : group.vertices) hull.grow(vertices[vertex]);
        Box box;
        for (std::uint32_t lane = 0; lane < group.count; ++lane) {
            const Box& content = contents[group.first + lane];
            Vec3 previous = vertices[group.vertices[corner(group.corners[lane], 0)]];
            Box posed{previous, previous};
            for (int axis = 0; axis < 3; ++axis) {
                const Vec3 next = vertices[group.vertices[corner(group.corners[lane], axis + 1)]];
                const Vec3 from = (next - previous) * content.lower[axis];
                const Vec3 to = (next - previous) * content.upper[axis];
                posed = {posed.lower + min(from, to), posed.upper + max(from, to)};
                previous = next;
            }
            box.grow(posed);
        }
        // Twice the usual scale: the sums above round too.
        return pad({max(box.lower, hull.lower), min(box.upper, hull.upper)}, 2 * magnitude(hull));
    }
};

}  // namespace tetray
