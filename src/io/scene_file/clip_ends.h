// Whether a clip may jump when it starts over.
#pragma once

#include <algorithm>

#include "animation/clip.h"

namespace tetray {

inline bool ends_differ(const Channel& channel) {
    if (channel.times.empty()) return false;
    const std::size_t count = values_per_key(channel);
    const std::size_t tangents = channel.interpolation == Interpolation::cubic_spline ? count : 0;
    const Span<const float> first = Span(channel.values).subspan(tangents, count);
    const Span<const float> last = Span(channel.values).last(count + tangents).first(count);
    const auto are_alike = [&](float sign) {
        constexpr float rounding = 1e-5F;  // Exporters write about six digits.
        return std::ranges::equal(
            first, last, [&](float a, float b) { return abs(a - sign * b) <= rounding * max(1, abs(a)); });
    };
    // A quaternion and its negative are one rotation.
    return !are_alike(1) && !(channel.property == Channel::Property::rotation && are_alike(-1));
}

/// The clip's model has been checked.
inline bool ends_differ(const Clip& clip) {
    return (!clip.frames.empty() && clip.frames.front().positions != clip.frames.back().positions) ||
           std::ranges::any_of(clip.channels, [](const Channel& channel) { return ends_differ(channel); });
}

}  // namespace tetray
