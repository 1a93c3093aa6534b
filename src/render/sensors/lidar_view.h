// A lidar as kernels see it.
#pragma once

#include "render/batch.h"
#include "render/sensors/platform.h"

namespace tetray {

struct BeamView {
    Vec2 elevation;  ///< Its cosine and sine.
    float azimuth;   ///< In turns.
    float delay;
    std::uint32_t traced_row;  ///< The row that is traced in this one's turn, so that neighbours are near.
};

/// When a lidar's pulses fire, in seconds after `ScanOptions::time`. A pixel is a column and a row.
struct Timing {
    ScanPattern pattern;
    std::uint32_t rows, columns;
    double start;
    double step;  ///< From column to column.

    TETRAY_HD double at(Pixel pixel, float delay) const {
        const bool goes_back = pattern == ScanPattern::zigzag && pixel.y % 2 == 1;
        const std::uint32_t earlier = pattern == ScanPattern::spinning ? 0 : pixel.y * columns;
        return start + step * (earlier + (goes_back ? columns - 1 - pixel.x : pixel.x)) + delay;
    }
};

struct LidarView {
    Timing timing;
    Span<const BeamView> beams;
    Span<const Pulse> pulses;            ///< In place of the beams.
    double first_azimuth, azimuth_step;  ///< In turns.
    Span<const Leg> legs;
    /// Where each sub-ray is at a distance of 1. It is empty if a pulse is one ray.
    Span<const Vec2> footprint;
    float min_range, max_range, range_resolution, threshold;
    std::uint32_t mask, returns;
    KeptEchoes keep;
    std::size_t first_slot;

    TETRAY_HD std::uint32_t subrays() const { return footprint.empty() ? 1 : footprint.size(); }

    TETRAY_HD double time(Pixel pixel) const {
        return timing.at(pixel, pulses.empty() ? beams[pixel.y].delay : pulses[pixel.x].time);
    }

    /// A unit vector in the sensor's frame.
    TETRAY_HD Vec3 direction(Pixel pixel) const {
        if (!pulses.empty()) return normalize(pulses[pixel.x].direction);
        const BeamView& beam = beams[pixel.y];
        const Vec2 level =
            on_circle(first_azimuth + azimuth_step * pixel.x + beam.azimuth) * beam.elevation.x;
        return {level.x, level.y, beam.elevation.y};
    }

    TETRAY_HD std::size_t slot(Pixel pixel) const {
        return first_slot + (std::size_t{pixel.y} * timing.columns + pixel.x) * returns;
    }

    TETRAY_HD Vec3d point(Pixel pixel, float range, PointFrame frame) const {
        if (frame == PointFrame::sensor) return to_double(direction(pixel)) * range;
        const Attitude attitude = attitude_at(legs, time(pixel));
        const Vec3d world = attitude.position + to_double(attitude.to_world(direction(pixel))) * range;
        return frame == PointFrame::world ? world : attitude_at(legs, timing.start).to_sensor(world);
    }
};

/// A rectangle of one lidar's pulses. They are numbered so that neighbours follow each other: in rows of
/// square tiles, which may reach past its edges.
struct Patch {
    std::uint32_t lidar;
    Pixel corner;
    std::uint32_t width, height;
    std::uint32_t side_bits;  ///< Up to those of `Tiling::side`.
    std::size_t first_pulse = 0, first_ray = 0;

    TETRAY_HD std::uint32_t tiles_along(std::uint32_t pulses) const {
        return (pulses + (1U << side_bits) - 1) >> side_bits;
    }
    TETRAY_HD std::size_t size() const {
        return std::size_t{tiles_along(width)} * tiles_along(height) << 2 * side_bits;
    }

    /// From the corner.
    TETRAY_HD Pixel offset(std::size_t number) const {
        const auto tile = static_cast<std::uint32_t>(number >> 2 * side_bits);
        const Pixel inner = Tiling::in_tile(number & ((1U << 2 * side_bits) - 1));
        return {(tile % tiles_along(width) << side_bits) + inner.x,
                (tile / tiles_along(width) << side_bits) + inner.y};
    }
};

/// The pulses that one commit serves. Times are on the clock.
struct TimeWindow {
    double first = -infinity, last = infinity;
    double frame_start = 0;
};

}  // namespace tetray
