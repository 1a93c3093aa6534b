#include "render/sensors/sweep.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "render/checks.h"

namespace tetray {
namespace {

constexpr double degree = std::numbers::pi / 180;

std::vector<BeamView> make_beams(const Lidar& lidar) {
    std::vector<std::uint32_t> order(lidar.beams.size());
    std::iota(order.begin(), order.end(), 0);
    // Makers list beams in the order of firing, which jumps up and down.
    const auto height = [&](std::uint32_t row) { return std::pair(-lidar.beams[row].elevation, row); };
    if (lidar.pattern == ScanPattern::spinning) std::ranges::sort(order, {}, height);
    std::vector<BeamView> views;
    views.reserve(order.size());
    for (const auto& [elevation, azimuth, delay] : lidar.beams) {
        const Vec2 slope{static_cast<float>(std::cos(elevation * degree)),
                         static_cast<float>(std::sin(elevation * degree))};
        views.push_back({slope, azimuth / 360, delay, order[views.size()]});
    }
    return views;
}

/// Each pair of opposite sub-rays stands for one ring of equal power, so a straight edge through the middle
/// of the beam takes exactly half. An odd one lies on the axis.
std::vector<Vec2> make_footprint(const Lidar& lidar) {
    if (lidar.divergence == 0 || lidar.subrays == 1) return {};
    std::vector<Vec2> points(lidar.subrays % 2, {0, 0});
    for (int pair = 1; points.size() < lidar.subrays; ++pair) {
        const double power_within = static_cast<double>(points.size() + 1) / lidar.subrays;
        const double off_axis = lidar.divergence / 2 * degree * std::sqrt(-std::log1p(-power_within) / 2);
        const Vec2 point = on_circle(pair * std::numbers::phi / 2) * static_cast<float>(std::tan(off_axis));
        points.insert(points.end(), {point, point * -1});
    }
    return points;
}

struct PulseSurvey {
    float least_time = infinity, most_time = 0;
    bool is_sorted = true;
    std::size_t first_bad = std::numeric_limits<std::size_t>::max();

    static PulseSurvey join(const PulseSurvey& a, const PulseSurvey& b) {
        return {min(a.least_time, b.least_time), max(a.most_time, b.most_time), a.is_sorted && b.is_sorted,
                std::min(a.first_bad, b.first_bad)};
    }
};

/// Checks them too.
PulseSurvey survey(Span<const Pulse> pulses) {
    constexpr std::size_t per_task = 4096;
    const auto add = [&](const tbb::blocked_range<std::size_t>& range, PulseSurvey sum) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) {
            const auto& [direction, time] = pulses[i];
            const bool is_good =
                is_in_range(direction) && max_abs(direction) > 0 && time >= 0 && time <= longest_sweep;
            sum = PulseSurvey::join(
                sum, {time, time, i == 0 || pulses[i - 1].time <= time, is_good ? sum.first_bad : i});
        }
        return sum;
    };
    const PulseSurvey all = tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, pulses.size(), per_task),
                                                 PulseSurvey{}, add, PulseSurvey::join);
    if (all.first_bad >= pulses.size()) return all;
    const auto& [direction, time] = pulses[all.first_bad];
    check_between<float>(fmt::format("the time of the lidar's pulse {}", all.first_bad), time, 0,
                         longest_sweep);
    fail("the direction of the lidar's pulse {} is {}, but must have a length of up to {:g}", all.first_bad,
         to_text(direction), max_coordinate);
}

}  // namespace

Sweep::Sweep(const Lidar& lidar, double clock) : lidar_(&lidar), clock_(clock) {
    check_lidar(lidar);
    timing_ = {ScanPattern::spinning, static_cast<std::uint32_t>(lidar.rows()),
               static_cast<std::uint32_t>(lidar.row_size()), lidar.start, 0};
    if (lidar.pulses.empty()) {
        timing_.pattern = lidar.pattern;
        timing_.step =
            lidar.period / lidar.columns / (lidar.pattern == ScanPattern::spinning ? 1 : timing_.rows);
        beams_ = make_beams(lidar);
        const auto [least, most] = std::ranges::minmax(lidar.beams, {}, &Beam::delay);
        least_delay_ = least.delay;
        most_delay_ = most.delay;
    } else {
        const PulseSurvey pulses = survey(lidar.pulses);
        least_delay_ = pulses.least_time;
        most_delay_ = pulses.most_time;
        has_sorted_pulses_ = pulses.is_sorted;
    }
    legs_ = make_legs(lidar, clock, lidar.start, last_time());
    footprint_ = make_footprint(lidar);
}

