// Runs contenders through the same frames, in turn, and compares their times and their hits.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tetray_contender.h"

namespace tetray::bench {

/// The share of rays on which a baseline may disagree with Tetray. The baselines are not watertight.
inline constexpr double max_disagreement = 0.002;

struct Baseline {
    std::string name;
    std::unique_ptr<Contender> contender;
    bool bends_exactly = false;
    bool is_variant = false;  ///< Tetray on another scene or at other times, so its answers are not compared.
};

/// Medians over the frames.
struct Result {
    std::string name;
    std::string setting;
    double update_ms = 0, trace_ms = 0, frame_ms = 0;
    std::size_t bytes = 0;
    double disagreement = 0;
};

/// Tetray's result comes first.
std::vector<Result> race(const Workload& workload, TetrayContender& tetray, Span<const Baseline> baselines,
                         int frames);

}  // namespace tetray::bench
