// What an `Asset` holds. The tree and the cages are baked when first asked for, once, and then stay.
#pragma once

#include <optional>
#include <vector>

#include "animation/wind.h"
#include "bake/animated_mesh.h"
#include "bake/cage.h"
#include "bake/lazy.h"
#include "tetray/asset.h"

namespace tetray {

/// What a cage is to follow. With neither a rig nor a wind, it is the cage that callers pose themselves.
struct Need {
    bool rig = false;
    std::optional<WindClass> wind;
    float coarse_tolerance = 0;  ///< For a level of detail, in the model's units; otherwise 0.

    friend auto operator<=>(const Need&, const Need&) = default;
};

class Details;

class AssetData {
public:
    AssetData(Model model, BakeOptions options);
    AssetData(const AssetData&) = delete;
    AssetData& operator=(const AssetData&) = delete;
    ~AssetData();

    const AnimatedMesh& mesh() const { return mesh_; }
    const Model& model() const { return mesh_.model(); }
    const BakeOptions& options() const { return options_; }
    bool has_masks() const { return !is_masked_.empty(); }
    RestMesh rest_mesh() const;

    const MeshTree& mesh_tree() const;

    /// Null where `Deform::automatic` finds that no cage meets the tolerance for less than the mesh costs.
    const Cage* cage(Need need) const;
    const Cage& base_cage() const { return *cage({}); }

    /// By source triangle, in the model's units: the most that a cage of this asset errs over a motion.
    std::vector<float> triangle_errors(const Cage& cage, const Need& need) const;

    const Details& details() const;

    /// How far a pose midway between two keys may be off. A path with a kink strays up to twice as far
    /// elsewhere, which is half the tolerance.
    float midway_limit() const { return options_.tolerance * mesh_.diagonal() / 4; }
    /// Whether a clip starts over so far from where it ends that no keys can follow it.
    bool jumps(std::uint32_t clip) const;

    /// The cages that are baked, with null for those that were declined.
    std::vector<std::pair<Need, const Cage*>> baked_cages() const;

    /// These take what was baked elsewhere for the same mesh, before the asset is shared.
    void adopt(const Need& need, std::optional<Cage> cage);
    void adopt(MeshTree tree);

private:
    std::optional<Cage> bake_for(const Need& need) const;

    AnimatedMesh mesh_;
    BakeOptions options_;
    std::vector<std::uint8_t> is_masked_;

    mutable Lazy<MeshTree> mesh_tree_;
    mutable LazyMap<std::uint32_t, float> loop_jumps_;
    mutable LazyMap<Need, std::optional<Cage>> cages_;
    mutable Lazy<std::unique_ptr<Details>> details_;
};

}  // namespace tetray
