#include "progress.h"

#include <unistd.h>

#include <algorithm>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace tetray::cli {
namespace {

constexpr std::size_t bar_width = 30;
constexpr std::size_t steps = 10000;
constexpr double ms_between_draws = 100;
constexpr const char* erase_line = "\r\033[K";

}  // namespace

Progress::Progress(const std::string& label) {
    if (isatty(STDERR_FILENO) == 0) return;
    namespace option = indicators::option;
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::Stream{std::cerr}, option::PrefixText{label + " "}, option::BarWidth{bar_width},
        option::MaxProgress{steps}, option::ShowPercentage{true}, option::ShowElapsedTime{true},
        option::ShowRemainingTime{true});
    bar_->set_progress(0);
}

Progress::~Progress() {
    if (bar_) std::cerr << erase_line;
}

void Progress::show(double fraction) {
    if (!bar_) return;
    ms_since_drawn_ += stopwatch_.lap();
    if (ms_since_drawn_ < ms_between_draws) return;
    ms_since_drawn_ = 0;
    // A full bar would start a new line, and could then not be wiped.
    bar_->set_progress(std::min(static_cast<std::size_t>(fraction * steps), steps - 1));
}

}  // namespace tetray::cli
