// Each edit checks all that it is given before it changes anything.
#include <algorithm>
#include <cmath>

#include "animation/wind.h"
#include "core/fail.h"
#include "scene/scene_state.h"

namespace tetray {
namespace {

void check_count(const Batch& batch, std::size_t given, std::size_t per_copy, const char* what) {
    if (given != per_copy * batch.size()) {
        fail("{}: {} {} were given, but {} copies need {}", batch.asset().model().name, given, what,
             batch.size(), per_copy * batch.size());
    }
}

std::vector<Transform> checked_transforms(const Device& device, const Asset& asset,
                                          Span<const Transform> given) {
    std::vector<Transform> transforms = to_host(device, given);
    if (given.empty() || device.backend().is_device_only(given.data())) return transforms;
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        for (const Vec4& row : transforms[i].rows) {
            for (const float value : {row.x, row.y, row.z, row.w}) {
                if (abs(value) <= max_coordinate) continue;
                fail("{}: transform {} holds {}, but must be finite and within {}", asset.model().name, i,
                     value, max_coordinate);
            }
        }
        if (!InverseTransform(transforms[i]).is_usable())
            fail("{}: transform {} cannot be inverted; is a scale zero?", asset.model().name, i);
    }
    return transforms;
}

Motion with_wind(const Batch& batch, const Motion::TimedWind& timed, Span<const Transform> transforms) {
    Motion motion{.wind = timed, .rig = batch.motion().rig};
    if (!batch.asset().options().cage_resolution) motion.wind_class = classify(timed.wind, transforms);
    return motion;
}

/// A clip or joints leave a model without a rig as it is.
Motion with_rig(const Batch& batch, RigSource source) {
    return {batch.motion().wind, batch.motion().wind_class,
            batch.asset().data().mesh().has_rig() ? source : RigSource::none};
}

/// Loops the times, and makes each copy's weights sum to one.
std::vector<Play> checked_plays(const Batch& batch, Span<const Playback> playbacks, std::size_t per_copy,
                                double time) {
    const std::string& name = batch.asset().model().name;
    const std::vector<float>& durations = batch.asset().data().mesh().clips().durations();
    std::vector<Play> plays(playbacks.size());
    for (std::size_t first = 0; first < plays.size(); first += per_copy) {
        float sum = 0;
        for (std::size_t i = first; i < first + per_copy; ++i) {
            const auto& [clip, weight, offset, speed] = playbacks[i];
            if (clip >= durations.size())
                fail("{}: clip {} was asked for, but there are only {}", name, clip, durations.size());
            const double own_time = offset + speed * time;
            if (!std::isfinite(own_time)) fail("{}: a clip's time is {}, but must be finite", name, own_time);
            if (!(weight >= 0 && weight <= max_coordinate))
                fail("{}: a clip's weight is {}, but must be finite and not negative", name, weight);
            plays[i] = {clip, weight, loop_time(own_time, durations[clip])};
            sum += weight;
        }
        if (sum == 0) fail("{}: the clips of copy {} all have the weight 0", name, first / per_copy);
        for (Play& play : Span(plays).subspan(first, per_copy)) play.weight /= sum;
    }
    return plays;
}

/// Numbers in the device's own memory are left to the commit.
template <class T>
void check_in_range(const Device& device, const Batch& batch, Span<const T> items, const char* what) {
    if (items.empty() || device.backend().is_device_only(items.data())) return;
    constexpr std::size_t bytes_per_number = sizeof(float);
    const Span<const float> numbers(reinterpret_cast<const float*>(items.data()),
                                    items.size_bytes() / bytes_per_number);
    const auto bad =
        std::ranges::find_if(numbers, [](float number) { return !(abs(number) <= max_coordinate); });
    if (bad == numbers.end()) return;
    const std::size_t at = (bad - numbers.begin()) / (numbers.size() / items.size()),
                      per_copy = items.size() / batch.size();
    fail("{}: {} {} of copy {} holds {}, but must be finite and within {}", batch.asset().model().name, what,
         at % per_copy, at / per_copy, *bad, max_coordinate);
}

}  // namespace

std::size_t SceneState::add(const Asset& asset, Span<const Transform> transforms) {
    const std::size_t first = placements.transforms.size();
    const std::size_t total = first + transforms.size();
    if (total > max_instances)
        fail("{}: the scene would hold {} copies, but the limit is {}", asset.model().name, total,
             max_instances);
    const std::vector<Transform> checked = checked_transforms(device, asset, transforms);
    const auto [entry, is_new] = residents.try_emplace(&asset.data(), device, asset.data());

    snapshot.reset();
    pending = {};
    try {
        placements.transforms.insert(placements.transforms.end(), checked.begin(), checked.end());
        placements.masks.resize(total, Ray{}.mask);
        placements.batches.resize(total, batches.size());
        batches.emplace_back(device, asset, entry->second, first, transforms.size());
    } catch (...) {
        placements.transforms.resize(first);
        placements.masks.resize(first);
        placements.batches.resize(first);
        if (is_new) residents.erase(entry);  // Nothing keeps its asset alive.
        throw;
    }
    return batches.size() - 1;
}

