#include "scene/resident.h"

#include <algorithm>

#include "cage/posed_bounds.h"

namespace tetray {

ResidentAsset::ResidentAsset(const Device& device, const AssetData& asset,
                             const std::vector<SourcePoint>* origins)
    : device_(device), asset_(asset), geometry_(device), shading_(device) {
    const AnimatedMesh& data = asset.mesh();
    if (origins != nullptr) origins_ = geometry_.share(*origins).data();
    const Mesh& mesh = data.model().mesh;
    rest_.mesh = {shading_.share(mesh.triangles), shading_.share(mesh.uvs), shading_.share(mesh.colors),
                  shading_.share(mesh.materials)};
    if (asset.has_masks()) {
        shading_bytes_in_use_ = shading_.bytes();
        alpha_ = make_alpha();
    }
    rest_.positions = shading_.share(data.padded_rest_positions()).first(mesh.positions.size());
    rest_.normals = shading_.share(data.rest_normals());
}

AlphaView ResidentAsset::make_alpha() {
    const Model& model = asset_.model();
    std::vector<Span<const std::uint8_t>> planes(model.images.size());
    std::vector<AlphaMask> masks;
    for (const Material& material : model.materials) {
        AlphaMask& mask = masks.emplace_back(AlphaMask{material.base_color.w, material.alpha_cutoff});
        if (material.alpha_cutoff <= 0 || !material.base_color_texture) continue;
        mask.texture = *material.base_color_texture;
        const Image& image = model.images[mask.texture.image];
        if (planes[mask.texture.image].empty()) {
            std::vector<std::uint8_t> alphas(image.pixels.size());
            std::ranges::transform(image.pixels, alphas.begin(), [](const auto& pixel) { return pixel[3]; });
            planes[mask.texture.image] = geometry_.upload(alphas);
        }
        mask.width = image.width;
        mask.height = image.height;
        mask.alphas = planes[mask.texture.image];
    }
    return {rest_.mesh, geometry_.upload(masks)};
}

ResidentForm ResidentAsset::make_form(const Topology& topology, const std::vector<Cluster>& clusters,
                                      GeometryView view) {
    ResidentForm form{.topology = &topology,
                      .links = geometry_.share(topology.nodes),
                      .clusters = geometry_.share(clusters)};
    view.node_count = form.links.size();
    view.clusters = form.clusters.data();
    view.cluster_count = clusters.size();
    view.alpha = alpha_;
    view.simplified_triangles = rest_.mesh.triangles.data();
    view.origins = origins_;
    form.geometry = keep(view);
    return form;
}

const ResidentForm& ResidentAsset::mesh() {
    if (mesh_) return *mesh_;
    const MeshTree& tree = asset_.mesh_tree();
    ResidentForm form =
        make_form(tree.topology, tree.clusters,
                  {.is_cage = false, .source_triangles = geometry_.share(tree.source_triangles)});
    form.rest_vertices = rest_.positions;
    shading_bytes_in_use_ += rest_.positions.size_bytes();
    return mesh_.emplace(form);
}

const ResidentForm& ResidentAsset::cage(const Cage& cage) {
    if (const auto known = cages_.find(&cage); known != cages_.end()) return known->second;
    const StaticTrees& trees = cage.trees;
    const CageView view = trees.view([this](const auto& array) { return geometry_.share(array); });
    ResidentForm form = make_form(cage.topology, cage.groups, {.is_cage = true, .cage = view});
    form.rest_vertices = geometry_.share(cage.rest_vertices);
    form.tetrahedra = cage.tetrahedra.size();
    form.contents = geometry_.share(trees.contents);
    form.gradients = {shading_.share(cage.gradients.starts), shading_.share(cage.gradients.terms)};
    form.binding = {geometry_.share(cage.binding.starts), geometry_.share(cage.binding.terms),
                    geometry_.share(cage.binding.frame_offsets)};
    return cages_[&cage] = form;
}

const ClipView& ResidentAsset::clips() {
    if (!clips_)
        clips_ = asset_.mesh().clips().view([this](const auto& array) { return geometry_.share(array); });
    return *clips_;
}

const RigView& ResidentAsset::rig(bool poses_mesh) {
    if (!rig_) {
        const std::size_t before = shading_.bytes();
        rig_ = asset_.mesh().rig([this](const auto& array) { return shading_.share(array); });
        unused_rig_bytes_ = shading_.bytes() - before - rig_->bind_normals.size_bytes();
    }
    if (poses_mesh) shading_bytes_in_use_ += std::exchange(unused_rig_bytes_, 0);
    return *rig_;
}

ResidentAsset& ResidentAsset::at(const Level& level) {
    if (level.asset == &asset_) return *this;
    if (!simplified_.contains(level.asset))
        simplified_.emplace(level.asset,
                            std::make_unique<ResidentAsset>(device_, *level.asset, level.origins));
    return *simplified_.at(level.asset);
}

std::size_t ResidentAsset::bytes() const {
    std::size_t sum = geometry_.bytes() + shading_bytes_in_use_;
    for (const auto& [data, resident] : simplified_) sum += resident->bytes();
    return sum;
}

std::size_t ResidentAsset::shading_bytes() const {
    std::size_t sum = shading_.bytes() - shading_bytes_in_use_;
    for (const auto& [data, resident] : simplified_) sum += resident->shading_bytes();
    return sum;
}

NodeBounds* ResidentAsset::rigid_bounds() {
    if (rigid_bounds_ != nullptr) return rigid_bounds_;
    const ResidentForm& form = mesh();
    const Span<NodeBounds> bounds = geometry_.allocate<NodeBounds>(form.links.size());
    refit_on(device_.backend(), {form.links.data(), bounds.data(), bounds.size()}, {.count = 1},
             *form.topology, SweptBounds<TriangleBounds>{{form.clusters}, form.rest_vertices.data(), 0, 1});
    return rigid_bounds_ = bounds.data();
}

}  // namespace tetray
