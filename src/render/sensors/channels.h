// What the hosts of cameras and lidars share.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "core/fail.h"
#include "device/staged.h"

namespace tetray {

/// A sensor's ray and hit take 80 bytes, and its surface as many again.
inline constexpr std::uint32_t sensor_rays_per_thread = 1U << 15;

/// An output that is either not wanted, or complete.
template <class T>
Staged<T> stage_channel(const Backend& backend, std::string_view name, Span<T> values, std::size_t size) {
    if (!values.empty() && values.size() != size)
        fail("{} has room for {} values, but the sensors give {}", name, values.size(), size);
    return {backend, values};
}

/// Runs `work`. Among several sensors, its error says which one is meant.
template <class Work>
auto for_sensor(std::string_view kind, std::size_t index, std::size_t count, const Work& work) {
    return count == 1 ? work() : within(fmt::format("{} {}", kind, index), work);
}

/// The callback may throw, and then no stage may still be writing.
inline void report(const Backend& backend, const std::function<void(double)>& progress, std::size_t done,
                   std::size_t total) {
    if (!progress) return;
    backend.synchronize();
    progress(static_cast<double>(done) / static_cast<double>(total));
}

}  // namespace tetray
