// The values that a setting accepts, whether a scene file or the command line gives it.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>

#include "tetray/asset.h"

namespace tetray {

/// A closed range of numbers. NaN is never in it.
struct Limits {
    double lowest = 0;
    double highest = 0;
    bool whole = false;

    bool admit(double value) const {
        return value >= lowest && value <= highest && (!whole || std::floor(value) == value);
    }

    /// Such as "whole numbers from 1 to 128".
    std::string describe(std::string_view noun) const {
        return fmt::format("{}{} from {:.10g} to {:.10g}", whole ? "whole " : "", noun, lowest, highest);
    }
};

inline constexpr Limits tolerance_limits{1e-9, 1};
inline constexpr Limits shutter_limits{0, 3600};
inline constexpr Limits seed_limits{0, std::numeric_limits<std::uint32_t>::max(), true};

/// Also drops a lattice, which would take precedence.
inline void set_tolerance(BakeOptions& options, float tolerance) {
    options.tolerance = tolerance;
    options.cage_resolution.reset();
    options.weights = CageWeights::fitted;
}

inline const std::map<std::string, Deform>& deform_names() {
    static const std::map<std::string, Deform> names{
        {"auto", Deform::automatic}, {"cage", Deform::cage}, {"exact", Deform::exact}};
    return names;
}

}  // namespace tetray
