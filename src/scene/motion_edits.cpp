// Edits of how copies bend.
#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "scene/contents.h"

namespace tetray {
namespace {

/// A clip or joints leave a model without a rig as it is.
Motion with_rig(const Run& run, const Asset& asset, RigSource source, std::uint32_t plays,
                std::uint32_t keys) {
    if (!asset.data().mesh().has_rig()) return {run.motion.wind, run.motion.wind_class};
    return {run.motion.wind, run.motion.wind_class, source, std::nullopt, plays, keys};
}

void check_playbacks(Span<const Playback> playbacks, std::size_t per_copy, double time,
                     const std::string& name) {
    for (std::size_t first = 0; first < playbacks.size(); first += per_copy) {
        float sum = 0;
        for (const auto& [clip, weight, offset, speed] : playbacks.subspan(first, per_copy)) {
            const double own_time = offset + speed * time;
            if (!std::isfinite(own_time)) fail("{}: a clip's time is {}, but must be finite", name, own_time);
            if (!(weight >= 0 && weight <= max_coordinate))
                fail("{}: a clip's weight is {}, but must be finite and not negative", name, weight);
            sum += weight;
        }
        if (sum == 0) fail("{}: the clips of copy {} all have the weight 0", name, first / per_copy);
    }
}

void check_clip(const Model& model, std::size_t clip) {
    if (clip >= model.clips.size())
        fail("{}: clip {} was asked for, but there are only {}", model.name, clip, model.clips.size());
}

/// Numbers in the device's own memory are left to the commit.
template <class T>
void check_in_range(const Backend& backend, const Asset& asset, Span<const T> items, std::size_t copies,
                    const char* what) {
    if (items.empty() || backend.is_device_only(items.data())) return;
    constexpr std::size_t bytes_per_number = sizeof(float);
    const Span<const float> numbers(reinterpret_cast<const float*>(items.data()),
                                    items.size_bytes() / bytes_per_number);
    const auto bad =
        std::ranges::find_if(numbers, [](float number) { return !(abs(number) <= max_coordinate); });
    if (bad == numbers.end()) return;
    const std::size_t at = (bad - numbers.begin()) / (numbers.size() / items.size()),
                      per_copy = items.size() / copies;
    fail("{}: {} {} of copy {} holds {}, but must be finite and within {}", asset.model().name, what,
         at % per_copy, at / per_copy, *bad, max_coordinate);
}

/// Copies the entries of `range` from an array over the name's copies into one over the run's.
template <class T>
void store(const Backend& backend, Span<const T> given, const Copies::Name& name, IdRange range,
           const Run& run, DeviceArray<T>& array) {
    const std::size_t per_copy = given.size() / name.count;
    array.resize(per_copy * run.ids.count);
    backend.copy(array.data() + (range.first - run.ids.first) * per_copy,
                 given.data() + (range.first - name.first) * per_copy, range.count * per_copy * sizeof(T));
}

}  // namespace

template <class MotionOf, class Write>
void Contents::move(const Name& name, bool is_per_copy, const MotionOf& motion_of, const Write& write) {
    const std::vector<std::uint32_t> chosen = runs_of(name);
    std::vector<Motion> motions;
    for (const std::uint32_t index : chosen) {
        motions.push_back(motion_of(index));
        // Whether a cage pays is left to the commit. Whether one that was asked for can be had shows now.
        backend().on_host([&] { choose_layout(asset_of(runs_[index]).asset.data(), motions.back(), 0); });
    }
    for (std::size_t i = 0; i < chosen.size() && name.count != 0; ++i) {
        const Motion& motion = motions[i];
        const bool is_alike = motion.takes_inputs_like(runs_[chosen[i]].motion);
        const bool is_still = !motion.is_animated() && !motion.given;
        if (is_still && !runs_[chosen[i]].inputs) continue;
        change_run(is_per_copy && is_alike ? chosen[i] : set_apart(chosen[i], name), [&](Run& run) {
            const IdRange range = run.ids.within({name.first, name.count});
            if (!run.inputs) run.inputs = std::make_unique<PoseInputs>(backend());
            PoseInputs& inputs = *run.inputs;
            write(run, range);
            run.motion = motion;
            changes_.poses.add(range);
            if (motion.rig != RigSource::clips) inputs.plays = {};
            if (motion.rig != RigSource::joints) inputs.joints.resize(0), inputs.morph_weights.resize(0);
            if (!motion.given) inputs.vertices.resize(0);
            if (is_still) run.inputs.reset();
        });
    }
}

Stance Contents::stance_of(std::uint32_t run, IdRange range, Vec3 up, Stance known) {
    for (const IdRange own : copies_of(run, range)) known.add(up, own.of(transforms_.rounded_on_host()));
    return known;
}

void Contents::set_wind(const Name& name, const Wind& wind, double time) {
    check_wind(wind, time);
    const auto knows_stance = [&](const Run& run) {
        return run.motion.wind && run.motion.wind->wind.up == wind.up && run.inputs->stance.up_axes != 0;
    };
    const auto motion_of = [&](std::uint32_t index) {
        const Run& run = runs_[index];
        Motion motion = run.motion.given ? Motion{} : run.motion;
        motion.wind = {wind, time};
        if (asset_of(run).asset.options().cage_resolution) return motion;
        motion.wind_class =
            classify(wind, knows_stance(run) ? run.inputs->stance
                                             : stance_of(index, {name.first, name.count}, wind.up));
        return motion;
    };
    move(name, false, motion_of, [&](Run& run, IdRange /*range*/) {
        if (!knows_stance(run)) run.inputs->stance = {};
        run.inputs->has_new_wind = true;
    });
}

void Contents::follow_moves(const Name& name, bool concerns_keys) {
    const IdRange range{name.first, name.count};
    for (const std::uint32_t index : runs_of(name)) {
        Run& run = runs_[index];
        if (!run.inputs) continue;
        PoseInputs& inputs = *run.inputs;
        inputs.has_moved = true;
        // Wind follows a copy through its keys, so these are part of its bend.
        if (concerns_keys && run.motion.wind) {
            inputs.has_new_wind = true;
            changes_.runs.add({index, 1});
            changes_.poses.add(run.ids);
        }
        // A few copies can only widen the stance. It is found anew when all of them move.
        const bool is_known =
            run.motion.wind && inputs.stance.up_axes != 0 && range.within(run.ids) != run.ids;
        inputs.stance =
            is_known ? stance_of(index, range, run.motion.wind->wind.up, inputs.stance) : Stance{};
    }
}

void Contents::aim_wind(std::uint32_t index, Run& run) {
    PoseInputs& inputs = *run.inputs;
    if (run.motion.wind && run.motion.wind_class) {
        const Wind& wind = run.motion.wind->wind;
        if (inputs.stance.up_axes == 0) inputs.stance = stance_of(index, run.ids, wind.up);
        run.motion.wind_class = classify(wind, inputs.stance);
    }
    if (inputs.has_moved || !(inputs.wind_origin == origin_)) {
        inputs.wind_transforms.resize(run.ids.count);
        inputs.wind_origin = origin_;
        backend().for_each(run.ids.count, ResolveTransforms{transforms_.on_device(origin_), run.ids.first,
                                                            asset_of(run).asset.model().origin,
                                                            inputs.wind_transforms.data()});
    }
    inputs.has_moved = inputs.has_new_wind = false;
}

void Contents::set_clips(const Name& name, Span<const Playback> playbacks, double time) {
    const std::string& model_name = name_of(runs_of(name).front());
    const std::size_t per_copy = std::max<std::size_t>(playbacks.size() / std::max(name.count, 1U), 1);
    check_count(name, playbacks.size(), per_copy, "playbacks");
    if (per_copy > max_blended_clips)
        fail("{}: each copy is to blend {} clips, but the limit is {}", model_name, per_copy,
             max_blended_clips);
    std::vector<Playback> downloaded;
    if (!playbacks.empty() && backend().is_device_only(playbacks.data()))
        playbacks = downloaded = to_host(device_, playbacks);
    check_playbacks(playbacks, per_copy, time, model_name);
    const auto given_for = [&](IdRange range) {
        return playbacks.subspan((range.first - name.first) * per_copy, range.count * per_copy);
    };

    const auto motion_of = [&](std::uint32_t index) {
        const Asset& asset = asset_of(runs_[index]).asset;
        for (const IdRange range : copies_of(index, {name.first, name.count}))
            check_clip(asset.model(), std::ranges::max(given_for(range), {}, &Playback::clip).clip);
        return with_rig(runs_[index], asset, RigSource::clips, per_copy, 1);
    };
    move(name, true, motion_of, [&](Run& run, IdRange range) {
        std::vector<Playback>& plays = run.inputs->plays;
        plays.resize(run.ids.count * per_copy);
        const Span<const Playback> given = given_for(range);
        Playback* stored = &plays[(range.first - run.ids.first) * per_copy];
        for (std::size_t first = 0; first < given.size(); first += per_copy) {
            float sum = 0;
            for (const Playback& play : given.subspan(first, per_copy)) sum += play.weight;
            for (const auto& [clip, weight, offset, speed] : given.subspan(first, per_copy))
                *stored++ = {clip, weight / sum, offset + speed * time, speed};
        }
    });
}

void Contents::set_clip(const Name& name, std::size_t clip, Span<const double> times) {
    check_clip(asset_of(first_run_of(name)).asset.model(), clip);
    if (times.size() != 1) check_count(name, times.size(), 1, "times");
    const std::vector<double> own = to_host(device_, times);
    std::vector<Playback> playbacks(name.count, {static_cast<std::uint32_t>(clip)});
    for (std::size_t i = 0; i < playbacks.size(); ++i) playbacks[i].offset = own[own.size() == 1 ? 0 : i];
    set_clips(name, playbacks, 0);
}

const Asset& Contents::only_asset_of(const Name& name, const char* what) {
    const std::uint32_t slot = first_run_of(name).asset;
    for (const std::uint32_t index : runs_of(name)) {
        if (runs_[index].asset == slot) continue;
        fail("{}: {} were given for copies of different assets; give them slice by slice", name_of(index),
             what);
    }
    return assets_[slot]->asset;
}

void Contents::set_joints(const Name& name, Span<const Transform> joints, Span<const float> morph_weights,
                          std::uint32_t keys) {
    const Asset& asset = only_asset_of(name, "joints");
    const Rig& rig = asset.model().rig;
    check_between("the number of keys", keys, 1U, max_keys);
    std::vector<float> defaults;
    for (std::size_t i = 0; i < std::size_t{name.count} * keys && morph_weights.empty(); ++i)
        std::ranges::copy(rig.morph_weights, std::back_inserter(defaults));
    if (morph_weights.empty()) morph_weights = defaults;
    check_count(name, joints.size(), rig.joints.size() * keys, "joints");
    check_count(name, morph_weights.size(), rig.morph_weights.size() * keys, "morph weights");
    check_in_range(backend(), asset, joints, name.count, "joint");
    check_in_range(backend(), asset, morph_weights, name.count, "morph weight");
    move(
        name, true,
        [&](std::uint32_t index) { return with_rig(runs_[index], asset, RigSource::joints, 0, keys); },
        [&](Run& run, IdRange range) {
            store(backend(), joints, name, range, run, run.inputs->joints);
            store(backend(), morph_weights, name, range, run, run.inputs->morph_weights);
        });
}

void Contents::set_vertices(const Name& name, Form form, Span<const Vec3> vertices, std::uint32_t keys) {
    const Asset& asset = only_asset_of(name, "vertices");
    check_between("the number of keys", keys, 1U, max_keys);
    const Motion motion{.given = form, .given_keys = keys};
    const Cage* cage = backend().on_host([&] { return choose_layout(asset.data(), motion, 0).cage; });
    check_count(name, vertices.size(),
                keys * (cage != nullptr ? cage->rest_vertices.size() : asset.rest_positions().size()),
                "vertices");
    check_in_range(backend(), asset, vertices, name.count, cage != nullptr ? "cage vertex" : "vertex");
    move(
        name, true, [&](std::uint32_t /*index*/) { return motion; },
        [&](Run& run, IdRange range) { store(backend(), vertices, name, range, run, run.inputs->vertices); });
}

void Contents::set_still(const Name& name) {
    move(
        name, false, [](std::uint32_t /*index*/) { return Motion{}; },
        [](Run& /*run*/, IdRange /*range*/) {});
}

}  // namespace tetray
