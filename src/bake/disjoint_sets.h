#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tetray {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t size) : parents_(size) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    void join(std::uint32_t a, std::uint32_t b) {
        const auto [low, high] = std::minmax({find(a), find(b)});
        parents_[high] = low;
    }

    struct Labels {
        std::vector<std::uint32_t> of;  ///< Sets are numbered in the order of their first members.
        std::uint32_t count = 0;
    };

    Labels label() && {
        std::uint32_t count = 0;
        // A parent never comes after its child, so it has its label already.
        for (std::uint32_t i = 0; i < parents_.size(); ++i)
            parents_[i] = parents_[i] == i ? count++ : parents_[parents_[i]];
        return {std::move(parents_), count};
    }

private:
    std::uint32_t find(std::uint32_t item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    std::vector<std::uint32_t> parents_;
};

}  // namespace tetray
