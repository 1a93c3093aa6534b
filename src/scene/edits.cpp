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

Layout layout_for(const Batch& batch, const Motion& motion, Span<const Transform> transforms) {
    const AssetData& asset = batch.asset().data();
    Stances stances;
    if (motion.wind && !asset.options().cage_resolution) {
        const Vec3 up = normalize(motion.wind->wind.up);
        for (const Transform& transform : transforms) stances.add(transform, up);
    }
    return choose_layout(asset, motion, stances);
}

template <class T>
Span<T> part_of(std::vector<T>& all, const Batch& batch) {
    return Span(all).subspan(batch.first_instance(), batch.size());
}

}  // namespace

std::size_t SceneState::add(const Asset& asset, Span<const Transform> transforms) {
    const std::size_t first = placements.transforms.size();
    const std::size_t total = first + transforms.size();
    if (total > max_instances)
        fail("{}: the scene would hold {} copies, but the limit is {}", asset.model().name, total,
             max_instances);
    const std::vector<Transform> checked = checked_transforms(device, asset, transforms);
    ResidentAsset& resident = residents.try_emplace(&asset.data(), device, asset).first->second;

    snapshot.reset();
    pending = {};
    try {
        placements.transforms.insert(placements.transforms.end(), checked.begin(), checked.end());
        placements.masks.resize(total, Ray{}.mask);
        placements.batches.resize(total, batches.size());
        batches.emplace_back(device, resident, first, transforms.size());
    } catch (...) {
        placements.transforms.resize(first);
        placements.masks.resize(first);
        placements.batches.resize(first);
        throw;
    }
    return batches.size() - 1;
}

void SceneState::set_transforms(std::size_t index, Span<const Transform> transforms) {
    Batch& batch = batches[index];
    check_count(batch, transforms.size(), 1, "transforms");
    const std::vector<Transform> checked = checked_transforms(device, batch.asset(), transforms);
    // Wind blows in world space, so turning or moving a copy bends it anew.
    if (batch.motion().wind) batch.set_motion(batch.motion(), layout_for(batch, batch.motion(), checked));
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
    Motion motion{Motion::TimedWind{wind, time}, batch.motion().clip};
    const Layout layout = layout_for(batch, motion, part_of(placements.transforms, batch));
    pending.rebuild |= batch.motion().given.has_value();
    batch.set_motion(std::move(motion), layout);
    snapshot.reset();
}

void SceneState::set_clip(std::size_t index, std::size_t clip, Span<const double> times) {
    Batch& batch = batches[index];
    const Model& model = batch.asset().model();
    if (clip >= model.clips.size())
        fail("{}: clip {} was asked for, but there are only {}", model.name, clip, model.clips.size());
    if (times.size() != 1) check_count(batch, times.size(), 1, "times");
    Motion::TimedClip timed{clip, to_host(device, times)};
    for (const double time : timed.times) {
        if (!std::isfinite(time)) fail("{}: a clip's time is {}, but must be finite", model.name, time);
    }
    Motion motion{batch.motion().wind, std::move(timed)};
    const Layout layout = choose_layout(batch.asset().data(), motion, {});
    batch.set_motion(std::move(motion), layout);
    snapshot.reset();
    pending.rebuild = true;
}

void SceneState::set_still(std::size_t index) {
    Batch& batch = batches[index];
    batch.set_motion({}, choose_layout(batch.asset().data(), {}, {}));
    snapshot.reset();
    pending.rebuild = true;
}

void SceneState::set_vertices(std::size_t index, Form form, Span<const Vec3> vertices) {
    Batch& batch = batches[index];
    const Asset& asset = batch.asset();
    const Layout layout = choose_layout(asset.data(), {.given = form}, {});
    const char* what = form == Form::cage ? "cage vertex" : "vertex";
    device.backend().on_host([&] {
        const std::size_t per_copy =
            form == Form::cage ? asset.cage_vertices().size() : asset.model().mesh.positions.size();
        check_count(batch, vertices.size(), per_copy, "vertices");
        if (!vertices.empty() && !device.backend().is_device_only(vertices.data())) {
            const auto bad = std::ranges::find_if(vertices, [](Vec3 vertex) { return !is_in_range(vertex); });
            if (const std::size_t at = bad - vertices.begin(); bad != vertices.end()) {
                fail("{}: {} {} of copy {} is ({}, {}, {}), but must be finite and within {}",
                     asset.model().name, what, at % per_copy, at / per_copy, bad->x, bad->y, bad->z,
                     max_coordinate);
            }
        }
        snapshot.reset();
        pending.rebuild = true;
        batch.set_given_vertices(layout, vertices);
    });
}

}  // namespace tetray
