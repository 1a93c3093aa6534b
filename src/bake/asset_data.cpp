#include "bake/asset_data.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "animation/clip.h"
#include "animation/wind.h"
#include "bake/check_model.h"
#include "core/fail.h"
#include "core/packed.h"

namespace tetray {
namespace {

/// Cells along the longest axis of the cages that a tolerance chooses from.
constexpr std::array cage_sizes{8, 12, 16, 24, 32, 48, 64};

void normalize_weights(Rig& rig) {
    for (std::size_t first = 0; first < rig.influences.size(); first += rig.influences_per_vertex) {
        const Span<Influence> influences(&rig.influences[first], rig.influences_per_vertex);
        float sum = 0;
        for (const Influence& influence : influences) sum += influence.weight;
        if (sum == 0) continue;
        for (Influence& influence : influences) influence.weight /= sum;
    }
}

MorphTable tabulate_morphs(const Model& model) {
    const auto for_each_offset = [&](const auto& visit) {
        for (const MorphTarget& target : model.rig.morph_targets) {
            for (std::size_t i = 0; i < target.position_offsets.size(); ++i) {
                const Vec3 normal = target.normal_offsets.empty() ? Vec3{0, 0, 0} : target.normal_offsets[i];
                if (max_abs(target.position_offsets[i]) == 0 && max_abs(normal) == 0) continue;
                visit(target.first_vertex + i,
                      MorphOffset{target.weight, target.position_offsets[i], normal});
            }
        }
    };
    if (model.rig.morph_targets.empty()) return {};
    MorphTable table{std::vector<std::uint32_t>(model.mesh.positions.size() + 1), {}};
    for_each_offset([&](std::size_t vertex, const MorphOffset&) { ++table.starts[vertex + 1]; });
    std::partial_sum(table.starts.begin(), table.starts.end(), table.starts.begin());
    table.offsets.resize(table.starts.back());
    std::vector<std::uint32_t> cursors = table.starts;
    for_each_offset(
        [&](std::size_t vertex, const MorphOffset& offset) { table.offsets[cursors[vertex]++] = offset; });
    return table;
}

}  // namespace

AssetData::AssetData(Model model, const BakeOptions& options) : model_(std::move(model)), options_(options) {
    if (model_.name.empty()) model_.name = "model";
    if (model_.materials.empty()) model_.materials.emplace_back();
    check_options(model_, options_);
    check_model(model_);
    normalize_weights(model_.rig);
    morphs_ = tabulate_morphs(model_);
    pose_at_rest();
    if (options_.alpha) find_masked_triangles();
}

void AssetData::pose_at_rest() {
    const Mesh& mesh = model_.mesh;
    const Rig& rig = model_.rig;
    rest_positions_.resize(mesh.positions.size() + 1);
    std::ranges::copy(mesh.positions, rest_positions_.begin());
    if (!rig.influences.empty() || !rig.morph_targets.empty()) {
        std::vector<Transform> joints(rig.joints.size());
        std::vector<float> weights(rig.morph_weights.size());
        sample_clip(rig, Clip{}, 0, joints, weights);
        const RigView view{mesh.positions, mesh.normals,   rig.influences_per_vertex,
                           rig.influences, morphs_.starts, morphs_.offsets};
        const RigPose pose{joints.data(), weights.data()};
        rest_normals_.resize(mesh.normals.size());
        tbb::parallel_for(std::size_t{0}, mesh.positions.size(), [&](std::size_t i) {
            rest_positions_[i] = view.position(pose, i);
            if (!rest_normals_.empty()) rest_normals_[i] = view.normal(pose, i);
        });
        const auto bad = std::ranges::find_if_not(rest_positions_, is_in_range);
        if (bad != rest_positions_.end()) {
            fail("{}: its joints put vertex {} at ({}, {}, {}), which is not finite or is beyond {}",
                 model_.name, bad - rest_positions_.begin(), bad->x, bad->y, bad->z, max_coordinate);
        }
    }
    auto bounds = PackedBox::empty();
    for (const Triangle& triangle : mesh.triangles) {
        auto box = PackedBox::empty();
        for (const std::uint32_t vertex : triangle) box.grow(load_packed(rest_positions_.data(), vertex));
        bounds.grow(box);
    }
    rest_bounds_ = bounds.unpacked();
}

void AssetData::find_masked_triangles() {
    const auto has_cutoff = [](const Material& material) { return material.alpha_cutoff > 0; };
    if (std::ranges::none_of(model_.materials, has_cutoff)) return;
    const MeshView mesh{.materials = model_.mesh.materials};
    is_masked_.resize(model_.mesh.triangles.size());
    for (std::uint32_t i = 0; i < is_masked_.size(); ++i)
        is_masked_[i] = has_cutoff(model_.materials[mesh.material(i)]) ? 1 : 0;
}

RestMesh AssetData::rest_mesh() const {
    return {rest_positions(), model_.mesh.triangles, is_masked_};
}

const MeshTree& AssetData::mesh_tree() const {
    tbb::collaborative_call_once(mesh_tree_.once, [&] { mesh_tree_.value = bake_mesh_tree(rest_mesh()); });
    return mesh_tree_.value;
}

const Cage& AssetData::cage(const Resolution& resolution) const {
    if (options_.deform == Deform::exact)
        fail("{}: it was baked with deform = exact, so it has no cage", model_.name);
    std::unique_lock lock(cages_mutex_);
    Lazy<Cage>& lazy = cages_[resolution];
    lock.unlock();
    tbb::collaborative_call_once(lazy.once, [&] {
        lazy.value = bake_cage(rest_mesh(), Lattice(rest_bounds_, resolution), model_.name);
    });
    return lazy.value;
}

Resolution AssetData::base_resolution() const {
    return options_.cage_resolution.value_or(Lattice::even_resolution(rest_bounds_, cage_sizes.front()));
}

std::optional<Resolution> AssetData::resolution_for(const Wind& wind, const Stances& stances) const {
    if (options_.cage_resolution) return options_.cage_resolution;
    const Vec3 extent = rest_bounds_.extent();
    if (max_abs(extent) == 0) return base_resolution();
    float error = 0;
    for (const int size : cage_sizes) {
        const Resolution resolution = Lattice::even_resolution(rest_bounds_, size);
        const Vec3 cell = Lattice(rest_bounds_, resolution).cell_size();
        error = length(cell) / lattice_steps;
        for (int axis = 0; axis < 3; ++axis) {
            if ((stances.up_axes >> axis & 1) != 0)
                error = std::max(error, length(cell) / lattice_steps +
                                            stances.stretch * wind_error_bound(wind, extent, cell, axis));
        }
        if (error <= options_.tolerance * length(extent)) return resolution;
    }
    if (options_.deform == Deform::automatic) return std::nullopt;
    fail("{}: no cage follows a sway of {} within the tolerance {}; the finest reaches {:.2g}", model_.name,
         wind.sway, options_.tolerance, error / length(extent));
}

}  // namespace tetray