LidarView Sweep::view() const {
    const Lidar& lidar = *lidar_;
    return {.timing = timing_,
            .beams = beams_,
            .pulses = lidar.pulses,
            .first_azimuth = lidar.azimuth_from / 360.0,
            .azimuth_step = (double{lidar.azimuth_to} - lidar.azimuth_from) / 360 / timing_.columns,
            .legs = legs_,
            .footprint = footprint_,
            .min_range = lidar.min_range,
            .max_range = lidar.max_range,
            .range_resolution = lidar.range_resolution,
            .threshold = lidar.threshold,
            .mask = lidar.mask,
            .returns = lidar.returns,
            .keep = lidar.keep};
}

double Sweep::last_time() const {
    if (beams_.empty()) return timing_.start + most_delay_;
    double last = 0;
    for (std::uint32_t row = 0; row < timing_.rows; ++row) {
        const float delay = beams_[row].delay;
        last = std::max({last, timing_.at({0, row}, delay), timing_.at({timing_.columns - 1, row}, delay)});
    }
    return last;
}

std::vector<double> Sweep::times() const {
    const LidarView lidar = view();
    std::vector<double> times;
    for (std::uint32_t row = 0; row < timing_.rows; ++row) {
        const bool repeats = row != 0 && timing_.pattern == ScanPattern::spinning &&
                             beams_[row].delay == beams_[row - 1].delay;
        for (std::uint32_t column = 0; column < timing_.columns && !repeats; ++column)
            times.push_back(clock_ + lidar.time({column, row}));
    }
    return times;
}

bool Sweep::weighs_echoes() const {
    return lidar_->threshold > 0 || (lidar_->keep == KeptEchoes::strongest && !footprint_.empty());
}

/// Large tiles, unless the rows are few, or lie much farther apart than the columns.
std::uint32_t Sweep::side_bits() const {
    if (timing_.rows == 1) return 0;
    const auto [lowest, highest] = std::ranges::minmax(lidar_->beams, {}, &Beam::elevation);
    const double row_step = (highest.elevation - lowest.elevation) / static_cast<double>(timing_.rows - 1);
    const double column_step =
        std::abs(lidar_->azimuth_to - lidar_->azimuth_from) / static_cast<double>(timing_.columns);
    std::uint32_t bits = 0;
    // A tile is kept no higher than a full tile's pulses in one row would be wide.
    while (2U << bits <= std::min({Tiling::side, timing_.rows, timing_.columns}) &&
           row_step * (4U << 2 * bits) <= column_step * 2 * Tiling::tile_size)
        ++bits;
    return bits;
}

Patch Sweep::patch(const TimeWindow& window) const {
    // The indices whose pulses may fire in the window, given the earliest and latest time of each.
    const auto select = [&](std::uint32_t count, const auto& earliest, const auto& latest) {
        const auto all = std::views::iota(0U, count);
        const auto until = [&](const auto& is_before) {
            return static_cast<std::uint32_t>(std::ranges::partition_point(all, is_before) - all.begin());
        };
        const std::uint32_t first = until([&](std::uint32_t i) { return clock_ + latest(i) < window.first; });
        return std::pair(first,
                         until([&](std::uint32_t i) { return clock_ + earliest(i) <= window.last; }) - first);
    };
    Patch patch{.corner = {0, 0}, .width = timing_.columns, .height = timing_.rows, .side_bits = side_bits()};
    if (has_sorted_pulses_) {
        const auto time = [&](std::uint32_t x) { return timing_.at({x, 0}, lidar_->pulses[x].time); };
        std::tie(patch.corner.x, patch.width) = select(timing_.columns, time, time);
    } else if (timing_.pattern == ScanPattern::spinning) {
        std::tie(patch.corner.x, patch.width) = select(
            timing_.columns, [&](std::uint32_t x) { return timing_.at({x, 0}, least_delay_); },
            [&](std::uint32_t x) { return timing_.at({x, 0}, most_delay_); });
    } else {
        Timing forward = timing_;
        forward.pattern = ScanPattern::raster;
        std::tie(patch.corner.y, patch.height) = select(
            timing_.rows, [&](std::uint32_t y) { return forward.at({0, y}, least_delay_); },
            [&](std::uint32_t y) { return forward.at({timing_.columns - 1, y}, most_delay_); });
    }
    return patch;
}

}  // namespace tetray
