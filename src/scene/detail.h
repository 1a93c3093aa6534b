// How much error a viewpoint cannot see.
#pragma once

#include "scene/placement_stages.h"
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

/// The same for a copy, all through the frame.
TETRAY_HD float unseen_distance(Viewpoint viewpoint, const Box& reach, const PlacementsView& placements,
                                std::size_t instance, Vec3d model_origin) {
    if (placements.key_count(instance) == 1)
        return unseen_distance(viewpoint, reach, placements.transforms.get(instance, model_origin));
    // It may turn any way about its origin, and pass through any part of the picture.
    const Vec3 corner = max(reach.upper, -reach.lower);
    viewpoint.forward = {0, 0, 0};
    float least = infinity;
    const std::uint32_t first = placements.get(Field::first_key, instance);
    for (std::uint32_t key = first; key + 1 < first + placements.key_count(instance); ++key) {
        std::array ends{placements.keys.get(key, model_origin), placements.keys.get(key + 1, model_origin)};
        const Vec3 start = ends[0].translation(), travel = ends[1].translation() - start;
        const float along = dot(viewpoint.eye - start, travel), whole = dot(travel, travel);
        const Vec3 nearest = start + travel * (along <= 0 ? 0 : along >= whole ? 1 : along / whole);
        for (Transform& end : ends) {
            for (int row = 0; row < 3; ++row) end.rows[row].w = nearest[row];
            least = min(least, unseen_distance(viewpoint, {-corner, corner}, end));
        }
    }
    return least;
}

}  // namespace tetray
