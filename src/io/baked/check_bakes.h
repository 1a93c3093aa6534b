// Posing and tracing check no index and no depth, so what a file holds is checked here instead. These throw
// unless it is safe to use with the asset's mesh; they do not ask whether it is true to that mesh.
#pragma once

#include <optional>

#include "bake/asset_data.h"

namespace tetray::baked {

void check_mesh_tree(const MeshTree& tree, const AssetData& asset);

/// An absent cage is one that was declined.
void check_cage(const Need& need, const std::optional<Cage>& cage, const AssetData& asset);

}  // namespace tetray::baked
