// Boxes around the posed leaves of an object's tree.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/node.h"
#include "core/packed.h"
#include "geometry/cluster.h"

namespace tetray {

/// One key of one copy's vertices. The float after each must be readable.
struct KeyVertices {
    const Vec3* first;
    std::size_t stride;

    TETRAY_HD Packed operator[](std::uint32_t vertex) const { return load_packed(first, vertex * stride); }
};

TETRAY_HD PackedBox hull_of(const Cluster& leaf, KeyVertices vertices) {
    auto hull = PackedBox::empty();
    for (const std::uint32_t vertex : leaf.vertices) hull.grow(vertices[vertex]);
    return hull;
}

/// Leaves of triangles.
struct TriangleBounds {
    Span<const Cluster> clusters;

    TETRAY_HD Box operator()(KeyVertices vertices, std::uint32_t leaf) const {
        const Box box = hull_of(clusters[leaf], vertices).unpacked();
        return pad(box, magnitude(box));
    }
};

/// Groups of tetrahedra. Each counts only as far as its contents reach.
struct GroupBounds {
    Span<const Cluster> groups;
    Span<const Box> contents;  ///< By tetrahedron, in local coordinates.

    TETRAY_HD Box operator()(KeyVertices vertices, std::uint32_t leaf) const {
        const Cluster& group = groups[leaf];
        auto box = PackedBox::empty();
        for (std::uint32_t lane = 0; lane < group.count; ++lane) {
            const Box& content = contents[group.first + lane];
            const auto point = [&](int index) { return vertices[group.vertex(lane, index)]; };
            Packed previous = point(0);
            PackedBox posed{previous, previous};
            for (int axis = 0; axis < 3; ++axis) {
                const Packed next = point(axis + 1);
                const Packed from = (next - previous) * content.lower[axis];
                const Packed to = (next - previous) * content.upper[axis];
                posed = {posed.lower + min(from, to), posed.upper + max(from, to)};
                previous = next;
            }
            box.grow(posed);
        }
        const PackedBox hull = hull_of(group, vertices);
        // Twice the usual scale: the sums above round too.
        return pad(PackedBox{max(box.lower, hull.lower), min(box.upper, hull.upper)}.unpacked(),
                   2 * magnitude(hull.unpacked()));
    }
};

/// A leaf from one key to the next. Points move in straight lines, so the boxes at both ends hold them.
template <class Leaves>
struct SweptBounds {
    Leaves leaves;
    const Vec3* posed_vertices;  ///< Copy after copy, with the keys of each vertex side by side.
    std::size_t vertices_per_copy;
    std::uint32_t keys;

    TETRAY_HD Box operator()(std::size_t copy, std::uint32_t span, std::uint32_t leaf) const {
        const Vec3* first = posed_vertices + copy * vertices_per_copy * keys + span;
        if (keys == 1) return leaves({first, 1}, leaf);
        const Box box = joined(leaves({first, keys}, leaf), leaves({first + 1, keys}, leaf));
        return pad(box, magnitude(box) / 4);  // Interpolating rounds three times more.
    }
};

}  // namespace tetray
