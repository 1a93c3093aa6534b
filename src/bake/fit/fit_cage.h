// Fits a cage to a tolerance. Each round binds the cage, measures it, and splits or bisects the worst cells.
#pragma once

#include <optional>

#include "bake/cage.h"
#include "bake/trials.h"

namespace tetray {

struct FitGoal {
    const Trials* trials = nullptr;     ///< With these, the cage follows the rig.
    const Deformation* bend = nullptr;  ///< Its error adds to the rig's.
    float tolerance = 0;                ///< In the model's units.

    /// Along the longest axis of a rigged mesh, before any refinement: about as many as separate a figure's
    /// limbs.
    int first_cells = 6;

    /// A lattice that is bound and measured, but not refined.
    std::optional<Resolution> resolution;
    CageWeights weights = CageWeights::fitted;

    /// A welded piece that one joint carries gets a cage of its own, and so stays exactly rigid.
    bool keeps_props_rigid = true;

    /// A welded piece for which a cage costs more than its triangles is deformed exactly.
    bool may_decline = false;
};

/// A welded piece of a rigged mesh on which refinement fails is deformed exactly, inside the cage. Empty if
/// it declines the whole mesh. Otherwise a tolerance that cannot be met is an error.
std::optional<Cage> fit_cage(const AnimatedMesh& mesh, const RestMesh& rest, const FitGoal& goal);

}  // namespace tetray
