#include "io/scene_file/time_slicer.h"

#include <algorithm>
#include <cmath>

namespace tetray {
namespace {

using Times = TimeSlicer::Times;

/// So many jumps of clips in one window are cheaper to step around than one commit that runs out of keys.
constexpr std::size_t few_jumps = max_keys / 2;

/// More than rounding can move a time in a window, on the clock or in a key.
double slack(Times times) {
    return (times.back() - times.front()) * 1e-5 + std::abs(times.back()) * 1e-15 + 1e-9;
}

/// Removes those up to and including a time from the front of `times`.
Times take_until(Times& times, double time) {
    const Times taken(times.begin(), std::ranges::upper_bound(times, time));
    times = times.subspan(taken.size());
    return taken;
}

std::vector<double> distinct(Times times) {
    std::vector<double> kept;
    std::ranges::unique_copy(times, std::back_inserter(kept));
    return kept;
}

}  // namespace

void TimeSlicer::run(Times times, double rays_per_time, const Trace& trace) {
    rays_per_time_ = rays_per_time;
    trace_ = trace;
    while (!times.empty()) trace_around_jumps(take_until(times, times.front() + windows_.length()));
}

void TimeSlicer::trace_around_jumps(Times times) {
    const double first = times.front(), last = times.back(), margin = 2 * slack(times);
    const std::vector<double> jumps =
        first < last ? scene_.clip_jumps(first - margin, last + margin) : std::vector<double>();
    // Many jumps are worth a try, since they may all be within the tolerance.
    if (jumps.size() > few_jumps && !has_lacked_keys_ && try_to_trace(times)) return;
    for (const double jump : jumps) {
        trace_in_halves(take_until(times, jump - margin));
        trace_in_halves(take_until(times, jump + margin));
    }
    trace_in_halves(times);
}

void TimeSlicer::trace_in_halves(Times times) {
    if (times.empty() || try_to_trace(times)) return;
    const std::vector<double> instants = distinct(times);
    trace_in_halves(take_until(times, instants[(instants.size() - 1) / 2]));
    trace_in_halves(times);
}

/// Traces nothing if keys cannot follow the motion. A single time never fails.
bool TimeSlicer::try_to_trace(Times times) {
    const std::vector<double> instants = distinct(times);
    // With the slack, the commit notices a jump at the very time of the last ray.
    const double duration = times.back() - times.front() + slack(times);
    const auto rays = static_cast<std::size_t>(static_cast<double>(times.size()) * rays_per_time_);
    if (!windows_.pays(duration, instants.size(), rays)) {
        for (const double time : instants) {
            pose(time, 0);
            trace_(take_until(times, time));
        }
        windows_.add_stills();
        return true;
    }
    const CommitStats stats = pose(times.front(), duration);
    has_lacked_keys_ |= stats.lacks_keys;
    if (stats.lacks_keys) return false;
    windows_.add(duration, stats);
    trace_(times);
    return true;
}

CommitStats TimeSlicer::pose(double time, double duration) {
    CommitStats stats = scene_.pose(time, {.duration = duration});
    if (watch_) watch_(stats);
    return stats;
}

}  // namespace tetray
