// Many copies of one model that plays a clip.
#pragma once

#include <cstdint>
#include <memory>

#include "tetray/scene_description.h"

namespace tetray {

struct CrowdLayout {
    std::uint32_t count = 81;  ///< They fill a square about the origin, row by row.
    float spacing = 1.9F;      ///< The default lets skinned creatures kick without touching often.
    std::uint32_t seed = 1;    ///< Picks headings and clip offsets.
    float max_turn = 50;       ///< Degrees to either side of z.

    /// From the origin to the outermost copies.
    float half_width() const;
};

/// Each copy is at its own time of the clip. `stand` acts on the model before it is turned and placed.
ObjectDescription crowd_of(std::shared_ptr<const Model> model, std::size_t clip, const CrowdLayout& layout,
                           const Transform& stand = {});

/// A view of a crowd of skinned creatures, from the front.
Camera creatures_camera(const CrowdLayout& layout);

/// The built-in `creatures`: 9 x 9 skinned creatures on a ground, some hopping and some walking.
SceneDescription creatures_scene();

}  // namespace tetray
