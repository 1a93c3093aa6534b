// Work without the GIL, which Ctrl-C can still interrupt.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "binding.h"

namespace tetray::python {

/// Releases the GIL while it lives. Throws in a child of `fork` that would hang.
class Unlocked {
public:
    Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked();

private:
    PyThreadState* state_;
};

/// Holds the GIL while it lives, on any thread.
class Locked {
public:
    Locked();
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked() { PyGILState_Release(state_); }

private:
    PyGILState_STATE state_;
};

/// Waits so long for work on another thread, and says whether it has ended.
using Pending = std::function<bool(std::chrono::milliseconds)>;

template <class Future>
Pending pending(Future future) {
    return [future](std::chrono::milliseconds time) {
        return future.wait_for(time) == decltype(future.wait_for(time))::ready;
    };
}

/// Waits until the work has ended, or a signal's handler throws.
void wait_for(const Pending& work);

/// Lets `fork` and the end of the process allow for this work, and keeps `owners` alive while it lasts.
void note_background(Pending work, nb::handle owners = {});

void run_aside(std::function<void()> work, nb::handle owners, Pending* abandoned);

/// Returns `work()`, which has no way to stop. After Ctrl-C it goes on unseen, and `abandoned` is set to wait
/// for it. So it may refer only to its own captures and to the C++ side of `owners`, and may hold no Python
/// object.
template <class Work>
auto interruptibly(Work work, nb::handle owners = {}, Pending* abandoned = nullptr) {
    using Result = decltype(work());
    if constexpr (std::is_void_v<Result>) {
        run_aside(std::move(work), owners, abandoned);
    } else {
        const auto result = std::make_shared<std::unique_ptr<Result>>();
        run_aside([result, work] { *result = std::make_unique<Result>(work()); }, owners, abandoned);
        return Result(std::move(**result));
    }
}

using ProgressCallback = Any<"collections.abc.Callable[[float], object]">;

/// For calls without the GIL. Now and then it runs the handlers of signals, and `callback` unless that is
/// None.
std::function<void(double)> watch_progress(nb::handle callback = Py_None);

/// Prepares for `fork`.
void watch_threads();

}  // namespace tetray::python
