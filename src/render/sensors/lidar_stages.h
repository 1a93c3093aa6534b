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
    Span<SurfacePoint> points;  ///< Empty unless intensities are needed, or some pulse has several rays.
    Span<Echo> parts;           ///< Empty unless some pulse has several rays.
    Span<std::uint8_t> order;   ///< Likewise: the sub-ray that each part comes from.
    static_assert(max_subrays <= 256);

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
    bool intensities;
    MaterialsView materials;  ///< Only for those.
    ReturnSlots slots;

    TETRAY_HD Echo echo_of(std::size_t ray) const {
        const Hit& hit = batch.hits[ray];
        Echo echo{hit.t, 0, hit.instance, hit.id};
        if (!hit || !intensities) return echo;
        const SurfacePoint& point = batch.points[ray];
        echo.intensity =
            intensity_of(materials.at(point, hit), point.normal, batch.rays[ray].direction, hit.t);
        return echo;
    }

    /// Lists the sub-rays that hit something, nearest first.
    TETRAY_HD Span<std::uint8_t> sort_by_range(const Shot& shot) const {
        const Hit* const hits = &batch.hits[shot.first_ray];
        std::uint8_t* const order = &batch.order[shot.first_ray];
        std::uint32_t count = 0;
        for (std::uint32_t k = 0; k < shot.lidar.subrays(); ++k) {
            if (!hits[k]) continue;
            std::uint32_t place = count++;
            for (; place > 0 && hits[order[place - 1]].t > hits[k].t; --place)
                order[place] = order[place - 1];
            order[place] = static_cast<std::uint8_t>(k);
        }
        return {order, count};
    }

    /// Whether a ray ends within `resolution` of where it meets the plane that another of its pulse hit. That
    /// is measured along the ray, since at a grazing angle even a low step is a long way in range.
    TETRAY_HD bool ends_on_plane_of(std::size_t ray, std::size_t other, float resolution) const {
        const Vec3 normal = batch.points[other].normal;
        const float cosine = dot(normal, batch.rays[ray].direction), range = batch.hits[ray].t;
        const float height = range * cosine - batch.hits[other].t * dot(normal, batch.rays[other].direction);
        const float rounding =
            batch.points[ray].clearance + batch.points[other].clearance + 8 * roundoff * range;
        return abs(height) <= resolution * abs(cosine) + rounding;
    }

    TETRAY_HD void operator()(std::size_t i) const {
        const Shot shot = batch.shot(i);
        if (!shot.fires) return;
        const LidarView& lidar = shot.lidar;
        if (lidar.footprint.empty()) {
            const Echo echo = echo_of(shot.first_ray);
            return slots.write(shot, {&echo, echo.intensity >= lidar.threshold ? 1U : 0U});
        }
        const Span<std::uint8_t> order = sort_by_range(shot);
        const Span<Echo> parts{&batch.parts[shot.first_ray], order.size()};
        for (std::size_t k = 0; k < parts.size(); ++k) {
            parts[k] = echo_of(shot.first_ray + order[k]);
            parts[k].intensity /= static_cast<float>(lidar.subrays());
        }
        const auto continues = [&](std::size_t k) {
            const std::size_t nearer = shot.first_ray + order[k - 1], farther = shot.first_ray + order[k];
            return ends_on_plane_of(farther, nearer, lidar.range_resolution) &&
                   ends_on_plane_of(nearer, farther, lidar.range_resolution);
        };
        slots.write(shot, choose(lidar, detect(lidar, parts, continues)));
    }
};

}  // namespace tetray
