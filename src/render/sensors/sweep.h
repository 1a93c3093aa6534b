// A lidar, checked and laid out for one scan.
#pragma once

#include <vector>

#include "render/sensors/lidar_view.h"

namespace tetray {

/// The most seconds for a period, a start, a delay or a pulse's time.
inline constexpr double longest_sweep = 86'400;
inline constexpr float max_divergence = 10;
inline constexpr float max_azimuth = 36'000;

/// Throws for any bad setting, apart from those of its motion.
void check_lidar(const Lidar& lidar);

class Sweep {
public:
    /// The lidar must outlive it. `clock` is `ScanOptions::time`.
    Sweep(const Lidar& lidar, double clock);

    /// Its spans are on the host.
    LidarView view() const;

    Vec3d position() const { return attitude_at(legs_, timing_.start).position; }

    std::size_t rays() const { return lidar_->rows() * lidar_->row_size() * view().subrays(); }

    /// Seconds after the clock's time.
    double last_time() const;

    /// Every time on the clock at which a pulse fires, in no order.
    std::vector<double> times() const;

    /// Whether the choice of its echoes depends on their intensities.
    bool weighs_echoes() const;

    /// It holds at least the pulses of the window.
    Patch patch(const TimeWindow& window) const;

private:
    std::uint32_t side_bits() const;

    const Lidar* lidar_;
    double clock_;
    Timing timing_{};
    float least_delay_ = 0, most_delay_ = 0;
    bool has_sorted_pulses_ = false;
    std::vector<BeamView> beams_;
    std::vector<Leg> legs_;
    std::vector<Vec2> footprint_;
};

}  // namespace tetray
