// Commits a scene so that each of many rays sees the pose at its own time.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "io/scene_file/time_windows.h"

namespace tetray {

class TimeSlicer {
public:
    using Times = Span<const double>;
    /// Traces the rays of some of the times, in a frame that begins at the first of them.
    using Trace = std::function<void(Times)>;

    TimeSlicer(AnimatedScene& scene, CommitWatcher watch)
        : scene_(scene), watch_(std::move(watch)), windows_(scene) {}

    /// Cuts ascending, finite times into parts, never between equal ones, and commits and traces each.
    void run(Times times, double rays_per_time, const Trace& trace);

private:
    void trace_around_jumps(Times times);
    void trace_in_halves(Times times);
    bool try_to_trace(Times times);
    CommitStats pose(double time, double duration);

    AnimatedScene& scene_;
    CommitWatcher watch_;
    TimeWindows windows_;
    bool has_lacked_keys_ = false;
    double rays_per_time_ = 1;
    Trace trace_;
};

}  // namespace tetray
