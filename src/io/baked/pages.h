// Hints about new memory that is about to be filled. A fault for each small page costs more than reading it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tetray::baked {

inline constexpr std::size_t huge_page = std::size_t{1} << 21;

/// More than an allocator puts in front of a block, and less than any page.
inline constexpr std::size_t block_header = 2048;

/// How many bytes to reserve for `size`. Linux starts a mapping on a huge page if it fills whole ones. What
/// is added is never touched, and so takes no memory.
inline std::size_t padded_for_pages(std::size_t size) {
    return size < huge_page ? size : ((size + block_header) / huge_page + 1) * huge_page - block_header;
}

inline void prepare_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) {
#ifdef __linux__
    // MADV_POPULATE_WRITE and MADV_COLLAPSE, which old headers lack and old kernels refuse.
    constexpr int populate_write = 23, collapse = 25;
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % huge_page;
    // The allocator has written its header there, which has made the first page a small one.
    if (size >= huge_page && offset < block_header &&
        madvise(static_cast<char*>(start) - offset, huge_page, collapse) == 0) {
        // Advice for a part of that page would split it again.
        start = static_cast<char*>(start) + (huge_page - offset);
        size -= huge_page - offset;
    }

    constexpr std::size_t largest_small_page = std::size_t{1} << 16;
    if (std::align(largest_small_page, largest_small_page, start, size) == nullptr) return;
    size -= size % largest_small_page;
    for (const int advice : {MADV_HUGEPAGE, populate_write}) madvise(start, size, advice);
#endif
}

}  // namespace tetray::baked
