// The stages of a scan. Rays are traced between them.
#pragma once

#include "render/direct_light.h"
#include "render/sensors/echoes.h"

namespace tetray {

struct Shot {
    const LidarView& lidar;
    std::size_t first_ray;  ///< In the batch.
    bool fires = false;     ///< Not if it lies outside the patch or the window.
    Pixel pixel{};
    double time = 0;
};

/// A run of the pulses of all patches.
struct PulseBatch {
    Span<const LidarView> lidars;
    Span<const Patch> patches;
    double clock;
    TimeWindow window;
    std::size_t first_pulse = 0, first_ray = 0;
    Span<Ray> rays;
    Span<Hit> hits;
    Span<SurfacePoint> points;  ///< Empty unless intensities are needed.
    Span<Echo> parts;           ///< Empty unless some pulse has several rays.

    TETRAY_HD Shot shot(std::size_t i) const {
        const Patch& patch =
            patches[section_of(patches, first_pulse + i, [](const Patch& own) { return own.first_pulse; })];
        const LidarView& lidar = lidars[patch.lidar];
        const std::size_t number = first_pulse + i - patch.first_pulse;
        const std::size_t ray = patch.first_ray + number * lidar.subrays() - first_ray;
        const Pixel offset = patch.offset(number);
        if (offset.x >= patch.width || offset.y >= patch.height) return {lidar, ray};
        const std::uint32_t turn = patch.corner.y + offset.y;
        const Pixel pixel{patch.corner.x + offset.x,
                          lidar.beams.empty() ? turn : lidar.beams[turn].traced_row};
        const double time = lidar.time(pixel);
        return {lidar, ray, clock + time >= window.first && clock + time <= window.last, pixel, time};
    }
};

/// For each pulse: its rays.
struct FirePulses {
    PulseBatch batch;
    Vec3d origin;

    TETRAY_HD void operator()(std::size_t i) const {
        const Shot shot = batch.shot(i);
        const LidarView& lidar = shot.lidar;
        Ray* const rays = &batch.rays[shot.first_ray];
        if (!shot.fires) {
            for (std::uint32_t k = 0; k < lidar.subrays(); ++k) rays[k] = idle_ray();
            return;
        }
        const Attitude attitude = attitude_at(lidar.legs, shot.time);
        const Vec3 aim = lidar.direction(shot.pixel), axis = attitude.to_world(aim);
        Ray ray{to_float(attitude.position - origin),
                axis,
                lidar.min_range,
                lidar.max_range,
                static_cast<float>(shot.time + (batch.clock - batch.window.frame_start)),
                lidar.mask};
        rays[0] = ray;
        if (lidar.footprint.empty()) return;
        const Vec3 left =
            aim.x == 0 && aim.y == 0 ? attitude.left : attitude.to_world(normalize({-aim.y, aim.x, 0}));
        const Vec3 up = cross(axis, left);
        for (std::size_t k = 0; k < lidar.footprint.size(); ++k) {
            const Vec3 direction = axis + left * lidar.footprint[k].x + up * lidar.footprint[k].y;
            ray.direction = direction * (1 / length(direction));
            rays[k] = ray;
        }
    }
};

/// Where a scan's returns go. Each array is empty, or has an element for each slot.
struct ReturnSlots {
    RangeImages images;
    Span<Echo> echoes;
    PointFrame frame;

    TETRAY_HD void write(const Shot& shot, Span<const Echo> found) const {
        for (std::uint32_t number = 0; number < shot.lidar.returns; ++number) {
            const std::size_t slot = shot.lidar.slot(shot.pixel) + number;
            const Echo echo = number < found.size() ? found[number] : Echo{};
            write_if_wanted(echoes, slot, echo);
            write_if_wanted(images.ranges, slot, echo.range);
            write_if_wanted(images.intensities, slot, echo.intensity);
            write_if_wanted(images.times, slot, static_cast<float>(shot.time));
            write_if_wanted(images.instances, slot, echo.instance);
            write_if_wanted(images.ids, slot, echo.id);
            if (images.positions.empty()) continue;
            images.positions[slot] = echo ? shot.lidar.point(shot.pixel, echo.range, frame)
                                          : Vec3d{not_a_number, not_a_number, not_a_number};
        }
    }
};

/// For each pulse: its returns.
struct ReceivePulses {
    PulseBatch batch;
    MaterialsView materials;
    ReturnSlots slots;

    TETRAY_HD Echo echo_of(std::size_t ray) const {
        const Hit& hit = batch.hits[ray];
        Echo echo{hit.t, 0, hit.instance, hit.id};
        if (!hit || batch.points.empty()) return echo;
        const SurfacePoint& point = batch.points[ray];
        echo.intensity =
            intensity_of(materials.at(point, hit), point.normal, batch.rays[ray].direction, hit.t);
        return echo;
    }

    TETRAY_HD void operator()(std::size_t i) const {
        const Shot shot = batch.shot(i);
        if (!shot.fires) return;
        const LidarView& lidar = shot.lidar;
        if (lidar.footprint.empty()) {
            const Echo echo = echo_of(shot.first_ray);
            return slots.write(shot, {&echo, echo.intensity >= lidar.threshold ? 1U : 0U});
        }
        Echo* const parts = &batch.parts[shot.first_ray];
        std::uint32_t count = 0;
        for (std::uint32_t k = 0; k < lidar.subrays(); ++k) {
            Echo part = echo_of(shot.first_ray + k);
            part.intensity /= static_cast<float>(lidar.subrays());
            if (part) insert_by_range(parts, count++, part);
        }
        slots.write(shot, choose(lidar, detect(lidar, {parts, count})));
    }
};

}  // namespace tetray
