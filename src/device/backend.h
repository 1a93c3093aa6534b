// What the library needs from a device: memory, stage launches and tracing.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "device/cuda/launch.h"
#include "tetray/device.h"
#include "trace/queries.h"
#include "trace/ray_reader.h"

namespace tetray {

struct AnswerProbes;

/// Work from one thread runs in the order in which it was asked for. Spans lie in the device's memory.
class Backend {
public:
    Backend(DeviceInfo info, int threads)
        : info_(std::move(info)),
          arena_(threads),
          has_thread_limit_(threads < tbb::info::default_concurrency()) {}
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    const DeviceInfo& info() const { return info_; }

    /// Whether kernels can read the host's memory where it lies.
    bool is_host() const { return info_.kind == DeviceKind::cpu; }

    /// Whether `pointer` lies in memory that only the device can read.
    virtual bool is_device_only(const void* pointer) const = 0;

    virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;

    /// Waits for earlier work, and for the copy.
    virtual void copy(void* destination, const void* source, std::size_t bytes) const = 0;
    virtual void fill(void* destination, std::uint8_t byte, std::size_t bytes) const = 0;
    void set_to_zero(void* destination, std::size_t bytes) const { fill(destination, 0, bytes); }

    /// Sorts the keys, and the values with them.
    virtual void sort(Span<std::uint64_t> keys, Span<std::uint32_t> values) const = 0;

    /// Waits for this thread's work.
    virtual void synchronize() const = 0;

    /// `sums[i]` becomes the sum of the counts up to and including `counts[i]`.
    virtual void add_up(Span<const std::uint32_t> counts, std::size_t* sums) const = 0;

    /// Aims the query at the rays.
    virtual void trace(const SceneView& scene, const RayReader& rays, const Query& query) const = 0;
    virtual void probe(std::size_t count, const AnswerProbes& stage) const = 0;

    /// Runs host code, which may use TBB, within the device's thread limit. While it waits, the thread takes
    /// on no one else's work, so a query is not held up by a commit's.
    template <class Function>
    auto on_host(const Function& function) const {
        const auto run = [&] { return tbb::this_task_arena::isolate(function); };
        // Without a limit, callers need not queue for the places in one arena.
        return has_thread_limit_ ? arena_.execute(run) : run();
    }

    /// Calls `stage(i)` for each i below `count`, in parallel. It may return before the stage has run. The
    /// library that owns the stage lists it in its `kernels.cu`.
    template <class Stage>
    void for_each(std::size_t count, const Stage& stage) const {
        if (count == 0) return;
        if constexpr (TETRAY_HAS_CUDA) {
            if (!is_host()) return cuda::launch(count, stage);
        }
        for_each_on_host(count, stage);
    }

    /// The same on the host, whatever the device, for any function that can be copied.
    template <class Stage>
    void for_each_on_host(std::size_t count, const Stage& stage) const {
        const auto run = [&stage](const tbb::blocked_range<std::size_t>& range) {
            const Stage local = stage;  // A copy cannot alias what the stage writes.
            for (std::size_t i = range.begin(); i != range.end(); ++i) local(i);
        };
        const tbb::blocked_range<std::size_t> all(0, count, items_per_task);
        if (all.is_divisible()) {
            on_host([&] { tbb::parallel_for(all, run); });
        } else {
            run(all);
        }
    }

private:
    /// Enough items of even a light stage to outweigh the microsecond that a task costs.
    static constexpr std::size_t items_per_task = 256;

    DeviceInfo info_;
    mutable tbb::task_arena arena_;
    bool has_thread_limit_;
};

}  // namespace tetray
