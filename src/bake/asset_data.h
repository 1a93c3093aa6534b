// What an `Asset` holds. The tree and the cages are baked when first asked for, once, and then stay.
#pragma once

#include <tbb/collaborative_call_once.h>

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "animation/rig_view.h"
#include "animation/wind.h"
#include "bake/cage.h"
#include "tetray/asset.h"
#include "tetray/wind.h"

namespace tetray {

/// Morph targets regrouped by vertex.
struct MorphTable {
    std::vector<std::uint32_t> starts;
    std::vector<MorphOffset> offsets;
};

class AssetData {
public:
    /// Checks the model, and finds its default pose.
    AssetData(Model model, const BakeOptions& options);

    const Model& model() const { return model_; }
    const BakeOptions& options() const { return options_; }
    const MorphTable& morphs() const { return morphs_; }
    const Box& rest_bounds() const { return rest_bounds_; }
    bool has_masks() const { return !is_masked_.empty(); }

    /// The vertices in the default pose; the padded array has one spare for vector loads to run into.
    Span<const Vec3> rest_positions() const {
        return Span(rest_positions_).first(model_.mesh.positions.size());
    }
    const std::vector<Vec3>& padded_rest_positions() const { return rest_positions_; }
    const std::vector<Vec3>& rest_normals() const {
        return rest_normals_.empty() ? model_.mesh.normals : rest_normals_;
    }

    const MeshTree& mesh_tree() const;
    const Cage& cage(const Resolution& resolution) const;

    /// The resolution of the cage that callers pose themselves.
    Resolution base_resolution() const;

    /// The coarsest cage that follows a wind within the tolerance. Where none does, the result is empty under
    /// `Deform::automatic` and an error otherwise.
    std::optional<Resolution> resolution_for(const Wind& wind, const Stances& stances) const;

private:
    template <class T>
    struct Lazy {
        tbb::collaborative_once_flag once;
        T value;
    };

    void pose_at_rest();
    void find_masked_triangles();
    RestMesh rest_mesh() const;

    Model model_;
    BakeOptions options_;
    MorphTable morphs_;
    std::vector<Vec3> rest_positions_;
    std::vector<Vec3> rest_normals_;  ///< Empty where the model's own serve.
    Box rest_bounds_;
    std::vector<std::uint8_t> is_masked_;

    mutable Lazy<MeshTree> mesh_tree_;
    mutable std::mutex cages_mutex_;
    mutable std::map<Resolution, Lazy<Cage>> cages_;
};

}  // namespace tetray
