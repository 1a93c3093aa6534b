#include "scene/contents.h"

#include <numeric>
#include <ranges>

#include "bake/check_model.h"
#include "core/fail.h"

namespace tetray {
namespace {

/// The entries of an array over `whole` that belong to `part`.
template <class T>
Span<const T> entries_of(Span<T> array, IdRange whole, IdRange part) {
    const std::size_t per_copy = array.size() / whole.count;
    return array.subspan((part.first - whole.first) * per_copy, part.count * per_copy);
}

std::unique_ptr<PoseInputs> inputs_for(const Backend& backend, const Run& run, IdRange part) {
    if (!run.inputs) return nullptr;
    const PoseInputs& all = *run.inputs;
    auto inputs = std::make_unique<PoseInputs>(backend);
    const Span<const Playback> plays = entries_of(Span(all.plays), run.ids, part);
    inputs->plays.assign(plays.begin(), plays.end());
    inputs->joints.assign(entries_of(all.joints.span(), run.ids, part));
    inputs->morph_weights.assign(entries_of(all.morph_weights.span(), run.ids, part));
    inputs->vertices.assign(entries_of(all.vertices.span(), run.ids, part));
    inputs->wind_transforms.assign(entries_of(all.wind_transforms.span(), run.ids, part));
    inputs->wind_origin = all.wind_origin;
    inputs->has_new_wind = all.has_new_wind;
    inputs->stance = all.stance;
    return inputs;
}

}  // namespace

Contents::Contents(const Device& device) : device_(device), transforms_(backend()), keys_(backend()) {
    while (fields_.size() < field_count) fields_.emplace_back(backend());
}

Contents::Name Contents::add(const Asset& asset, const GivenTransforms& transforms) {
    const Model& model = asset.model();
    if (const std::size_t total = instance_ids_.end() + transforms.size(); total > max_instances)
        fail("{}: the scene would hold {} copies, but the limit is {}", model.name, total, max_instances);
    transforms.check(model.name, 1);
    const IdRange ids = instance_ids_.take(transforms.size());
    std::uint32_t slot = 0;
    try {
        for (Column<std::uint32_t>& column : fields_ | std::views::reverse) column.grow(ids.end(), no_id);
        transforms_.grow(ids.end());
        transforms_.write(ids, transforms, 0, 1);
        slot = slot_of(asset);
    } catch (...) {
        instance_ids_.give_back(ids);
        throw;
    }
    const std::uint64_t serial = ++last_serial_;
    const std::uint32_t run = runs_.add({.serial = serial, .asset = slot, .ids = ids, .live = ids.count});
    const std::uint32_t group = groups_.add({serial, ids, ids.count, run});
    count_run(run, 1);
    const Span<std::uint32_t> own_ids = field(Field::id).overwrite(ids);
    std::iota(own_ids.begin(), own_ids.end(), ids.first);
    fill(Field::mask, ids, Ray{}.mask);
    fill(Field::material, ids, no_id);
    fill(Field::culling, ids, static_cast<std::uint32_t>(Culling::none));
    fill(Field::key_count, ids, 1);
    fill(Field::run, ids, run);
    fill(Field::group, ids, group);

    if (transforms.is_precise() || !(model.origin == Vec3d{0, 0, 0})) choose_origin(ids);
    return {serial, group, ids.first, ids.count};
}

void Contents::remove(const Name& name) {
    const IdRange range{name.first, name.count};
    for (const std::uint32_t index : runs_of(name)) {
        std::uint32_t removed = 0;
        for (const IdRange own : copies_of(index, range)) {
            drop_keys(groups_[name.group], own);
            fill(Field::run, own, no_id);
            fill(Field::group, own, no_id);
            instance_ids_.give_back(own);
            removed += own.count;
        }
        groups_[name.group].live -= removed;
        change_run(index, [&](Run& run) { run.live -= removed; });
    }
    if (groups_[name.group].live == 0) groups_.remove(name.group);
}

void Contents::set_asset(const Name& name, const Asset& asset) {
    const std::vector<std::uint32_t> chosen = runs_of(name);
    std::vector<Motion> motions;
    for (const std::uint32_t index : chosen) {
        Motion& motion = motions.emplace_back(Motion{.wind = runs_[index].motion.wind});
        if (motion.wind && !asset.options().cage_resolution) {
            const Wind& wind = motion.wind->wind;
            motion.wind_class = classify(wind, stance_of(index, {name.first, name.count}, wind.up));
        }
        backend().on_host([&] { choose_layout(asset.data(), motion, 0); });
    }
    if (name.count == 0) return;
    const std::uint32_t slot = slot_of(asset);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        change_run(set_apart(chosen[i], name), [&](Run& run) {
            run = {++last_serial_, slot, run.ids, run.live, motions[i]};
            changes_.records.add(run.ids);
            if (!run.motion.wind) return;
            run.inputs = std::make_unique<PoseInputs>(backend());
            run.inputs->has_new_wind = true;
        });
    }
}

