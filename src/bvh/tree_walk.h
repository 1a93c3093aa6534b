// The plain way through a tree, for one thread with one question.
#pragma once

#include <array>

#include "bvh/node.h"

namespace tetray {

/// For each child of a node, a lower bound on the measure of what it holds; NaN if it holds nothing of use.
using ChildRanks = std::array<float, node_width>;

inline constexpr float unranked = not_a_number;

/// In which a node's children are visited.
enum class Order : std::uint8_t { any, lowest_first };

/// Each child's place in a stack of those within the limit, with the lowest on top. Counting takes no branch.
TETRAY_HD std::array<std::int32_t, node_width> stack_slots(const ChildRanks& ranks, float limit) {
    std::array<std::int32_t, node_width> keys, slots{};
    TETRAY_LANE_LOOP
    for (int place = 0; place < node_width; ++place) {
        // The bits of floats that are not negative sort as the floats do. The lowest ones break ties.
        const std::int32_t key = (bit_cast<std::int32_t>(ranks[place]) & (INT32_MAX - 7)) | place;
        keys[place] = ranks[place] <= limit ? key : -1;
    }
    TETRAY_LANE_LOOP
    for (int place = 0; place < node_width; ++place) {
        for (const std::int32_t other : keys) slots[place] += other > keys[place] ? 1 : 0;
    }
    return slots;
}

/// Calls `visit(leaf)` for each leaf whose rank is within `limit`, which `visit` may lower. `rank(node)`
/// gives `ChildRanks`, and `child(node, place)` a `Link`.
template <Order InOrder, class Rank, class Child, class Visit>
TETRAY_HD void walk_tree(Link root, const float& limit, const Rank& rank, const Child& child,
                         const Visit& visit) {
    struct Entry {
        Link link;
        float rank;
    };
    std::array<Entry, max_tree_depth*(node_width - 1) + 1> stack;
    stack[0] = {root, 0};
    for (int size = 1; size != 0;) {
        const Entry entry = stack[--size];
        if (!(entry.rank <= limit)) continue;
        if (is_leaf(entry.link)) {
            visit(index_of(entry.link));
            continue;
        }
        const ChildRanks ranks = rank(entry.link);
        unsigned open = lanes_where([&](int place) { return ranks[place] <= limit; });
        const auto slots = InOrder == Order::lowest_first ? stack_slots(ranks, limit)
                                                          : std::array<std::int32_t, node_width>{};
        for (const int bottom = size; open != 0; open &= open - 1, ++size) {
            const int place = lowest_bit(open);
            stack[InOrder == Order::any ? size : bottom + slots[place]] = {child(entry.link, place),
                                                                           ranks[place]};
        }
    }
}

/// The same for nodes of floats. `rank` is given a node's planes.
template <Order InOrder, class Rank, class Visit>
TETRAY_HD void walk_tree(const NodeLinks* links, const NodeBounds* bounds, Link root, const float& limit,
                         const Rank& rank, const Visit& visit) {
    walk_tree<InOrder>(
        root, limit, [&](Link node) { return rank(bounds[node].planes); },
        [&](Link node, int place) { return links[node].children[place]; }, visit);
}

/// Ranks each child by `measure(lower, upper)`. A CPU does this for all of them at once.
template <class Measure>
TETRAY_HD ChildRanks rank_children(const NodePlanes<float>& planes, const Measure& measure) {
    ChildRanks ranks;
    TETRAY_LANE_LOOP
    for (int child = 0; child < node_width; ++child) {
        const Vec3 lower{planes[0][0][child], planes[1][0][child], planes[2][0][child]};
        const Vec3 upper{planes[0][1][child], planes[1][1][child], planes[2][1][child]};
        const float rank = measure(lower, upper);
        ranks[child] = lower.x <= upper.x ? rank : unranked;
    }
    return ranks;
}

}  // namespace tetray
