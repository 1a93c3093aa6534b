// Eight-wide nodes. Links and bounds lie apart, so that copies of an asset share the links.
#pragma once

#include <array>
#include <cstdint>

#include "core/lanes.h"

namespace tetray {

inline constexpr int node_width = 8;

/// No tree has more levels of nodes, so stacks sized from this cannot overflow.
inline constexpr int max_tree_depth = 16;

/// A child: a node's index, or `leaf_flag` and a leaf's index, or `no_child`.
using Link = std::uint32_t;

inline constexpr Link leaf_flag = 0x80000000;
inline constexpr Link no_child = 0xFFFFFFFF;

/// Indices stay below this, which leaves traversals two spare bits in a link.
inline constexpr std::uint32_t max_link_index = 1U << 29;

TETRAY_HD bool is_leaf(Link link) {
    return (link & leaf_flag) != 0;
}
TETRAY_HD std::uint32_t index_of(Link link) {
    return link & (max_link_index - 1);
}

struct alignas(32) NodeLinks {
    std::array<Link, node_width> children;
};

/// Indexed by axis, then 0 for lower and 1 for upper, then by child. An absent child has an inverted box,
/// which no ray enters.
template <class T>
using NodePlanes = std::array<std::array<std::array<T, node_width>, 2>, 3>;

struct alignas(64) NodeBounds {
    NodePlanes<float> planes;

    TETRAY_HD Box get(int child) const {
        return {{planes[0][0][child], planes[1][0][child], planes[2][0][child]},
                {planes[0][1][child], planes[1][1][child], planes[2][1][child]}};
    }

    TETRAY_HD void set(int child, const Box& box) {
        for (int axis = 0; axis < 3; ++axis) {
            planes[axis][0][child] = box.lower[axis];
            planes[axis][1][child] = box.upper[axis];
        }
    }

    TETRAY_HD Box whole() const {
        Box box;
        for (int child = 0; child < node_width; ++child) box.grow(get(child));
        return box;
    }
};

TETRAY_HD float magnitude(const Box& box) {
    return max(max_abs(box.lower), max_abs(box.upper));
}

/// Half the surface of a box; 0 if it is empty.
TETRAY_HD float half_area(const Box& box) {
    const Vec3 extent = max(box.extent(), Vec3{0, 0, 0});
    return extent.x * extent.y + (extent.x + extent.y) * extent.z;
}

/// False for a NaN.
TETRAY_HD bool holds(Vec3 lower, Vec3 upper, Vec3 point) {
    const auto is_within = [&](int axis) {
        return int{point[axis] >= lower[axis]} & int{point[axis] <= upper[axis]};
    };
    return (is_within(0) & is_within(1) & is_within(2)) != 0;
}

TETRAY_HD Box joined(Box a, const Box& b) {
    a.grow(b);
    return a;
}

/// The box test and the triangle test each place a point within a few roundings of its distance from the
/// ray's origin, which is at most |point| + |origin|. Boxes grow by this times the first, and rays by this
/// times the second, so that a box never hides a triangle that the ray crosses.
inline constexpr float box_slack = 16 * roundoff;

/// Grows a box whose contents were computed from numbers no larger than `scale`.
TETRAY_HD Box pad(const Box& box, float scale) {
    const float slack = box_slack * scale;
    return {box.lower - Vec3{slack, slack, slack}, box.upper + Vec3{slack, slack, slack}};
}

}  // namespace tetray
