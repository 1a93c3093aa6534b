#include "tetray/animated_scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "bake/asset_data.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/backend.h"

#include "io/scene_file/origins.h"
#include "io/scene_file/rigid_motion.h"

namespace tetray {
namespace {

/// Poses across the longest clip that framing looks at. A prime, so that they seldom fall in step with a
/// motion that repeats within the clip.
constexpr int framing_poses = 13;

/// Equal for objects that can share a bake.
auto bake_key(const ObjectDescription& object) {
    const auto& [deform, tolerance, cage_resolution, weights, deformation, alpha] = object.bake;
    // Functions cannot be compared.
    const void* own = deformation.move ? &object : nullptr;
    return std::tuple(object.model.get(), deform, tolerance, cage_resolution, weights, own, alpha);
}

void check(const ObjectDescription& object, std::size_t index) {
    if (!object.model) fail("object {} has no model", index);
    for (const auto& [what, size] :
         {std::pair("offsets", object.clip_offsets.size()), std::pair("speeds", object.clip_speeds.size())}) {
        if (size == 0 || size == object.transforms.size()) continue;
        fail("{}: object {} has {} clip {} for {} copies", object.model->name, index, size, what,
             object.transforms.size());
    }
}

std::vector<Playback> playbacks_of(const ObjectDescription& object) {
    const std::vector<ClipShare> shares = object.played_clips();
    std::vector<Playback> playbacks;
    playbacks.reserve(object.transforms.size() * shares.size());
    for (std::size_t copy = 0; copy < object.transforms.size(); ++copy) {
        for (const auto& [clip, weight] : shares) {
            playbacks.push_back({static_cast<std::uint32_t>(clip), weight,
                                 object.clip_offsets.empty() ? 0 : object.clip_offsets[copy],
                                 object.clip_speeds.empty() ? 1 : object.clip_speeds[copy]});
        }
    }
    return playbacks;
}

/// Changes the field of view, and moves the eye along its line of sight so that the view is no narrower at
/// any depth of `bounds`, a box centred on the target.
void zoom(Camera& camera, float fov, const Box& bounds) {
    constexpr float half_degree = std::numbers::pi_v<float> / 360;
    const float factor = std::tan(camera.fov * half_degree) / std::tan(fov * half_degree);
    const Vec3 back = camera.eye - camera.target;
    const Vec3 axis = normalize(back);
    const float half_depth = bounds.is_empty() ? 0 : dot(max(axis, -axis), bounds.extent()) / 2;
    camera.eye = camera.target + back * factor + axis * (half_depth * abs(1 - factor));
    camera.fov = fov;
}

}  // namespace

AnimatedScene::AnimatedScene(const SceneDescription& description, const Device& device)
    : scene_(device),
      camera_(description.camera),
      camera_origin_(description.camera_origin),
      framing_(description.framing),
      lidars_(description.lidars) {
    Stopwatch stopwatch;
    std::map<decltype(bake_key({})), Asset> assets;
    for (std::size_t index = 0; index < description.objects.size(); ++index) {
        const ObjectDescription& object = description.objects[index];
        check(object, index);
        const auto key = bake_key(object);
        if (object.baked && &object.baked->model() == object.model.get() &&
            key == bake_key({.model = object.model, .bake = object.baked->options()}))
            assets.emplace(key, *object.baked);
        if (!assets.contains(key)) {
            assets.emplace(key, device.backend().on_host([&] { return bake(*object.model, object.bake); }));
        }
        const auto rigid = std::make_shared<RigidMotion>(object);
        const Copies copies = rigid->add_to(scene_, assets.at(key), object);
        rigid_motions_.push_back(rigid);
        if (object.wind || !object.played_clips().empty() || rigid->moves()) {
            motions_.push_back({index, copies, object.wind, playbacks_of(object)});
            // A clip or a wind that the asset cannot take is refused now, before anything is built.
            motions_.back().set_time(0);
        }
    }
    const auto first = std::ranges::find_if(rigid_motions_, &RigidMotion::has_copies);
    scene_.set_origin(first != rigid_motions_.end() ? origin_near((*first)->center(0)) : Vec3d{0, 0, 0});
    bake_ms_ = stopwatch.lap();
}

void AnimatedScene::Motion::set_time(double time) {
    if (!playbacks.empty()) copies.set_clips(playbacks, time);
    if (wind) copies.set_wind(*wind, time);
}

bool AnimatedScene::has_wind(std::size_t object) const {
    const auto motion = std::ranges::lower_bound(motions_, object, {}, &Motion::object);
    return motion != motions_.end() && motion->object == object && motion->wind;
}

CommitStats AnimatedScene::pose(double time, const CommitOptions& options) {
    std::uint32_t keys = 1;
    for (Motion& motion : motions_) {
        if (motion.copies.is_stale()) continue;
        const RigidMotion& rigid = *rigid_motions_[motion.object];
        if (rigid.moves()) keys = std::max(keys, rigid.place(motion.copies, time, options.duration));
        motion.set_time(time);
    }
    CommitStats stats = commit(options);
    stats.keys = std::max(stats.keys, keys);
    return stats;
}

CommitStats AnimatedScene::commit(const CommitOptions& options) {
    CommitStats stats = scene_.commit(options);
    bake_ms_ += stats.prepare_ms;
    return stats;
}

double AnimatedScene::longest_duration() const {
    double longest = infinity;
    for (const Motion& motion : motions_) {
        if (motion.copies.is_stale()) continue;
        longest = std::min(longest, rigid_motions_[motion.object]->longest_duration(motion.copies));
    }
    return longest;
}

std::vector<double> AnimatedScene::clip_jumps(double first_time, double last_time) const {
    constexpr int most_laps = 16;
    std::vector<double> jumps;
    for (const Motion& motion : motions_) {
        if (motion.playbacks.empty() || motion.copies.is_stale()) continue;
        const Asset asset = motion.copies.asset();
        std::map<std::uint32_t, double> periods;  // 0 for a clip that loops smoothly.
        for (const auto& [clip, weight, offset, speed] : motion.playbacks) {
            const auto [known, is_new] = periods.try_emplace(clip);
            double& period = known->second;
            if (is_new && asset.data().jumps(clip)) period = asset.model().clips[clip].duration();
            if (period == 0 || speed == 0 || weight == 0) continue;
            // Played backward, a clip jumps at the same places.
            const double start = speed > 0 ? offset : -offset, rate = std::abs(speed);
            const double first_lap = std::ceil((start + rate * first_time) / period);
            for (int lap = 0; lap < most_laps; ++lap) {
                const double time = ((first_lap + lap) * period - start) / rate;
                if (time > last_time) break;
                jumps.push_back(time);
            }
        }
    }
    std::ranges::sort(jumps);
    return jumps;
}

Vec3d AnimatedScene::origin_for(Vec3d point, double first_time, double last_time) const {
    Vec3d nearest{0, 0, 0};
    double least = infinity;
    const std::vector<Copies> objects = scene_.copies();
    for (std::size_t object = 0; object < objects.size(); ++object) {
        const RigidMotion& rigid = *rigid_motions_.at(object);
        if (!rigid.has_copies() || objects[object].is_stale()) continue;
        const Vec3d place = rigid.nearest_place(point, first_time, last_time);
        if (const double distance = dot(place - point, place - point); distance < least) {
            least = distance;
            nearest = place;
        }
    }
    return origin_near(nearest);
}

void AnimatedScene::set_origin(Vec3d origin) {
    if (!(origin == scene_.origin())) scene_.set_origin(origin);
}

bool AnimatedScene::move_origin_to(std::size_t object, double time) {
    const RigidMotion& rigid = *rigid_motions_.at(object);
    if (!rigid.has_copies() || reach(rigid.center(time) - scene_.origin()) <= precise_distance) return false;
    set_origin(origin_near(rigid.center(time)));
    return true;
}

Box AnimatedScene::swept_bounds() {
    // At their own speeds, slow copies would not get through their clips.
    std::vector<Motion> motions = motions_;
    std::erase_if(motions, [](const Motion& motion) { return motion.copies.is_stale(); });
    double longest = 0;
    for (Motion& motion : motions) {
        const Asset asset = motion.copies.asset();
        std::vector<double> durations;
        for (const Clip& clip : asset.model().clips) durations.push_back(clip.duration());
        for (Playback& playback : motion.playbacks) {
            playback.speed = 1;
            longest = std::max(longest, durations[playback.clip]);
        }
    }
    // A clip wraps at its duration, so its last pose is seen only just before that.
    const double end = std::nextafter(longest, 0.0);
    const int last_step =
        longest > 0 || std::ranges::any_of(rigid_motions_, &RigidMotion::spins) ? framing_poses : 0;
    Box bounds;
    for (int step = 0; step <= last_step; ++step) {
        const double share = static_cast<double>(step) / framing_poses;
        for (Motion& motion : motions) {
            const RigidMotion& rigid = *rigid_motions_[motion.object];
            if (rigid.moves()) rigid.turn_on_the_spot(motion.copies, share);
            motion.set_time(end * share);
        }
        bounds.grow(commit({}).bounds);
    }
    return bounds;
}

Camera AnimatedScene::camera(float aspect_ratio) {
    const auto stand_at = [&](Vec3d point) {
        set_origin(origin_for(point, -max_coordinate, max_coordinate));
    };
    const auto relative = [&](Vec3d point) { return to_float(point - scene_.origin()); };
    if (camera_) {
        const Vec3d eye = camera_origin_ + to_double(camera_->eye);
        stand_at(eye);
        return {relative(eye), relative(camera_origin_ + to_double(camera_->target)), camera_->up,
                camera_->fov};
    }
    if (const auto known = framing_.eye ? framing_.eye : framing_.target) stand_at(*known);
    const Box bounds = swept_bounds();
    Camera camera = Camera::framing(bounds, aspect_ratio);
    if (framing_.fov) zoom(camera, *framing_.fov, bounds);
    if (framing_.eye) camera.eye = relative(*framing_.eye);
    if (framing_.target) camera.target = relative(*framing_.target);
    camera.up = framing_.up.value_or(camera.up);
    return camera;
}

}  // namespace tetray
