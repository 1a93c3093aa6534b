// How much time one commit for timed rays should cover.
#pragma once

#include <cstddef>

#include "tetray/animated_scene.h"

namespace tetray {

/// It goes by counts and never by the clock, so a table gives the same hits on every run.
class TimeWindows {
public:
    explicit TimeWindows(const AnimatedScene& scene);

    /// The most seconds that the next window should span.
    double length() const { return length_; }

    /// Whether one commit with keys is cheaper than a still commit for each distinct time.
    bool pays(double duration, std::size_t distinct_times, std::size_t rays) const;

    /// Learns how many keys the motion needs.
    void add(double duration, const CommitStats& stats);

    /// Still commits teach nothing, so what was learnt fades, and keys get another try when the motion may be
    /// calmer.
    void add_stills();

private:
    double longest_;
    double length_ = 0;
    double affordable_spans_ = 0;  ///< From key to key, in one window.
    double spans_per_second_ = 0;
    double commit_cost_;  ///< Of a still commit, in what keys add to the cost of one ray.
};

}  // namespace tetray
