// How much error a viewpoint cannot see.
#pragma once

#include "core/linear.h"
#include "tetray/commit.h"

namespace tetray {

/// The farthest, in object space, that a point within `reach` may move before its picture moves by
/// `max_pixels`.
TETRAY_HD float unseen_distance(const Viewpoint& viewpoint, const Box& reach, const Transform& to_world) {
    const float scale = largest_stretch(to_world);
    const Vec3 offset = to_world.point(reach.center()) - viewpoint.eye;
    const float radius = scale * length(reach.extent()) / 2;
    const float distance = length(offset);
    // Away from the axis of a flat picture, a pixel spans an angle that is smaller by the cosine squared.
    const float cosine = max(0, (dot(offset, normalize(viewpoint.forward)) - radius) / (distance + radius));
    const float narrowing = max(cosine * cosine, 1 / (1 + viewpoint.half_diagonal * viewpoint.half_diagonal));
    return viewpoint.max_pixels * viewpoint.pixel_size * narrowing * (distance - radius) / scale;
}

}  // namespace tetray
