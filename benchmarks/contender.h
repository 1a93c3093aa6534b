// A ray tracer under test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "workload.h"

namespace tetray::bench {

struct Instant {
    double time;
    bool is_calm = false;  ///< No wind: the one pose in which bending by a cage and exactly agree.

    Wind wind_of(const ObjectDescription& object) const {
        Wind wind = object.wind.value_or(Wind{.sway = 0});
        if (is_calm) wind.sway = 0;
        return wind;
    }

    std::vector<double> clip_times(const ObjectDescription& object) const {
        std::vector<double> times = object.clip_offsets;
        for (double& own_time : times) own_time += time;
        return times;
    }
};

/// The results of one frame, on the host.
struct Answers {
    std::vector<Hit> view_hits;
    std::vector<std::uint8_t> shadowed;
    std::vector<Hit> diffuse_hits;
};

class Contender {
public:
    virtual ~Contender() = default;

    /// Settings worth trying; the benchmark keeps the one with the shortest frame.
    virtual std::vector<std::string> settings() const { return {"default"}; }
    virtual void use_setting(std::size_t /*index*/) {}

    /// Not timed: makes what an application would have at hand for the update.
    virtual void prepare(Instant /*instant*/) {}
    /// Timed.
    virtual void update(Instant instant) = 0;
    /// Not timed.
    virtual void set_diffuse_rays(const std::vector<Ray>& rays) = 0;
    /// Timed: traces the frame's rays, with rays and hits in the contender's own memory.
    virtual void trace() = 0;

    virtual Answers answers() const = 0;
    virtual std::size_t bytes() const = 0;
};

}  // namespace tetray::bench