void SceneState::set_transforms(std::size_t index, Span<const Transform> transforms) {
    Batch& batch = batches[index];
    check_count(batch, transforms.size(), 1, "transforms");
    const std::vector<Transform> checked = checked_transforms(device, batch.asset(), transforms);
    // Wind blows in world space, so turning or moving a copy bends it anew.
    if (const auto& wind = batch.motion().wind) batch.set_motion(with_wind(batch, *wind, checked));
    std::ranges::copy(checked, part_of(placements.transforms, batch).begin());
    snapshot.reset();
    pending.placements = pending.rebuild = true;
}

void SceneState::set_masks(std::size_t index, Span<const std::uint32_t> masks) {
    check_count(batches[index], masks.size(), 1, "masks");
    device.copy(part_of(placements.masks, batches[index]).data(), masks.data(), masks.size_bytes());
    snapshot.reset();
    pending.placements = true;
}

void SceneState::set_wind(std::size_t index, const Wind& wind, double time) {
    check_wind(wind, time);
    Batch& batch = batches[index];
    move(batch, with_wind(batch, {wind, time}, part_of(placements.transforms, batch)));
}

void SceneState::move(Batch& batch, const Motion& motion, std::optional<std::uint32_t> plays_per_copy) {
    const Motion before = batch.motion();
    batch.set_motion(motion, motion.rig != RigSource::none ? plays_per_copy : std::nullopt);
    snapshot.reset();
    pending.rebuild |= motion.rig != before.rig || motion.given != before.given ||
                       (motion.rig == RigSource::joints && plays_per_copy);
}

void SceneState::set_clips(std::size_t index, Span<const Playback> playbacks, double time) {
    Batch& batch = batches[index];
    const std::size_t per_copy = std::max<std::size_t>(playbacks.size() / std::max(batch.size(), 1U), 1);
    check_count(batch, playbacks.size(), per_copy, "playbacks");
    if (per_copy > max_blended_clips)
        fail("{}: each copy is to blend {} clips, but the limit is {}", batch.asset().model().name, per_copy,
             max_blended_clips);
    const std::vector<Play> plays = checked_plays(batch, to_host(device, playbacks), per_copy, time);
    move(batch, with_rig(batch, RigSource::clips), per_copy);
    if (RigPoses* poses = batch.rig_poses()) poses->set_plays(plays);
}

void SceneState::set_clip(std::size_t index, std::size_t clip, Span<const double> times) {
    const Batch& batch = batches[index];
    const Model& model = batch.asset().model();
    if (clip >= model.clips.size())
        fail("{}: clip {} was asked for, but there are only {}", model.name, clip, model.clips.size());
    if (times.size() != 1) check_count(batch, times.size(), 1, "times");
    const std::vector<double> own = to_host(device, times);
    std::vector<Playback> playbacks(batch.size(), {static_cast<std::uint32_t>(clip)});
    for (std::size_t i = 0; i < playbacks.size(); ++i) playbacks[i].offset = own[own.size() == 1 ? 0 : i];
    set_clips(index, playbacks, 0);
}

void SceneState::set_joints(std::size_t index, Span<const Transform> joints,
                            Span<const float> morph_weights) {
    Batch& batch = batches[index];
    const Rig& rig = batch.asset().model().rig;
    std::vector<float> defaults;
    for (std::size_t i = 0; i < batch.size() && morph_weights.empty(); ++i)
        std::ranges::copy(rig.morph_weights, std::back_inserter(defaults));
    if (morph_weights.empty()) morph_weights = defaults;
    check_count(batch, joints.size(), rig.joints.size(), "joints");
    check_count(batch, morph_weights.size(), rig.morph_weights.size(), "morph weights");
    check_in_range(device, batch, joints, "joint");
    check_in_range(device, batch, morph_weights, "morph weight");
    constexpr std::uint32_t no_plays = 0;
    move(batch, with_rig(batch, RigSource::joints), no_plays);
    if (RigPoses* poses = batch.rig_poses()) poses->set_joints(joints, morph_weights);
}

void SceneState::set_still(std::size_t index) {
    move(batches[index], {});
}

void SceneState::set_vertices(std::size_t index, Form form, Span<const Vec3> vertices) {
    Batch& batch = batches[index];
    device.backend().on_host([&] {
        const Cage* cage = choose_layout(batch.asset().data(), {.given = form}, 0).cage;
        check_count(batch, vertices.size(),
                    cage != nullptr ? cage->rest_vertices.size() : batch.asset().rest_positions().size(),
                    "vertices");
        check_in_range(device, batch, vertices, cage != nullptr ? "cage vertex" : "vertex");
        snapshot.reset();
        pending.rebuild = true;
        batch.set_given_vertices(form, vertices);
    });
}

}  // namespace tetray
