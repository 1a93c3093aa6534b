#pragma once

#include <fmt/format.h>

#include <utility>

#include "tetray/error.h"

namespace tetray {

/// Throws an `Error` with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace tetray
