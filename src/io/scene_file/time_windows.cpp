#include "io/scene_file/time_windows.h"

#include <algorithm>
#include <cmath>

namespace tetray {
namespace {

/// Boxes hold all that a window sweeps, so a longer one slows its rays. A lidar's turn fits in this.
constexpr double longest_window = 0.125;

/// The memory that keys may take, unless the fewest need more.
constexpr double key_budget = 512e6;

/// What a key takes, as measured, for a tetrahedron and for a triangle that is bent exactly.
constexpr double bytes_per_tetrahedron = 6, bytes_per_triangle = 18;

/// A key is posed, measured midway and bounded: about this many still commits.
constexpr double key_cost = 3;

/// Of a still commit, in what keys add to the cost of one ray. An element is such a tetrahedron or triangle.
constexpr double empty_commit_cost = 200, element_cost = 0.1, copy_cost = 1;

}  // namespace

TimeWindows::TimeWindows(const AnimatedScene& scene)
    : longest_(std::min(longest_window, scene.longest_duration())), commit_cost_(empty_commit_cost) {
    double key_bytes = 1;
    for (const Copies& copies : scene.scene().copies()) {
        if (copies.size() == 0 || copies.is_stale()) continue;
        const auto count = static_cast<double>(copies.size());
        const bool is_exact = copies.form() == Form::exact;
        const auto elements = static_cast<double>(is_exact ? copies.asset().model().mesh.triangles.size()
                                                           : copies.tetrahedra());
        commit_cost_ += count * (copy_cost + element_cost * elements);
        key_bytes += count * elements * (is_exact ? bytes_per_triangle : bytes_per_tetrahedron);
    }
    constexpr double most_spans = max_keys - 1;
    affordable_spans_ = std::clamp(key_budget / key_bytes - 1, 2.0, most_spans);
    // Until a commit has told better, the longest window may need every key.
    length_ = std::min(longest_, longest_window * affordable_spans_ / most_spans);
}

bool TimeWindows::pays(double duration, std::size_t distinct_times, std::size_t rays) const {
    const double keys = 1 + std::max(1.0, std::ceil(spans_per_second_ * duration));
    return (static_cast<double>(distinct_times) - key_cost * keys) * commit_cost_ > static_cast<double>(rays);
}

void TimeWindows::add(double duration, const CommitStats& stats) {
    const double spans = std::max(stats.keys, 2U) - 1;
    // No commit has fewer spans than one, which thus shows only that the motion is no faster.
    spans_per_second_ = spans > 1 ? spans / duration : std::min(spans_per_second_, 1 / duration);
    const double affordable = duration * affordable_spans_ / spans;
    length_ = std::min(longest_, spans > 1 ? affordable : std::max(length_, affordable));
}

void TimeWindows::add_stills() {
    constexpr double fading = 0.8;
    spans_per_second_ *= fading;
}

}  // namespace tetray
