#include <array>
#include <cstdio>
#include <new>

#include "c/arguments.h"
#include "c/handles.h"

static_assert(TETRAY_HEADER_VERSION == TETRAY_VERSION_NUMBER,
              "tetray/c/base.h must give the project's version");

namespace tetray::c {
namespace {

/// It has room for a path of the longest kind, and the words around it.
thread_local std::array<char, 5000> last_error{};

}  // namespace

TetrayStatus report(const char* function) noexcept {
    const auto note = [&](TetrayStatus status, const char* message) {
        std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, message);
        return status;
    };
    try {
        throw;
    } catch (const Refusal& refusal) {
        return note(refusal.status, refusal.what());
    } catch (const Error& error) {
        return note(TETRAY_ERROR, error.what());
    } catch (const std::bad_alloc&) {
        return note(TETRAY_ERROR_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        return note(TETRAY_ERROR_UNKNOWN, error.what());
    } catch (...) {
        return note(TETRAY_ERROR_UNKNOWN, "an exception of an unknown type was thrown");
    }
}

}  // namespace tetray::c

using namespace tetray::c;

uint32_t tetray_version() {
    return TETRAY_VERSION_NUMBER;
}

const char* tetray_version_string() {
    return TETRAY_VERSION;
}

const char* tetray_last_error() {
    return last_error.data();
}

TetrayStatus tetray_release(void* handle) {
    return guard([&] {
        if (handle != nullptr) release(handle);
    });
}

TetrayTransform tetray_place(TetrayVec3 position, TetrayVec3 rotation, TetrayVec3 scale) {
    return to_c<TetrayTransform>(tetray::Transform::place(to_cpp(position), to_cpp(rotation), to_cpp(scale)));
}
