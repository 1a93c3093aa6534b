#include "tetray/asset.h"

#include "bake/asset_data.h"

namespace tetray {

const Model& Asset::model() const {
    return data_->model();
}

const BakeOptions& Asset::options() const {
    return data_->options();
}

Span<const Vec3> Asset::rest_positions() const {
    return data_->rest_positions();
}

Box Asset::rest_bounds() const {
    return data_->rest_bounds();
}

Span<const Vec3> Asset::cage_vertices() const {
    return data_->cage(data_->base_resolution()).rest_vertices;
}

Span<const Tetrahedron> Asset::cage_tetrahedra() const {
    return data_->cage(data_->base_resolution()).tetrahedra;
}

Asset bake(Model model, const BakeOptions& options) {
    auto data = std::make_shared<const AssetData>(std::move(model), options);
    if (options.deform == Deform::cage) data->cage(data->base_resolution());
    if (options.deform == Deform::exact) data->mesh_tree();
    return Asset(std::move(data));
}

}  // namespace tetray
