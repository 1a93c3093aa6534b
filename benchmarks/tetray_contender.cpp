#include "tetray_contender.h"

#include "core/hash.h"
#include "core/stopwatch.h"
#include "device/backend.h"

namespace tetray::bench {

namespace {

std::vector<Ray> with_times(std::vector<Ray> rays, double shutter) {
    for (std::uint32_t i = 0; i < rays.size(); ++i)
        rays[i].time = static_cast<float>(shutter * to_unit_interval(hash(i, 0)));
    return rays;
}

}  // namespace

TetrayContender::TetrayContender(const Workload& workload, const Device& device, Variant variant)
    : workload_(workload),
      device_(device),
      variant_(variant),
      scene_(device),
      view_rays_(device, with_times(workload.traces_view_rays ? workload.view_rays : std::vector<Ray>(),
                                    variant.shutter)),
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

void TetrayContender::prepare(Instant instant) {
    if (!workload_.flight) return;
    const Flight& flight = *workload_.flight;
    if (variant_.few_moves == 0) {
        transforms_ = flight.all_at(instant.time, variant_.shutter != 0 ? 2 : 1, variant_.shutter);
        if (!variant_.has_transforms_on_host) device_transforms_.emplace(device_, transforms_);
        return;
    }
    movers_.resize(variant_.few_moves);
    transforms_.resize(variant_.few_moves);
    for (std::uint32_t i = 0; i < movers_.size(); ++i) {
        movers_[i] = hash(i, std::lround(instant.time / Flight::frame_time)) % flight.count;
        transforms_[i] = flight.at(movers_[i], instant.time);
    }
}

void TetrayContender::fly() {
    Copies all = scene_.copies().front();
    for (std::size_t i = 0; i < movers_.size(); ++i) all[movers_[i]].set_transforms({&transforms_[i], 1});
    if (!movers_.empty()) return;
    all.set_transforms(device_transforms_ ? device_transforms_->span() : Span(transforms_),
                       variant_.shutter != 0 ? 2 : 1);
}

void TetrayContender::update(Instant instant) {
    Stopwatch stopwatch;
    if (workload_.is_static) {
        fill_scene();
    } else if (workload_.flight) {
        fly();
    } else if (workload_.plays_clip) {
        const ObjectDescription& crowd = workload_.scene.objects.front();
        scene_.copies().front().set_clip(crowd.clip.value_or(0), instant.clip_times(crowd));
    } else {
        std::vector<Copies> copies = scene_.copies();
        for (std::size_t i = 0; i < copies.size(); ++i)
            copies[i].set_wind(instant.wind_of(workload_.scene.objects[i]), instant.time);
    }
    const double edit_ms = stopwatch.lap();
    stats_ = scene_.commit({workload_.viewpoint, variant_.shutter});
    if (!std::exchange(has_committed_, true) && !workload_.is_static) bake_ms_ += edit_ms + stats_.prepare_ms;
}

void TetrayContender::set_diffuse_rays(const std::vector<Ray>& rays) {
    device_.copy(diffuse_rays_.span().data(), with_times(rays, variant_.shutter).data(),
                 diffuse_rays_.span().size_bytes());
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
