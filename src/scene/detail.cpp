#include "scene/detail.h"

#include <cmath>

#include "core/fail.h"

namespace tetray {

void check_viewpoint(const Viewpoint& viewpoint) {
    if (!is_in_range(viewpoint.eye) || !is_in_range(viewpoint.forward))
        fail("viewpoint: eye and forward must be finite and within {}", max_coordinate);
    check_between<float>("viewpoint: pixel_size", viewpoint.pixel_size, 0, max_coordinate);
    check_between<float>("viewpoint: half_diagonal", viewpoint.half_diagonal, 0, max_coordinate);
    check_between<float>("viewpoint: max_pixels", viewpoint.max_pixels, 0, max_coordinate);
}

float unseen_distance(const Viewpoint& viewpoint, const Box& reach, const Transform& to_world) {
    // Gershgorin's bound on the largest singular value, which is exact for any rotation and scaling of the
    // axes.
    const std::array axes{to_world.vector({1, 0, 0}), to_world.vector({0, 1, 0}), to_world.vector({0, 0, 1})};
    float square = 0;
    for (const Vec3 axis : axes)
        square = max(square, abs(dot(axis, axes[0])) + abs(dot(axis, axes[1])) + abs(dot(axis, axes[2])));
    const float scale = std::sqrt(square);

    const Vec3 offset = to_world.point(reach.center()) - viewpoint.eye;
    const float radius = scale * length(reach.extent()) / 2;
    const float distance = length(offset);
    // Away from the axis of a flat picture, a pixel spans an angle that is smaller by the cosine squared.
    const float cosine = max(0, (dot(offset, normalize(viewpoint.forward)) - radius) / (distance + radius));
    const float narrowing = max(cosine * cosine, 1 / (1 + viewpoint.half_diagonal * viewpoint.half_diagonal));
    return viewpoint.max_pixels * viewpoint.pixel_size * narrowing * (distance - radius) / scale;
}

}  // namespace tetray
