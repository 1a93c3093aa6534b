// How well tetrahedra follow a smooth map of space, such as wind, when only their vertices go through it.
#pragma once

#include <array>
#include <vector>

#include "bake/binding.h"
#include "bake/lattice.h"
#include "bake/trials.h"
#include "tetray/asset.h"

namespace tetray::fit {

/// The farthest that a point of a tetrahedron is left from where the map would put it, in any pose.
float bend_error(const Deformation& bend, const std::array<Vec3, 4>& corners);

/// The same for a cage whose vertices the rig moves first, which may stretch its tetrahedra or lift them.
class PosedBend {
public:
    PosedBend(const Deformation& bend, const Binding& binding, const Trials& trials);

    float error(const Tetrahedron& tetrahedron) const;

private:
    const Deformation& bend_;
    std::vector<std::vector<Vec3>> poses_;
};

/// A lattice to refine from: its cells are long where the map is straight, and their edges just meet
/// `tolerance`.
Resolution lattice_for(const Deformation& bend, const Box& bounds, float tolerance);

}  // namespace tetray::fit
