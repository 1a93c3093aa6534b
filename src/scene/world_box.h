#pragma once

#include "bvh/refit.h"
#include "core/packed.h"

namespace tetray {

/// Stands in for a vertex that is not usable, and so shows in the boxes of its copy.
inline constexpr float broken_coordinate = 1e30F;

/// Areas of boxes within this stay finite.
inline constexpr float max_world_coordinate = 1e15F;

/// The padded box around a posed copy in all its spans. It transforms each child of the root, which is
/// tighter than transforming the box around them. False if the pose is broken, or the box out of range.
TETRAY_HD bool find_world_box(const Forest& forest, std::uint32_t copy, const Transform& to_world, Box& box) {
    // Everything is doubled, and upper ends are negated. An absent child gives NaN, which `min` drops from
    // its first place.
    const Quad far{infinity, infinity, infinity, infinity};
    std::array<Quad, 3> lower{far, far, far}, upper = lower;
    Quad farthest{0, 0, 0, 0};
    for (std::uint32_t span = 0; span < forest.spans; ++span) {
        const NodePlanes<float>& planes = forest.bounds_of(copy, span)->planes;
        for (int first = 0; first < node_width; first += 4) {
            std::array<Quad, 3> sums, widths;
            for (int axis = 0; axis < 3; ++axis) {
                const Quad low = load_quad(&planes[axis][0][first]),
                           high = load_quad(&planes[axis][1][first]);
                sums[axis] = low + high;
                widths[axis] = high - low;
                farthest = min(min(low, -high), farthest);
            }
            for (int i = 0; i < 3; ++i) {
                const Vec4 row = to_world.rows[i];
                const Quad middle = sums[0] * row.x + sums[1] * row.y + sums[2] * row.z;
                const Quad reach = widths[0] * abs(row.x) + widths[1] * abs(row.y) + widths[2] * abs(row.z);
                lower[i] = min(middle - reach, lower[i]);
                upper[i] = min(-middle - reach, upper[i]);
            }
        }
    }
    const auto total = [&](int i) {
        return abs(to_world.rows[i].x) + abs(to_world.rows[i].y) + abs(to_world.rows[i].z);
    };
    const float own_size = -to_vec3(least_of_each(farthest, farthest, farthest)).x;
    const float size = max(total(0), max(total(1), total(2))) * own_size + max_abs(to_world.translation());
    box = pad({to_vec3(least_of_each(lower[0], lower[1], lower[2]) * 0.5F) + to_world.translation(),
               to_vec3(least_of_each(upper[0], upper[1], upper[2]) * -0.5F) + to_world.translation()},
              size);
    return own_size <= 2 * max_coordinate && size <= max_world_coordinate;
}

}  // namespace tetray
