// The scene that the benchmarks trace.
#pragma once

#include <cstdint>
#include <optional>

#include "tetray/scene_description.h"

namespace tetray {

struct MeadowLayout {
    std::uint32_t patches = 3000;  ///< Of grass, 2 m square each, row by row on a square about the origin.
    std::uint32_t trees = 100;
    std::uint32_t creatures = 162;
    std::uint32_t seed = 1;  ///< Picks places, headings and wind phases. The models never change.
    /// Half the side, in metres, of the square that holds the trees and creatures; the camera stands 1 m
    /// outside it. If absent, it is the square of the grass.
    std::optional<float> half_width;
};

/// Grass, trees and creatures, in that order, swinging evenly, with no ground. A kind that has no copies is
/// left out.
SceneDescription meadow_objects(const MeadowLayout& layout = {});

/// The built-in `meadow`: the same copies, arranged around a glade, with a ground, gusts and a low sun.
SceneDescription golden_meadow();

}  // namespace tetray
