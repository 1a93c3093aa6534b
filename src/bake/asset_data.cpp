#include "bake/asset_data.h"

#include <algorithm>

#include "bake/check_model.h"
#include "bake/clip_steps.h"
#include "bake/details.h"
#include "bake/fit/cage_errors.h"
#include "bake/fit/fit_cage.h"
#include "core/fail.h"

namespace tetray {
namespace {

/// Along the longest axis of a cage about whose motion nothing is known.
constexpr int default_cells = 8;

std::vector<std::uint8_t> find_masked_triangles(const Model& model) {
    const auto has_cutoff = [](const Material& material) { return material.alpha_cutoff > 0; };
    if (std::ranges::none_of(model.materials, has_cutoff)) return {};
    const MeshView mesh{.materials = model.mesh.materials};
    std::vector<std::uint8_t> is_masked(model.mesh.triangles.size());
    for (std::uint32_t i = 0; i < is_masked.size(); ++i)
        is_masked[i] = has_cutoff(model.materials[mesh.material(i)]) ? 1 : 0;
    return is_masked;
}

/// Has no `move` if there is nothing to bend.
Deformation bend_of(const Need& need, const AssetData& asset) {
    if (need.wind) return sample_winds(*need.wind, asset.mesh().rest_bounds());
    return need.rig ? Deformation{} : asset.options().deformation;
}

}  // namespace

AssetData::AssetData(Model model, BakeOptions options)
    : mesh_(std::move(model)), options_(std::move(options)) {
    check_options(mesh_.model(), options_);
    if (options_.alpha) is_masked_ = find_masked_triangles(mesh_.model());
}

AssetData::~AssetData() = default;

RestMesh AssetData::rest_mesh() const {
    return {mesh_.rest_positions(), model().mesh.triangles, is_masked_};
}

const MeshTree& AssetData::mesh_tree() const {
    return mesh_tree_.get([&] { return bake_mesh_tree(rest_mesh()); });
}

const Cage* AssetData::cage(Need need) const {
    if (options_.deform == Deform::exact)
        fail("{}: it was baked with deform = exact, so it has no cage", model().name);
    if (options_.cage_resolution) need.wind.reset();
    const std::optional<Cage>& cage = cages_.get(need, [&] { return bake_for(need); });
    return cage ? &*cage : nullptr;
}

std::optional<Cage> AssetData::bake_for(const Need& need) const {
    const Box& bounds = mesh_.rest_bounds();
    const Deformation bend = bend_of(need, *this);
    if (!need.rig && (options_.cage_resolution || !bend.move)) {
        const Resolution resolution =
            options_.cage_resolution.value_or(Lattice::even_resolution(bounds, default_cells));
        return bake_cage(rest_mesh(), Lattice(bounds, resolution), model().name);
    }
    const bool is_coarse = need.coarse_tolerance > 0;
    const bool is_optional =
        options_.deform == Deform::automatic && !options_.cage_resolution && need != Need{};
    if (need.rig && is_optional && !Trials::can_cover(mesh_)) return std::nullopt;
    const std::optional<Trials> trials = need.rig ? std::make_optional<Trials>(mesh_) : std::nullopt;
    FitGoal goal{.trials = trials ? &*trials : nullptr,
                 .bend = bend.move ? &bend : nullptr,
                 .tolerance = is_coarse ? need.coarse_tolerance : options_.tolerance * mesh_.diagonal(),
                 .resolution = options_.cage_resolution,
                 .weights = options_.weights,
                 .keeps_props_rigid = !is_coarse,
                 .may_decline = is_optional};
    if (!is_coarse || !need.rig) return fit_cage(mesh_, rest_mesh(), goal);

    // With few tetrahedra, where the first planes happen to fall decides a factor of two.
    std::optional<Cage> best;
    for (const int cells : {2, 3}) {
        goal.first_cells = cells;
        std::optional<Cage> cage = fit_cage(mesh_, rest_mesh(), goal);
        if (cage && (!best || cage->tetrahedra.size() < best->tetrahedra.size())) best = std::move(cage);
    }
    return best;
}

std::vector<float> AssetData::triangle_errors(const Cage& cage, const Need& need) const {
    const std::size_t count = model().mesh.triangles.size();
    const auto trials = need.rig ? std::make_unique<Trials>(mesh_) : nullptr;
    std::vector<float> errors = trials ? rig_errors(cage, *trials) : std::vector<float>(count);
    if (const Deformation bend = bend_of(need, *this); bend.move)
        std::ranges::transform(errors, bend_errors(cage, bend, trials.get(), count), errors.begin(),
                               std::plus());
    return errors;
}

bool AssetData::jumps(std::uint32_t clip) const {
    // Midway, half of a jump shows. That may take half of the limit.
    return loop_jumps_.get(clip, [&] { return measure_loop_jump(mesh_, clip); }) > midway_limit();
}

const Details& AssetData::details() const {
    return *details_.get([&] { return std::make_unique<Details>(*this); });
}

std::vector<std::pair<Need, const Cage*>> AssetData::baked_cages() const {
    std::vector<std::pair<Need, const Cage*>> baked;
    cages_.for_each([&](const Need& need, const std::optional<Cage>& cage) {
        baked.emplace_back(need, cage ? &*cage : nullptr);
    });
    return baked;
}

void AssetData::adopt(const Need& need, std::optional<Cage> cage) {
    cages_.get(need, [&] { return std::move(cage); });
}

void AssetData::adopt(MeshTree tree) {
    mesh_tree_.get([&] { return std::move(tree); });
}

}  // namespace tetray
