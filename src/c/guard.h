// The one place where exceptions become status codes.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "tetray/error.h"
#include "tetray/tetray.h"

namespace tetray::c {

/// An `Error` with a status of its own.
struct Refusal : Error {
    Refusal(TetrayStatus code, const std::string& message) : Error(message), status(code) {}

    TetrayStatus status;
};

template <class... Arguments>
[[noreturn]] void refuse(TetrayStatus status, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) {
    throw Refusal(status, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Notes the exception that is being handled as this thread's last error. It allocates nothing.
TetrayStatus report(const char* function) noexcept;

template <class Work>
TetrayStatus guard(const Work& work, const char* function = __builtin_FUNCTION()) noexcept {
    try {
        work();
        return TETRAY_OK;
    } catch (...) {
        return report(function);
    }
}

}  // namespace tetray::c
