#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "tetray/error.h"

namespace tetray {

/// Throws an `Error` with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, and puts `place` in front of its error.
template <class Work>
auto within(std::string_view place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    }
}

/// Throws unless `value` lies from `low` to `high`, which NaN never does. `name` starts the message.
template <class T>
void check_between(std::string_view name, T value, T low, T high) {
    if (!(value >= low && value <= high)) fail("{} is {}, but must be from {} to {}", name, value, low, high);
}

}  // namespace tetray