std::uint32_t Contents::add_material(const Material& material) {
    if (material.base_color_texture)
        fail("material {:?} has a texture, but only a model's own materials can", material.name);
    check_material(material, materials_.size());
    materials_.push_back(material);
    return materials_.size() - 1;
}

std::vector<Contents::Name> Contents::names() const {
    std::vector<Name> names(groups_.size());
    for (std::uint32_t i = 0; i < names.size(); ++i)
        names[i] = {groups_[i].serial, i, groups_[i].ids.first, groups_[i].ids.count};
    return names;
}

bool Contents::is_stale(const Name& name) {
    const Group& group = groups_[name.group];
    if (name.serial == 0 || group.serial != name.serial) return true;
    const Span<const std::uint32_t> owners = field(Field::group).on_host().subspan(name.first, name.count);
    return name.count != 0 && std::ranges::find(owners, name.group) == owners.end();
}

void Contents::check_live(const Name& name) {
    if (is_stale(name)) fail("this handle is stale: its copies have been removed");
}

std::vector<IdRange> Contents::copies_of(const Name& name) {
    check_live(name);
    const Group& group = groups_[name.group];
    if (group.live == group.ids.count) return {{name.first, name.count}};
    return ranges_of(name.group, field(Field::group).on_host(), {name.first, name.count});
}

std::vector<IdRange> Contents::copies_of(std::uint32_t run, IdRange range) {
    const Run& own = runs_[run];
    range = range.within(own.ids);
    if (range.count == 0) return {};
    return own.live == own.ids.count ? std::vector{range}
                                     : ranges_of(run, field(Field::run).on_host(), range);
}

std::vector<std::uint32_t> Contents::runs_of(const Name& name) {
    check_live(name);
    if (groups_[name.group].only_run != no_id) return {groups_[name.group].only_run};
    std::vector<std::uint32_t> found;
    std::set<std::uint32_t> known;
    // An empty slice stands for its group, so that there is an asset to speak of.
    for (const IdRange range : copies_of(name.count != 0 ? name : names()[name.group])) {
        for (const std::uint32_t run : range.of(field(Field::run).on_host())) {
            if ((found.empty() || run != found.back()) && known.insert(run).second) found.push_back(run);
        }
    }
    return found;
}

Ownership Contents::ownership_of(const Name& name) {
    const Group& group = groups_[name.group];
    return {group.live == group.ids.count ? nullptr : field(Field::group).on_device(), name.group};
}

void Contents::check_count(const Name& name, std::size_t given, std::size_t per_copy, const char* what) {
    if (given == per_copy * name.count) return;
    fail("{}: {} {} were given, but {} copies need {}", name_of(runs_of(name).front()), given, what,
         name.count, per_copy * name.count);
}

void Contents::fill(Field which, IdRange range, std::uint32_t value) {
    std::ranges::fill(field(which).overwrite(range), value);
    changes_.records.add(range);
}

std::uint32_t Contents::slot_of(const Asset& asset) {
    if (const auto known = asset_slots_.find(&asset.data()); known != asset_slots_.end())
        return known->second;
    return asset_slots_[&asset.data()] = assets_.add(std::make_shared<SceneAsset>(device_, asset));
}

