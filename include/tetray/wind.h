#pragma once

#include <cstdint>

#include "tetray/math.h"

namespace tetray {

/// Wind that bends copies like stems: the root stays, and displacement grows with the square of the height.
/// Each copy swings with its own phase, and gusts travel across the scene.
struct Wind {
    float sway = 0.05F;  ///< The farthest that the top moves sideways, as a fraction of the height: 0 to 1.
    Vec3 direction{1, 0, 0};  ///< Where it blows to, in world space.
    Vec3 up{0, 1, 0};         ///< Each copy grows along whichever of its own axes is nearest to this.
    float frequency = 0.5F;   ///< Swings per second.
    float lean = 0.55F;       ///< The share of `sway` that is a steady lean and not a swing: 0 to 1.
    float ripple = 0.2F;      ///< How many swings one side of a copy lags behind the other.
    float gustiness = 0.6F;   ///< The share of its strength that the wind loses between gusts: 0 to 1.
    float gust_length = 30;   ///< From one gust to the next, in world units.
    float gust_period = 6;    ///< From one gust to the next, in seconds.
    std::uint32_t seed = 0;   ///< Picks the phases.
    Vec3d anchor{0, 0, 0};    ///< The point of the world that the pattern of gusts is laid out from.
};

}  // namespace tetray
