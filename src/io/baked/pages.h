#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tetray::baked {

/// Hints that new memory is about to be filled. A fault for each small page costs more than reading it.
inline void prepare_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) {
#ifdef __linux__
    constexpr std::size_t largest_small_page = std::size_t{1} << 16;
    if (std::align(largest_small_page, largest_small_page, start, size) == nullptr) return;
    size -= size % largest_small_page;
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which old headers lack and old kernels refuse.
    for (const int advice : {MADV_HUGEPAGE, populate_write}) madvise(start, size, advice);
#endif
}

}  // namespace tetray::baked
