// The stages of the `direct` integrator. Rays are traced between them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "render/batch.h"
#include "render/camera.h"
#include "render/direct_light.h"

namespace tetray {

/// What a sample adds to its pixel, by the outcome of its two shadow rays.
struct Contribution {
    Vec3 always{0, 0, 0};
    Vec3 if_sun_open{0, 0, 0};
    Vec3 if_environment_open{0, 0, 0};
    Vec3 if_environment_blocked{0, 0, 0};
};

/// One shadow ray for each sample, toward one light. Empty if that light is absent.
struct ShadowRays {
    Span<Ray> rays;
    Span<std::uint8_t> blocked;

    TETRAY_HD bool is_used() const { return !rays.empty(); }
};

/// The device arrays that carry a batch from stage to stage, with one element for each sample.
struct Wavefront {
    Span<Ray> camera_rays;
    Span<Hit> hits;
    Span<SurfacePoint> points;
    Span<Contribution> contributions;
    ShadowRays sun;
    ShadowRays environment;
};

/// For each sample: a ray through its pixel, at some time of the frame. Its shadow rays inherit that time.
struct GenerateRays {
    Batch batch;
    CameraView camera;
    float duration;
    Span<Ray> rays;

    TETRAY_HD void operator()(std::size_t i) const {
        const Pixel pixel = batch.tiling.pixel(batch.pixel_number(i));
        const Vec2 corner{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
        const Sampler sampler = batch.sampler(i);
        Ray ray = batch.tiling.contains(pixel) ? camera.ray_through(corner + sampler.draw(SampleUse::pixel))
                                               : idle_ray();
        if (duration != 0) ray.time = duration * sampler.draw(SampleUse::time).x;
        rays[i] = ray;
    }
};

/// For each sample: its shadow rays, and what hangs on them.
struct ShadeDirect {
    Batch batch;
    LightsView lights;
    MaterialsView materials;
    Wavefront wave;

    TETRAY_HD void operator()(std::size_t i) const {
        const Vec3 direction = wave.camera_rays[i].direction;
        const Hit hit = wave.hits[i];
        LightSample sun;
        LightSample environment;
        if (hit) {
            SurfacePoint point = wave.points[i];
            point.shading_normal = plausible_shading_normal(point);
            const Reflectance reflectance = materials.at(point, hit);
            const Sampler sampler = batch.sampler(i);
            sun = sample_sun(lights, point, -direction, reflectance, sampler.draw(SampleUse::sun));
            environment = sample_environment(lights, point, -direction, reflectance,
                                             sampler.draw(SampleUse::environment));
            constexpr Vec3 clear{1, 1, 1};
            const Vec3 clarity = lights.has_haze() ? lights.clarity(hit.t) : clear;
            const Vec3 haze =
                lights.has_haze() ? lights.environment(direction) * (clear - clarity) : Vec3{0, 0, 0};
            const Vec3 bounce = lights.bounce * reflectance.color * reflectance.color;
            wave.contributions[i] = {haze, sun.radiance * clarity, environment.radiance * clarity,
                                     bounce * clarity};
        } else {
            wave.contributions[i] = {.always = lights.background(direction)};
        }
        if (wave.sun.is_used()) wave.sun.rays[i] = sun.ray;
        if (wave.environment.is_used()) wave.environment.rays[i] = environment.ray;
    }
};

/// For each pixel: adds up its samples, always in the same order.
struct GatherSamples {
    Batch batch;
    Wavefront wave;
    Span<Vector3<double>> sums;  ///< A float would stop counting small samples long before `max_samples`.

    TETRAY_HD void operator()(std::size_t pixel) const {
        Vec3 sum{0, 0, 0};
        for (std::size_t i = pixel * batch.sample_count; i < (pixel + 1) * batch.sample_count; ++i) {
            const Contribution& part = wave.contributions[i];
            sum += part.always;
            if (wave.sun.is_used() && wave.sun.blocked[i] == 0) sum += part.if_sun_open;
            if (wave.environment.is_used()) {
                sum +=
                    wave.environment.blocked[i] == 0 ? part.if_environment_open : part.if_environment_blocked;
            }
        }
        const Vector3<double> wide{sum.x, sum.y, sum.z};
        sums[pixel] = batch.first_sample == 0 ? wide : sums[pixel] + wide;
    }
};

}  // namespace tetray
