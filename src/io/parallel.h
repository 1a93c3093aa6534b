// Parallel work that fails with the same error at any thread count.
#pragma once

#include <tbb/parallel_for.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <string_view>

#include "core/fail.h"

namespace tetray {

/// Runs `work(index)` for each index below `count`, and throws the error of the lowest that fails.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
    std::mutex mutex;
    std::atomic<std::size_t> lowest_failure = count;
    std::exception_ptr error;
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
        // Naming a JSON value searches the whole tree, so errors that cannot be reported are not made.
        if (index > lowest_failure) return;
        try {
            work(index);
        } catch (const Error&) {
            const std::scoped_lock lock(mutex);
            if (index > lowest_failure) return;
            lowest_failure = index;
            error = std::current_exception();
        }
    });
    if (error) std::rethrow_exception(error);
}

}  // namespace tetray
