// Rigid copies of unit size that wander through a slab of air, tumbling, and turn back at its walls.
#pragma once

#include <cstdint>
#include <vector>

#include "tetray/math.h"

namespace tetray::bench {

struct Flight {
    /// In seconds.
    static constexpr double frame_time = 1.0 / 60;

    Flight(std::size_t copies, float spacing, std::uint32_t random_seed);

    /// Any number names a path.
    Transform at(std::uint32_t path, double time) const;
    /// Of the first `count` paths, each at `keys` times that are `step` apart.
    std::vector<Transform> all_at(double time, std::uint32_t keys = 1, double step = 0) const;

    std::size_t count;
    Vec3 extent;  ///< Of the slab, which has a corner at zero.
    std::uint32_t seed;
};

}  // namespace tetray::bench
