#pragma once

#include <cstdint>

#include "tetray/math.h"

namespace tetray {

/// Adds to a counter that many threads share, and returns what it held before. It orders nothing else.
TETRAY_HD std::uint64_t fetch_add(std::uint64_t* counter, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(reinterpret_cast<unsigned long long*>(counter), amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

TETRAY_HD std::uint32_t fetch_add(std::uint32_t* counter, std::uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

/// Takes one from a counter, and says whether that left zero. The thread that hears so sees all that the
/// others wrote before their calls.
TETRAY_HD bool count_down(std::uint32_t* counter) {
#ifdef __CUDA_ARCH__
    __threadfence();
    const bool is_last = atomicSub(counter, 1) == 1;
    __threadfence();
    return is_last;
#else
    return __atomic_fetch_sub(counter, 1, __ATOMIC_ACQ_REL) == 1;
#endif
}

/// Reads a word that others may `replace`, and sees what they wrote before that.
TETRAY_HD std::uint32_t load_published(const std::uint32_t* word) {
#ifdef __CUDA_ARCH__
    const std::uint32_t value = *static_cast<const volatile std::uint32_t*>(word);
    __threadfence();
    return value;
#else
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
#endif
}

/// False, and no change, if the word no longer holds `expected`.
TETRAY_HD bool replace(std::uint32_t* word, std::uint32_t expected, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    __threadfence();
    return atomicCAS(word, expected, value) == expected;
#else
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
#endif
}

/// Raises a word that many threads share to at least `value`. It orders nothing else.
TETRAY_HD void raise_to(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    if (*static_cast<volatile std::uint32_t*>(word) < value) atomicMax(word, value);
#else
    while (true) {
        const std::uint32_t known = load_published(word);
        if (known >= value || replace(word, known, value)) return;
    }
#endif
}

}  // namespace tetray
