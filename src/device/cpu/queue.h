// Lists of work that grow a vector at a time.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/simd.h"

namespace tetray::HWY_NAMESPACE {

/// Nodes or leaves, each with the job that has reached it, or with a bundle of jobs.
template <std::size_t Capacity>
struct Queue {
    std::uint32_t size = 0;
    std::array<std::uint32_t, Capacity + wide_count> jobs;
    std::array<std::uint32_t, Capacity + wide_count> indices;

    /// Moves a batch from the end to another queue, which bounds this one by the depth of the trees.
    template <std::size_t BatchSize>
    TETRAY_HD void take(Queue<BatchSize>& batch) {
        const std::uint32_t count = batch.size = size < BatchSize ? size : BatchSize;
        const std::uint32_t first = size -= count;
        for (std::uint32_t i = 0; i < count; i += wide_count) {
            WideInt::load(&jobs[first + i]).store(&batch.jobs[i]);
            WideInt::load(&indices[first + i]).store(&batch.indices[i]);
        }
    }
};

/// Appends to a queue with its size in a register, where the vector stores cannot alias it.
template <std::size_t Capacity>
class Appender {
public:
    TETRAY_HD explicit Appender(Queue<Capacity>& queue) : queue_(queue), size_(queue.size) {}
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    TETRAY_HD ~Appender() { queue_.size = size_; }

    /// Each of `jobs` and `indices` is lanes, or one number for all.
    template <int Count, class Jobs, class Indices>
    TETRAY_HD void operator()(LaneMask<Count> chosen, Jobs jobs, Indices indices) {
        const auto write = [&]<class Values>(Values values, std::uint32_t* to) {
            if constexpr (std::is_integral_v<Values>) {
                Lanes<std::int32_t, Count>(static_cast<std::int32_t>(values)).store(to);
            } else {
                values.store_chosen(chosen, to);
            }
        };
        assert(size_ <= Capacity);
        write(jobs, &queue_.jobs[size_]);
        write(indices, &queue_.indices[size_]);
        size_ += __builtin_popcount(chosen.bits());
    }

private:
    Queue<Capacity>& queue_;
    std::uint32_t size_;
};

}  // namespace tetray::HWY_NAMESPACE
