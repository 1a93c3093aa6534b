#include "tetray_contender.h"

#include "core/stopwatch.h"
#include "device/backend.h"

namespace tetray::bench {

TetrayContender::TetrayContender(const Workload& workload, const Device& device)
    : workload_(workload),
      device_(device),
      scene_(device),
      view_rays_(device, workload.traces_view_rays ? Span(workload.view_rays) : Span<const Ray>()),
      shadow_rays_(device, workload.shadows ? view_rays_.size() : 0),
      diffuse_rays_(device, workload.diffuse_ray_count),
      view_hits_(device, view_rays_.size()),
      diffuse_hits_(device, diffuse_rays_.size()),
      shadowed_(device, shadow_rays_.size()) {
    fill_scene();
}

void TetrayContender::fill_scene() {
    scene_ = Scene(device_);
    bake_ms_ = 0;
    for (const ObjectDescription& object : workload_.scene.objects) {
        Model model = *object.model;
        Stopwatch stopwatch;
        const Asset asset = bake(std::move(model), object.bake);
        bake_ms_ += stopwatch.lap();
        scene_.add(asset, object.transforms);
    }
}

void TetrayContender::update(Instant instant) {
    Stopwatch stopwatch;
    if (workload_.is_static) {
        fill_scene();
    } else if (workload_.plays_clip) {
        const ObjectDescription& crowd = workload_.scene.objects.front();
        scene_.copies().front().set_clip(crowd.clip.value_or(0), instant.clip_times(crowd));
    } else {
        std::vector<Copies> copies = scene_.copies();
        for (std::size_t i = 0; i < copies.size(); ++i)
            copies[i].set_wind(instant.wind_of(workload_.scene.objects[i]), instant.time);
    }
    const double edit_ms = stopwatch.lap();
    stats_ = scene_.commit({workload_.viewpoint});
    if (!std::exchange(has_committed_, true) && !workload_.is_static) bake_ms_ += edit_ms + stats_.prepare_ms;
}

void TetrayContender::set_diffuse_rays(const std::vector<Ray>& rays) {
    device_.copy(diffuse_rays_.span().data(), rays.data(), diffuse_rays_.span().size_bytes());
}

void TetrayContender::trace() {
    scene_.intersect(view_rays_.span(), view_hits_.span());
    if (workload_.shadows) {
        device_.backend().for_each(
            shadow_rays_.size(),
            MakeShadowRays{*workload_.shadows, view_rays_.span(), view_hits_.span(), shadow_rays_.span()});
        scene_.occluded(shadow_rays_.span(), shadowed_.span());
    }
    scene_.intersect(diffuse_rays_.span(), diffuse_hits_.span());
}

Answers TetrayContender::answers() const {
    return {view_hits_.download(), shadowed_.download(), diffuse_hits_.download()};
}

}  // namespace tetray::bench
