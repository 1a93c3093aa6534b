#pragma once

#include <set>

#include "bake/lazy.h"
#include "scene/cage_meshes.h"
#include "scene/resident.h"

namespace tetray {

struct LevelView;

/// An asset in one scene. Frames keep it for as long as they show it.
struct SceneAsset {
    SceneAsset(const Device& device, Asset given) : asset(std::move(given)), resident(device, asset.data()) {}

    Asset asset;
    ResidentAsset resident;

    std::size_t run_count = 0;
    /// Those with a wind or a rig pose. Their copies together decide whether a cage pays.
    std::set<std::uint32_t> animated_runs;
    std::size_t animated_copies = 0, committed_animated_copies = 0;

    /// What all rigid copies at full detail share; null until there is one.
    const LevelView* rigid_view = nullptr;

    /// These are made when first needed. See `measure_clip_steps` for the first, by cage and clip.
    LazyMap<std::pair<const Cage*, std::uint32_t>, std::vector<float>> clip_steps;
    LazyMap<const Cage*, JoinedPieces> joined_pieces;
    LazyMap<const Cage*, std::vector<Triangle>> cage_faces;
};

}  // namespace tetray
