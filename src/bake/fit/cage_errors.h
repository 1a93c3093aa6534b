// Measures a baked cage. Results are by source triangle, in the model's units.
#pragma once

#include <vector>

#include "bake/cage.h"
#include "bake/trials.h"

namespace tetray {

/// Over the trial poses from `first_pose` on. The cage has a binding.
std::vector<float> rig_errors(const Cage& cage, const Trials& trials, std::size_t first_pose = 0);

/// With `trials`, the bend acts on top of the rig.
std::vector<float> bend_errors(const Cage& cage, const Deformation& bend, const Trials* trials,
                               std::size_t triangle_count);

}  // namespace tetray
