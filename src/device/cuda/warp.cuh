// Steps that the 32 threads of a warp take together. All of them must make each call.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>

#include "core/lanes.h"

#define TETRAY_DEVICE __device__ __forceinline__

namespace tetray::cuda {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned whole_warp = 0xFFFFFFFF;

TETRAY_DEVICE unsigned lane_id() {
    return threadIdx.x % warp_size;
}

TETRAY_DEVICE unsigned vote(bool condition) {
    return __ballot_sync(whole_warp, condition);
}

TETRAY_DEVICE unsigned count_votes(bool condition) {
    return __popc(vote(condition));
}

/// How many of `lanes` come before this one.
TETRAY_DEVICE unsigned rank_in(unsigned lanes) {
    return __popc(lanes & ((1U << lane_id()) - 1));
}

/// What another lane holds.
template <class T>
TETRAY_DEVICE T from_lane(const T& value, unsigned lane) {
    auto words = tetray::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value);
#pragma unroll
    for (std::uint32_t& word : words) word = __shfl_sync(whole_warp, word, static_cast<int>(lane));
    return tetray::bit_cast<T>(words);
}

struct PrefixSum {
    unsigned before;  ///< Over the lanes before this one.
    unsigned total;

    TETRAY_DEVICE explicit PrefixSum(unsigned value) {
        unsigned sum = value;
#pragma unroll
        for (unsigned distance = 1; distance < warp_size; distance *= 2) {
            const unsigned earlier = __shfl_up_sync(whole_warp, sum, distance);
            if (lane_id() >= distance) sum += earlier;
        }
        before = sum - value;
        total = from_lane(sum, warp_size - 1);
    }
};

/// Reads scene data, which no running kernel writes, in 16-byte words. `value` must be aligned to that.
template <class T>
TETRAY_DEVICE T load_wide(const T& value) {
    std::array<uint4, sizeof(T) / sizeof(uint4)> words;
#pragma unroll
    for (unsigned i = 0; i < words.size(); ++i) words[i] = __ldg(reinterpret_cast<const uint4*>(&value) + i);
    return tetray::bit_cast<T>(words);
}

}  // namespace tetray::cuda