void Contents::count_run(std::uint32_t index, int sign) {
    const Run& run = runs_[index];
    SceneAsset& asset = asset_of(run);
    const std::ptrdiff_t copies = sign * std::ptrdiff_t{run.live};
    live_copies_ += copies;
    triangles_ += copies * asset.asset.model().mesh.triangles.size();
    input_bytes_ += run.inputs ? sign * run.inputs->bytes() : 0;
    asset.run_count += sign;
    changes_.runs.add({index, 1});
    if (!run.motion.is_animated()) return;
    asset.animated_copies += copies;
    recounted_assets_.insert(run.asset);
    sign > 0 ? void(asset.animated_runs.insert(index)) : void(asset.animated_runs.erase(index));
}

void Contents::release_unused(std::uint32_t index, std::uint32_t former_asset) {
    // An `add` of no copies makes a run that never has any; only a removal gets here with that.
    if (runs_[index].live == 0) {
        count_run(index, -1);
        runs_.remove(index);
    }
    if (assets_[former_asset]->run_count != 0) return;
    asset_slots_.erase(&assets_[former_asset]->asset.data());
    assets_.remove(former_asset);
    recounted_assets_.erase(former_asset);
}

std::uint32_t Contents::set_apart(std::uint32_t run, const Name& name) {
    const std::vector<IdRange> own = copies_of(run, {name.first, name.count});
    std::uint32_t count = 0;
    for (const IdRange range : own) count += range.count;
    if (count == runs_[run].live) return run;

    const IdRange ids{own.front().first, own.back().end() - own.front().first};
    const Run& whole = runs_[run];
    const std::uint32_t part =
        runs_.add({++last_serial_, whole.asset, ids, count, whole.motion, inputs_for(backend(), whole, ids)});
    count_run(part, 1);
    change_run(run, [&](Run& rest) { rest.live -= count; });
    for (const IdRange range : own) fill(Field::run, range, part);
    groups_[name.group].only_run = no_id;
    return part;
}

Layout Contents::layout_of(const Run& run) const {
    const SceneAsset& asset = asset_of(run);
    return choose_layout(asset.asset.data(), run.motion, asset.animated_copies);
}

Changes Contents::take_changes() {
    has_chosen_origin_ |= live_copies_ != 0;
    for (const std::uint32_t slot : recounted_assets_) {
        SceneAsset& asset = *assets_[slot];
        const std::size_t before = std::exchange(asset.committed_animated_copies, asset.animated_copies);
        const std::size_t triangles = asset.asset.model().mesh.triangles.size();
        if (before == asset.animated_copies ||
            !cage_pays(std::max(before, asset.animated_copies), triangles, 0))
            continue;
        for (const std::uint32_t run : asset.animated_runs) changes_.runs.add({run, 1});
    }
    const Span<const IdRange> edited = changes_.runs.ranges();
    for (const IdRange range : std::vector(edited.begin(), edited.end())) {
        for (std::uint32_t index = range.first; index < range.end(); ++index) {
            if (runs_[index].inputs && runs_[index].inputs->has_new_wind)
                change_run(index, [&](Run& run) { aim_wind(index, run); });
        }
    }
    recounted_assets_.clear();
    return std::exchange(changes_, {});
}

PlacementsView Contents::placements_on_host(double duration) {
    PlacementsView view{.transforms = transforms_.on_host(origin_),
                        .keys = keys_.on_host(origin_),
                        .has_duration = duration != 0};
    for (std::size_t i = 0; i < field_count; ++i) view.fields[i] = fields_[i].on_host().data();
    return view;
}

PlacementsView Contents::placements_on_device(double duration) {
    PlacementsView view{.transforms = transforms_.on_device(origin_),
                        .keys = keys_.on_device(origin_),
                        .has_duration = duration != 0};
    for (std::size_t i = 0; i < field_count; ++i) view.fields[i] = fields_[i].on_device();
    return view;
}

std::size_t Contents::bytes() const {
    std::size_t sum = transforms_.bytes() + keys_.bytes() + input_bytes_;
    for (const Column<std::uint32_t>& column : fields_) sum += column.bytes();
    return sum;
}

}  // namespace tetray
