#include "tetray/asset.h"

#include <algorithm>

#include "bake/asset_data.h"
#include "bake/fit/cage_errors.h"

namespace tetray {

namespace {

/// Bakes what the options leave no doubt about, so that its errors show now.
Asset prepare(std::shared_ptr<const AssetData> data) {
    const BakeOptions& options = data->options();
    const bool knows_cage = data->mesh().has_rig() || options.cage_resolution || options.deformation.move;
    if (options.deform == Deform::cage && knows_cage) data->cage({.rig = data->mesh().has_rig()});
    if (options.deform == Deform::exact) data->mesh_tree();
    return Asset(std::move(data));
}

}  // namespace

const Model& Asset::model() const {
    return data_->model();
}

const BakeOptions& Asset::options() const {
    return data_->options();
}

Span<const Vec3> Asset::rest_positions() const {
    return data_->mesh().rest_positions();
}

Box Asset::rest_bounds() const {
    return data_->mesh().rest_bounds();
}

Span<const Vec3> Asset::cage_vertices() const {
    return data_->base_cage().rest_vertices;
}

Span<const Tetrahedron> Asset::cage_tetrahedra() const {
    return data_->base_cage().tetrahedra;
}

Asset Asset::with_clip(Clip clip) const {
    // A binding holds the frames of a cache, and so cannot follow new ones.
    const bool may_keep_cage = clip.frames.empty();
    Model longer = model();
    longer.clips.push_back(std::move(clip));
    const auto data = std::make_shared<AssetData>(std::move(longer), options());
    for (const auto& [need, cage] : data_->baked_cages()) {
        if (cage == nullptr || need != Need{.rig = true} || !may_keep_cage ||
            !Trials::can_cover(data->mesh()))
            continue;
        const Trials trials(data->mesh());
        const float error =
            std::ranges::max(rig_errors(*cage, trials, trials.first_of(model().clips.size())));
        if (error > options().tolerance * data->mesh().diagonal() && !options().cage_resolution) continue;
        Cage kept = *cage;
        kept.max_error = max(kept.max_error, error);
        data->adopt(need, std::move(kept));
    }
    return prepare(data);
}

Asset bake(Model model, const BakeOptions& options) {
    return prepare(std::make_shared<const AssetData>(std::move(model), options));
}

}  // namespace tetray
