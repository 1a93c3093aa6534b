#include "scene/posed_level.h"

#include "bvh/regroup.h"
#include "cage/posed_bounds.h"
#include "core/fail.h"

namespace tetray {
namespace {

/// A tree is regrouped once rays pay this many times as much for it as they did.
constexpr float most_degradation = 1.75F;

/// One commit regroups trees until they come to so many nodes, which takes a core some 30 ms.
constexpr std::size_t regrouped_nodes_per_commit = 20'000;

}  // namespace

PosedLevel::PosedLevel(const Backend& backend)
    : copies(backend),
      places(backend),
      backend_(&backend),
      vertices_(backend),
      bounds_(backend),
      own_links_(backend) {}

bool PosedLevel::seat(ResidentAsset& resident, const Layout& layout, std::size_t count, std::uint32_t keys) {
    if (layout.form == Form::rigid) keys = 1;
    if (resident_ == &resident && layout_ == layout && size_ == count && keys_ == keys) return false;
    if (resident_ != &resident || layout_ != layout || size_ != count) {
        own_links_.resize(0);
        mended_costs_.clear();
    }
    resident_ = &resident;
    layout_ = layout;
    size_ = count;
    keys_ = keys;
    form_ = count == 0                  ? nullptr
            : layout.form == Form::cage ? &resident.cage(*layout.cage)
                                        : &resident.mesh();
    const std::size_t node_count = is_posed() ? form_->links.size() * count * std::max(keys - 1, 1U) : 0;
    if (node_count > UINT32_MAX)
        fail("{}: {} copies need {} nodes, but the limit is {}", resident.name(), count, node_count,
             UINT32_MAX);
    vertices_.resize(is_posed() ? form_->rest_vertices.size() * count * keys + 1 : 0);
    bounds_.resize(node_count);
    return true;
}

Forest PosedLevel::forest() const {
    if (!is_posed()) return {form_->links.data(), resident_->rigid_bounds(), 0};
    const bool has_own = own_links_.size() != 0;
    return {has_own ? own_links_.data() : form_->links.data(), bounds_.data(), form_->links.size(),
            std::max(keys_ - 1, 1U), has_own};
}

LevelView PosedLevel::view(const Motion& motion, const DriversView& drivers) const {
    if (size_ == 0) return {};
    const bool is_cage = layout_.form == Form::cage;
    return {.geometry = form_->geometry,
            .forest = forest(),
            .vertices = is_posed() ? vertices_.data() : form_->rest_vertices.data(),
            .vertices_per_copy = is_posed() ? form_->rest_vertices.size() : 0,
            .keys = keys_,
            .motion = {.rest = resident_->rest(),
                       .rest_cage = is_cage ? form_->rest_vertices : Span<const Vec3>(),
                       .gradients = form_->gradients,
                       .binding = form_->binding,
                       .has_given_vertices = motion.given.has_value(),
                       .rig = drivers.rig_keys != 0 ? resident_->rig(!is_cage) : RigView{},
                       .drivers = drivers}};
}

Sitting PosedLevel::sitting(const Motion& motion, const DriversView& drivers, const Vec3* given) const {
    return {view(motion, drivers).motion, given, motion.given_keys, copies.on_device(), places.on_device(),
            form_->rest_vertices.size(),  keys_, vertices_.data()};
}

void PosedLevel::refit(Selection chosen) const {
    const auto refit_with = [&]<class Leaves>(const Leaves& leaves) {
        refit_on(*backend_, forest(), chosen, *form_->topology,
                 SweptBounds<Leaves>{leaves, vertices_.data(), form_->rest_vertices.size(), keys_});
    };
    if (layout_.form == Form::cage) {
        refit_with(GroupBounds{form_->clusters, form_->contents});
    } else {
        refit_with(TriangleBounds{form_->clusters});
    }
}

std::vector<float> PosedLevel::measure_trees(Selection chosen) const {
    DeviceArray<float> costs(*backend_);
    costs.resize(chosen.count);
    MeasureTrees stage{forest(), chosen, {}, costs.data()};
    const std::vector<std::uint32_t>& starts = form_->topology->level_starts;
    std::fill(std::ranges::copy(starts, stage.level_starts.begin()).out, stage.level_starts.end(),
              starts.back());
    backend_->for_each(chosen.count, stage);
    return costs.download();
}

float PosedLevel::cost_at_rest() const {
    if (form_->cost_at_rest != 0) return form_->cost_at_rest;
    PosedLevel still(*backend_);
    still.seat(*resident_, layout_, 1, 1);
    backend_->copy(still.vertices_.data(), form_->rest_vertices.data(), form_->rest_vertices.size_bytes());
    still.refit({.count = 1});
    return form_->cost_at_rest = still.measure_trees({.count = 1}).front();
}

std::size_t PosedLevel::mend_trees() {
    if (form_->links.size() == 1) return 0;
    const std::vector<float> costs = measure_trees(places.on_device());
    mended_costs_.resize(size_, cost_at_rest());
    std::vector<std::pair<float, std::uint32_t>> degraded;
    for (std::uint32_t entry = 0; entry < costs.size(); ++entry) {
        const std::uint32_t place = places.on_host()[entry];
        if (costs[entry] > most_degradation * mended_costs_[place])
            degraded.emplace_back(costs[entry], place);
        // A tree that was tried in a pose that suits none must be tried again when a better pose has passed.
        mended_costs_[place] = std::min(mended_costs_[place], std::max(costs[entry], cost_at_rest()));
    }
    if (degraded.empty()) return 0;
    std::ranges::sort(degraded, std::greater());
    degraded.resize(std::min(degraded.size(), regrouped_nodes_per_commit / form_->links.size() + 1));

    std::vector<std::uint32_t> list(degraded.size());
    std::ranges::transform(degraded, list.begin(), [](const auto& entry) { return entry.second; });
    const std::size_t count =
        std::ranges::count_if(list, [&](std::uint32_t place) { return regroup_tree(place); });
    Chosen tried(*backend_);
    tried.choose(list);
    refit(tried.on_device());
    const std::vector<float> new_costs = measure_trees(tried.on_device());
    for (std::size_t i = 0; i < list.size(); ++i) mended_costs_[list[i]] = new_costs[i];
    return count;
}

bool PosedLevel::regroup_tree(std::uint32_t place) {
    const std::size_t nodes = form_->links.size();
    std::vector<NodeLinks> links(nodes);
    std::vector<NodeBounds> bounds(nodes);
    backend_->copy(links.data(), forest().links_of(place), nodes * sizeof(NodeLinks));
    backend_->copy(bounds.data(), forest().bounds_of(place), nodes * sizeof(NodeBounds));
    if (!regroup(links, form_->topology->level_starts, bounds)) return false;
    if (own_links_.size() == 0) {
        constexpr std::uint32_t words = node_width;
        own_links_.resize(size_ * nodes);
        backend_->for_each(own_links_.size() * words,
                           CopyWords{reinterpret_cast<const Link*>(form_->links.data()),
                                     reinterpret_cast<Link*>(own_links_.data()),
                                     static_cast<std::uint32_t>(nodes * words), 0});
    }
    backend_->copy(own_links_.data() + place * nodes, links.data(), nodes * sizeof(NodeLinks));
    return true;
}

}  // namespace tetray
