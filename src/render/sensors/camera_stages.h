// The stages of `capture`. Rays are traced between them.
#pragma once

#include "render/batch.h"
#include "render/camera.h"
#include "render/direct_light.h"
#include "render/sensors/sections.h"
#include "tetray/sensors.h"

namespace tetray {

struct CameraSensorView {
    CameraView start, end;
    Tiling tiling;
    std::uint32_t mask;
    std::size_t first_ray, first_pixel;

    TETRAY_HD Pixel pixel(std::size_t ray) const { return tiling.pixel(ray - first_ray); }
};

/// A run of the rays of all cameras.
struct PixelBatch {
    Span<const CameraSensorView> cameras;
    std::size_t first_ray = 0;
    Span<Ray> rays;
    Span<Hit> hits;
    Span<SurfacePoint> points, end_points;

    TETRAY_HD const CameraSensorView& camera(std::size_t i) const {
        return cameras[section_of(cameras, first_ray + i, [](const auto& own) { return own.first_ray; })];
    }
};

struct AimPixels {
    PixelBatch batch;

    TETRAY_HD void operator()(std::size_t i) const {
        const CameraSensorView& camera = batch.camera(i);
        const Pixel pixel = camera.pixel(batch.first_ray + i);
        const Vec2 center{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
        Ray ray = camera.tiling.contains(pixel) ? camera.start.ray_through(center) : idle_ray();
        ray.mask = camera.mask;
        batch.rays[i] = ray;
    }
};

/// Lets each hit stand for the same point of its surface at another time.
struct RetimeHits {
    Span<Hit> hits;
    float time;

    TETRAY_HD void operator()(std::size_t i) const { hits[i].time = time; }
};

struct WritePixels {
    PixelBatch batch;
    CameraImages images;

    TETRAY_HD void operator()(std::size_t i) const {
        const CameraSensorView& camera = batch.camera(i);
        const Pixel pixel = camera.pixel(batch.first_ray + i);
        if (!camera.tiling.contains(pixel)) return;
        const std::size_t place = camera.first_pixel + std::size_t{pixel.y} * camera.tiling.width + pixel.x;
        const Hit& hit = batch.hits[i];
        const Vec3 direction = batch.rays[i].direction;
        write_if_wanted(images.depths, place, hit ? hit.t * dot(direction, camera.start.forward) : hit.t);
        write_if_wanted(images.ranges, place, hit.t);
        write_if_wanted(images.instances, place, hit.instance);
        write_if_wanted(images.ids, place, hit.id);
        if (!images.normals.empty()) {
            const SurfacePoint& point = batch.points[i];
            images.normals[place] =
                dot(point.normal, direction) > 0 ? -point.shading_normal : point.shading_normal;
        }
        if (images.motions.empty()) return;
        // Both ends are projected alike, so what stands still gets exact zeros.
        const Vec3 from = hit ? batch.points[i].position - camera.start.eye : direction;
        const Vec3 to = hit ? batch.end_points[i].position - camera.end.eye : direction;
        images.motions[place] = dot(to, camera.end.forward) > 0
                                    ? camera.end.offset_toward(to) - camera.start.offset_toward(from)
                                    : Vec2{not_a_number, not_a_number};
    }
};

}  // namespace tetray
