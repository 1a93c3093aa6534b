#include "threads.h"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "tetray/error.h"

#include "values.h"

namespace tetray::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto signal_interval = 50ms;

/// TBB's workers look for more work for about a millisecond, and take locks as they do.
constexpr auto time_to_fall_asleep = 20ms;

/// A thread that stays from job to job, and so keeps its CUDA stream and its workspaces.
class Worker {
public:
    static std::shared_ptr<Worker> start() {
        auto worker = std::make_shared<Worker>();
        std::thread([worker] { worker->serve(); }).detach();
        return worker;
    }

    void give(std::packaged_task<void()> job) {
        change([&] { job_ = std::move(job); });
    }

    /// The thread ends after its job.
    void retire() {
        change([&] { is_retired_ = true; });
    }

private:
    void change(const auto& function) {
        {
            const std::scoped_lock lock(mutex_);
            function();
        }
        changed_.notify_one();
    }

    void serve() {
        for (;;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return job_.valid() || is_retired_; });
            if (!job_.valid()) return;
            std::packaged_task<void()> job = std::exchange(job_, {});
            lock.unlock();
            job();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::packaged_task<void()> job_;
    bool is_retired_ = false;
};

struct Background {
    Pending work;
    nb::object owners;
};

/// The GIL guards it.
struct Process {
    unsigned long main_thread = 0;
    std::shared_ptr<Worker> idle_worker;
    std::vector<Background> background;
    int calls = 0;
    Clock::time_point last_call;
    bool forks_in_use = false;
    bool is_unusable = false;

    bool has_background() const {
        return std::ranges::any_of(background, [](const Background& each) { return !each.work(0ms); });
    }
};

/// Never destroyed, since it holds Python objects.
Process& process() {
    static auto* const only = new Process;
    return *only;
}

/// As the interpreter ends, it unwinds a daemon thread that asks for the GIL, which C++ cannot allow.
template <class Function>
auto or_hang(const Function& take_gil) {
    try {
        return take_gil();
    } catch (...) {
        for (;;) pause();
    }
}

void check_signals() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Static destructors would pull the library from under work that is still going on.
void exit_at_once_if_busy(int status, void* /*argument*/) {
    if (process().calls == 0 && !process().has_background()) return;
    std::fflush(nullptr);
    _exit(status);
}

void before_fork() {
    Process& own = process();
    own.forks_in_use = own.calls != 0 || own.has_background();
    if (own.forks_in_use) return;
    std::this_thread::sleep_until((own.background.empty() ? own.last_call : Clock::now()) +
                                  time_to_fall_asleep);
}

void after_fork_in_child() {
    Process& own = process();
    own.main_thread = PyThread_get_thread_ident();
    own.idle_worker.reset();
    own.is_unusable |= own.forks_in_use;
}

}  // namespace

Unlocked::Unlocked() {
    if (process().is_unusable) {
        throw Error(
            "this process was forked while another thread was inside tetray, and would hang; "
            "use multiprocessing's \"spawn\" or \"forkserver\"");
    }
    ++process().calls;
    state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
    or_hang([&] { PyEval_RestoreThread(state_); });
    --process().calls;
    process().last_call = Clock::now();
}

Locked::Locked() : state_(or_hang(PyGILState_Ensure)) {}

void wait_for(const Pending& work) {
    const auto has_ended = [&] {
        const Unlocked unlocked;
        return work(signal_interval);
    };
    while (!has_ended()) check_signals();
}

void note_background(Pending work, nb::handle owners) {
    // Owners are dropped after the list is whole again, since that can run Python code.
    std::vector<Background> earlier =
        std::exchange(process().background, {{std::move(work), nb::borrow(owners)}});
    for (Background& each : earlier) {
        if (!each.work(0ms)) process().background.push_back(std::move(each));
    }
}

void run_aside(std::function<void()> work, nb::handle owners, Pending* abandoned) {
    Process& own = process();
    // Only the main thread hears of signals.
    if (own.is_unusable || PyThread_get_thread_ident() != own.main_thread) {
        const Unlocked unlocked;
        return work();
    }
    const std::shared_ptr<Worker> worker =
        own.idle_worker ? std::exchange(own.idle_worker, {}) : Worker::start();
    std::packaged_task<void()> job(std::move(work));
    const std::shared_future<void> result = job.get_future();
    worker->give(std::move(job));
    try {
        wait_for(pending(result));
    } catch (...) {
        worker->retire();
        if (abandoned != nullptr) *abandoned = pending(result);
        note_background(pending(result), owners);
        throw;
    }
    // A signal's handler may have started one meanwhile.
    if (const std::shared_ptr<Worker> other = std::exchange(own.idle_worker, worker)) other->retire();
    result.get();
}

std::function<void(double)> watch_progress(nb::handle callback) {
    check_callable(callback, "progress");
    return [callback, last = Clock::now()](double done) mutable {
        if (Clock::now() - last < signal_interval && (done < 1 || callback.is_none())) return;
        const Locked locked;
        check_signals();
        if (!callback.is_none()) callback(done);
        last = Clock::now();
    };
}

void watch_threads() {
    process().main_thread =
        nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
    nb::module_::import_("os").attr("register_at_fork")(
        "before"_a = nb::cpp_function(before_fork),
        "after_in_child"_a = nb::cpp_function(after_fork_in_child));
    // Handlers run in reverse, so this one is added as late as can be.
    nb::module_::import_("atexit").attr("register")(
        nb::cpp_function([] { on_exit(exit_at_once_if_busy, nullptr); }));
}

}  // namespace tetray::python
