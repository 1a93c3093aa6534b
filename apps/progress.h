#pragma once

#include <memory>
#include <string>

#include "core/stopwatch.h"

namespace indicators {
class ProgressBar;
}

namespace tetray::cli {

/// A bar on standard error, if that is a terminal. It is wiped when the work ends, well or badly.
class Progress {
public:
    explicit Progress(const std::string& label);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// Cheap enough to call at any rate.
    void show(double fraction);

private:
    std::unique_ptr<indicators::ProgressBar> bar_;
    Stopwatch stopwatch_;
    double ms_since_drawn_ = 0;
};

}  // namespace tetray::cli
