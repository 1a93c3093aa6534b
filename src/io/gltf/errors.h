// How errors leave the reader: with their place in front, and the same one at any thread count.
#pragma once

#include <tbb/parallel_for.h>

#include <exception>
#include <string_view>
#include <vector>

#include "core/fail.h"

namespace tetray::gltf {

/// Runs `work`, and puts `place` in front of its error.
template <class Work>
auto within(std::string_view place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    }
}

/// Runs `work(index)` for each index below `count`, and throws the error of the lowest that fails.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
        try {
            work(index);
        } catch (const Error&) {
            errors[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace tetray::gltf
