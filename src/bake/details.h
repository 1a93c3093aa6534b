// Levels of detail: simplified meshes, in coarser cages where the full mesh has a cage.
#pragma once

#include <memory>
#include <vector>

#include "bake/asset_data.h"
#include "bake/simplify.h"
#include "tetray/scene.h"

namespace tetray {

struct Level {
    const AssetData* asset;                   ///< The full asset, or a simplified one.
    const std::vector<SourcePoint>* origins;  ///< Null for the full asset; see `submodel`.
    Need need;                                ///< What to ask it for, if the level has a cage.
    float error;                              ///< From the exactly posed full mesh, in the model's units.
};

struct Ladder {
    std::vector<Level> levels;  ///< Ever coarser. Their trees and cages are baked when first used.
    Box reach;                  ///< Around the model in all poses of the motion.
};

class Details {
public:
    explicit Details(const AssetData& full);

    /// The levels below full detail, for a motion.
    const Ladder& ladder(const Need& motion, Form form) const;

private:
    struct Simplified {
        std::unique_ptr<AssetData> asset;
        std::vector<SourcePoint> origins;
        std::vector<StandIn> stand_ins;
    };

    /// A level for each simplified mesh.
    Ladder measure_meshes(const Need& motion) const;
    std::vector<Level> cage_levels(const Need& motion, Span<const Level> meshes) const;

    const AssetData& full_;
    std::vector<Simplified> simplified_;
    mutable LazyMap<std::pair<Need, bool>, Ladder> ladders_;
};

}  // namespace tetray
