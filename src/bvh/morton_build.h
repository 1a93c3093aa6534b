// A quick build that runs on any device: boxes are sorted along a Morton curve, and nodes divide them where
// the curve jumps (Lauterbach et al., "Fast BVH Construction on GPUs", 2009).
#pragma once

#include <array>
#include <cstdint>

#include "bvh/node.h"
#include "core/atomic.h"

namespace tetray {

/// It starts as zeros.
struct MortonReport {
    std::array<std::uint32_t, 6> extremes;  ///< Of the centres, and of their negatives, as `ordered` words.
    std::uint32_t leaf_count;
    std::uint32_t later_nodes;  ///< All but the root.

    /// Words that sort as the floats do.
    static TETRAY_HD std::uint32_t ordered(float value) {
        const auto bits = bit_cast<std::uint32_t>(value);
        return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    }

    TETRAY_HD Box centers() const {
        const auto value = [&](int i) {
            return bit_cast<float>(extremes[i] >> 31 != 0 ? extremes[i] ^ 1U << 31 : ~extremes[i]);
        };
        return {-Vec3{value(3), value(4), value(5)}, {value(0), value(1), value(2)}};
    }
};

/// One item for each run of boxes.
struct SurveyBoxes {
    static constexpr std::size_t run_length = 32;

    Span<const Box> boxes;
    MortonReport* report;

    TETRAY_HD void operator()(std::size_t run) const {
        Box centers;
        std::uint32_t count = 0;
        for (std::size_t i = run * run_length; i < (run + 1) * run_length && i < boxes.size(); ++i) {
            if (boxes[i].is_empty()) continue;
            centers.grow(boxes[i].center());
            ++count;
        }
        for (int axis = 0; axis < 3; ++axis) {
            raise_to(&report->extremes[axis], MortonReport::ordered(centers.upper[axis]));
            raise_to(&report->extremes[3 + axis], MortonReport::ordered(-centers.lower[axis]));
        }
        fetch_add(&report->leaf_count, count);
    }
};

/// One item for each box. Large boxes sort apart from the others, whose nodes they would swell, and empty
/// ones last.
struct FindMortonCodes {
    static constexpr int bits_per_axis = 20;
    static constexpr float large_share = 1.0F / 16;

    const Box* boxes;
    const MortonReport* report;
    std::uint64_t* codes;
    std::uint32_t* leaves;

    TETRAY_HD void operator()(std::size_t i) const {
        leaves[i] = static_cast<std::uint32_t>(i);
        codes[i] = ~std::uint64_t{0};
        if (boxes[i].is_empty()) return;
        const Box centers = report->centers();
        const float size = max_abs(centers.extent());
        const Vec3 place = size > 0 ? (boxes[i].center() - centers.lower) / size : Vec3{0, 0, 0};
        const std::uint64_t is_large = max_abs(boxes[i].extent()) > large_share * size ? 1 : 0;
        codes[i] =
            is_large << 3 * bits_per_axis | spread(place.x) << 2 | spread(place.z) << 1 | spread(place.y);
    }

    /// The bits of a fraction, in every third place.
    static TETRAY_HD std::uint64_t spread(float fraction) {
        std::uint64_t bits = static_cast<std::uint32_t>(fraction * ((1 << bits_per_axis) - 1));
        bits = (bits | bits << 32) & 0x001F00000000FFFF;
        bits = (bits | bits << 16) & 0x001F0000FF0000FF;
        bits = (bits | bits << 8) & 0x100F00F00F00F00F;
        bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
        return (bits | bits << 2) & 0x1249249249249249;
    }
};

/// One item for each node of one level. Until its turn, a node's first two links hold its run of sorted
/// leaves.
struct DivideByCodes {
    /// Whether a run is so long that only halving is sure to end within `max_tree_depth`.
    static TETRAY_HD bool must_halve(int level, std::uint32_t size) {
        return size > std::uint64_t{1} << 3 * (max_tree_depth - 1 - level);
    }

    const std::uint64_t* codes;
    const std::uint32_t* leaves;
    NodeLinks* links;  ///< With room for a node for each leaf.
    MortonReport* report;
    std::uint32_t first_node;
    int level;

    TETRAY_HD void operator()(std::size_t item) const {
        std::array<Link, node_width>& children = links[first_node + item].children;
        std::array<std::uint32_t, node_width> begins{children[0]}, ends{children[1]};
        const bool halves = must_halve(level, ends[0] - begins[0]);
        for (int made = 1; made < node_width; ++made) {
            int largest = 0;
            for (int i = 1; i < made; ++i)
                largest = ends[i] - begins[i] > ends[largest] - begins[largest] ? i : largest;
            if (ends[largest] - begins[largest] <= 1) break;
            ends[made] = ends[largest];
            ends[largest] = begins[made] = find_jump(begins[largest], ends[largest], halves);
        }
        std::uint32_t inner = 0;
        for (int i = 0; i < node_width; ++i) inner += ends[i] - begins[i] > 1 ? 1 : 0;
        std::uint32_t next = inner != 0 ? 1 + fetch_add(&report->later_nodes, inner) : 0;
        for (int i = 0; i < node_width; ++i) {
            const std::uint32_t size = ends[i] - begins[i];
            if (size > 1) links[next].children = {begins[i], ends[i]};
            children[i] = size == 0 ? no_child : size == 1 ? leaf_flag | leaves[begins[i]] : next++;
        }
    }

private:
    /// The first code of a run that has the highest bit in which its ends differ.
    TETRAY_HD std::uint32_t find_jump(std::uint32_t begin, std::uint32_t end, bool halves) const {
        const std::uint64_t first = codes[begin], last = codes[end - 1];
        if (halves || first == last) return begin + (end - begin) / 2;
        std::uint32_t low = begin, high = end - 1;
        while (high - low > 1) {
            const std::uint32_t middle = low + (high - low) / 2;
            ((codes[middle] ^ first) < (codes[middle] ^ last) ? low : high) = middle;
        }
        return high;
    }
};

}  // namespace tetray
