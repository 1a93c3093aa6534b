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
    if (!object.clip_offsets.empty() && object.clip_offsets.size() != object.transforms.size()) {
        fail("{}: object {} has {} clip offsets for {} copies", object.model->name, index,
             object.clip_offsets.size(), object.transforms.size());
    }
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
        if (object.wind || object.clip) {
            motions_.push_back({copies, object.wind, object.clip, object.clip_offsets});
            // A clip or a wind that the asset cannot take is refused now, before anything is built.
            motions_.back().set_time(0);
        }
    }
    bake_ms_ = stopwatch.lap();
}

void AnimatedScene::Motion::set_time(double time) {
    if (clip) {
        std::vector<double> times = clip_offsets.empty() ? std::vector{0.0} : clip_offsets;
        for (double& own_time : times) own_time += time;
        copies.set_clip(*clip, times);
    }
    if (wind) copies.set_wind(*wind, time);
}

CommitStats AnimatedScene::pose(double time) {
    for (Motion& motion : motions_) motion.set_time(time);
    CommitStats stats = scene_.commit();
    bake_ms_ += stats.prepare_ms;
    return stats;
}

Box AnimatedScene::swept_bounds() {
    double longest = 0;
    for (const Motion& motion : motions_) {
        if (!motion.clip) continue;
        longest = std::max<double>(longest, motion.copies.asset().model().clips[*motion.clip].duration());
    }
    Box bounds = pose(0).bounds;
    if (longest == 0) return bounds;
    // A clip wraps at its duration, so its last pose is seen only just before that.
    const double end = std::nextafter(longest, 0.0);
    for (int step = 1; step <= framing_poses; ++step) {
        bounds.grow(pose(end * (static_cast<double>(step) / framing_poses)).bounds);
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
