#include "tetray/animated_scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/backend.h"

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
    : scene_(device), camera_(description.camera), framing_(description.framing) {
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
        const Copies copies = scene_.add(assets.at(key), object.transforms);
        if (object.wind || !object.played_clips().empty()) {
            motions_.push_back({index, copies, object.wind, playbacks_of(object)});
            // A clip or a wind that the asset cannot take is refused now, before anything is built.
            motions_.back().set_time(0);
        }
    }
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

CommitStats AnimatedScene::pose(double time, const std::optional<Viewpoint>& viewpoint) {
    return pose(motions_, time, viewpoint);
}

CommitStats AnimatedScene::pose(Span<Motion> motions, double time,
                                const std::optional<Viewpoint>& viewpoint) {
    for (Motion& motion : motions) motion.set_time(time);
    CommitStats stats = scene_.commit({viewpoint});
    bake_ms_ += stats.prepare_ms;
    return stats;
}

Box AnimatedScene::swept_bounds() {
    // At their own speeds, slow copies would not get through their clips.
    std::vector<Motion> motions = motions_;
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
    Box bounds = pose(motions, 0).bounds;
    if (longest == 0) return bounds;
    // A clip wraps at its duration, so its last pose is seen only just before that.
    const double end = std::nextafter(longest, 0.0);
    for (int step = 1; step <= framing_poses; ++step) {
        bounds.grow(pose(motions, end * (static_cast<double>(step) / framing_poses)).bounds);
    }
    return bounds;
}

Camera AnimatedScene::camera(float aspect_ratio) {
    if (camera_) return *camera_;
    const Box bounds = swept_bounds();
    Camera camera = Camera::framing(bounds, aspect_ratio);
    if (framing_.fov) zoom(camera, *framing_.fov, bounds);
    camera.eye = framing_.eye.value_or(camera.eye);
    camera.target = framing_.target.value_or(camera.target);
    camera.up = framing_.up.value_or(camera.up);
    return camera;
}

}  // namespace tetray
