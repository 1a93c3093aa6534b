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

/// Sets a flag that other threads may be setting too.
TETRAY_HD void raise_flag(std::uint8_t* flag) {
#ifdef __CUDA_ARCH__
    *flag = 1;
#else
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#endif
}

}  // namespace tetray
