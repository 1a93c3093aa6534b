// A tree whose leaves move, come and go, at a cost that follows the leaves that did. Leaf i is box i, and is
// in the tree while that box is not empty.
#pragma once

#include <cstdint>

#include "bvh/node.h"
#include "core/atomic.h"
#include "core/hash.h"
#include "core/packed.h"
#include "core/selection.h"

namespace tetray {

/// The root's parent, and the node of a leaf that is not in the tree.
inline constexpr std::uint32_t no_node = 0xFFFFFFFF;

/// How far a subtree has degraded: each node's area over its first, less one. A ray visits about as many
/// nodes on each level, so a node counts by the leaves below it.
struct Growth {
    float leaves = 0, weight = 0, sum = 0;

    TETRAY_HD void add(const Growth& child) {
        *this = {leaves + child.leaves, weight + child.weight, sum + child.sum};
    }
    TETRAY_HD float mean() const { return weight > 0 ? sum / weight : 0; }
};

struct NodeState {
    std::uint32_t parent;
    std::uint32_t waiting;  ///< For so many arrivals, before it is refitted.
    float first_area;       ///< 0 until its first refit.
    std::uint32_t pivot;    ///< A leaf that stands for a new node until then.
    Growth growth;
    Box box;
};

/// What the host needs to hear back.
struct TreeReport {
    std::uint32_t node_count;  ///< Beyond the capacity if an insertion failed.
    std::uint32_t departures;  ///< Leaves that have left their nodes since the tree was built.
    std::uint32_t stray_count;
    float growth;  ///< The mean.
    Box bounds;
};

struct LivingTree {
    /// A leaf that would make its node this many times as large as it was made looks for another. Many leaves
    /// fill a box more steadily than few.
    static TETRAY_HD float most_growth(float leaves) { return 1 + max(0.2F, 24 / max(leaves, node_width)); }

    NodeLinks* links;
    NodeBounds* bounds;
    NodeState* states;
    std::uint32_t capacity;
    const Box* boxes;
    std::uint32_t* homes;   ///< Each leaf's node.
    std::uint32_t* strays;  ///< Leaves that need one. It has room for all.
    TreeReport* report;

    TETRAY_HD void add_stray(std::uint32_t leaf) const { strays[fetch_add(&report->stray_count, 1)] = leaf; }
};

/// One item for each node, after the links are made.
struct AdoptNodes {
    LivingTree tree;

    TETRAY_HD void operator()(std::size_t item) const {
        const auto node = static_cast<std::uint32_t>(item);
        if (node == 0) tree.states[0] = {no_node};
        for (const Link link : tree.links[node].children) {
            if (link == no_child) continue;
            if (is_leaf(link)) {
                tree.homes[index_of(link)] = node;
            } else {
                tree.states[link] = {node};
            }
        }
    }
};

/// Refits one node, whose inner children must be done.
struct RefitNode {
    LivingTree tree;
    bool follows_insertion = false;  ///< Then leaves learn their new homes, and none is sent away.

    TETRAY_HD void operator()(std::uint32_t node) const {
        NodeState& state = tree.states[node];
        const NodeLinks links = tree.links[node];
        // All reads come before any write, so that a GPU waits for them together.
        std::array<Box, node_width> boxes;
        Growth growth;
        for (int child = 0; child < node_width; ++child) {
            const Link link = links.children[child];
            if (link != no_child)
                boxes[child] = is_leaf(link) ? tree.boxes[index_of(link)] : tree.states[link].box;
            if (!is_leaf(link)) growth.add(tree.states[link].growth);
        }
        NodeBounds& fresh = tree.bounds[node];
        Box whole;
        int children = 0;
        for (int child = 0; child < node_width; ++child) {
            const Link link = links.children[child];
            fresh.set(child, boxes[child]);
            whole.grow(boxes[child]);
            children += boxes[child].is_empty() ? 0 : 1;
            if (link == no_child || !is_leaf(link)) continue;
            if (boxes[child].is_empty()) {
                unlink(node, child);
            } else {
                ++growth.leaves;
                if (follows_insertion) tree.homes[index_of(link)] = node;
            }
        }
        // Leaves that travel together may go far. One that is alone says nothing about that.
        const float limit = LivingTree::most_growth(growth.leaves) * state.first_area;
        if (!follows_insertion && limit > 0 && (half_area(whole) > limit || (children == 1 && node != 0)))
            whole = send_strays_away(node, limit, fresh);

        state.box = whole;
        if (state.first_area == 0) state.first_area = half_area(whole);
        const float own = state.first_area > 0 ? max(half_area(whole) / state.first_area - 1, 0) : 0;
        growth.add({0, growth.leaves, growth.leaves * own});
        state.growth = growth;
        if (node != 0) return;
        tree.report->growth = growth.mean();
        tree.report->bounds = whole;
    }

private:
    TETRAY_HD Box send_strays_away(std::uint32_t node, float limit, NodeBounds& fresh) const {
        const Box before = tree.states[node].box;
        for (int child = 0; child < node_width; ++child) {
            const Link link = tree.links[node].children[child];
            if (link == no_child || !is_leaf(link) || half_area(joined(before, fresh.get(child))) <= limit)
                continue;
            unlink(node, child);
            fresh.set(child, {});
            tree.add_stray(index_of(link));
        }
        return fresh.whole();
    }

    TETRAY_HD void unlink(std::uint32_t node, int child) const {
        tree.homes[index_of(tree.links[node].children[child])] = no_node;
        tree.links[node].children[child] = no_child;
        fetch_add(&tree.report->departures, 1);
    }
};

/// One item for each node of a level of the tree as it was built.
struct RefitNodes {
    RefitNode refit;
    std::uint32_t first, count;

    TETRAY_HD void operator()(std::size_t item) const {
        constexpr std::size_t lead = 4;
        if (item + lead < count) {
            for (const Link link : refit.tree.links[first + item + lead].children) {
                if (link == no_child || !is_leaf(link)) continue;
                prefetch(&refit.tree.boxes[index_of(link)].lower.x);
                prefetch(&refit.tree.boxes[index_of(link)].upper.z);
            }
        }
        refit(first + static_cast<std::uint32_t>(item));
    }
};

/// The ways up from each chosen leaf's home, or without `homes` from each chosen node.
struct Climbs {
    Selection chosen;
    const std::uint32_t* homes = nullptr;
    std::uint32_t least_node = 0;  ///< They end before any lower one.

    TETRAY_HD std::uint32_t start(std::size_t i) const {
        return homes != nullptr ? homes[chosen[i]] : chosen[i];
    }
    TETRAY_HD bool reach(std::uint32_t node) const { return node != no_node && node >= least_node; }
};

/// One item for each climb: each node learns how many will arrive at it.
struct AnnounceClimbs {
    NodeState* states;
    Climbs climbs;

    TETRAY_HD void operator()(std::size_t item) const {
        for (std::uint32_t node = climbs.start(item);
             climbs.reach(node) && fetch_add(&states[node].waiting, 1) == 0;)
            node = states[node].parent;
    }
};

/// Then the last to arrive at a node refits it, and climbs on (Karras, "Maximizing Parallelism in the
/// Construction of BVHs, Octrees, and k-d Trees", 2012).
struct ClimbAndRefit {
    RefitNode refit;
    Climbs climbs;

    TETRAY_HD void operator()(std::size_t item) const {
        NodeState* states = refit.tree.states;
        for (std::uint32_t node = climbs.start(item);
             climbs.reach(node) && count_down(&states[node].waiting);) {
            refit(node);
            node = states[node].parent;
        }
    }
};

/// One item for each stray. It sinks along the children that it enlarges least, into a free place or a new
/// node that it shares with a leaf. Its entry in the list then names that node, where the next refit starts.
struct InsertStrays {
    LivingTree tree;
    std::uint32_t first_new_node;

    TETRAY_HD void operator()(std::size_t item) const {
        const std::uint32_t leaf = tree.strays[item];
        std::uint32_t node = 0, spare = no_node;
        for (int depth = 1; depth < max_tree_depth;) {
            const auto [child, link] = best_child(node, leaf);
            Link* place = &tree.links[node].children[child];
            if (!is_leaf(link)) {
                node = link;
                ++depth;
            } else if (link == no_child) {
                if (replace(place, link, leaf_flag | leaf)) return void(tree.strays[item] = node);
            } else {
                if (spare == no_node) spare = fetch_add(&tree.report->node_count, 1);
                if (spare >= tree.capacity) return;
                make_pair(spare, node, link, leaf);
                if (replace(place, link, spare)) return void(tree.strays[item] = spare);
                make_pair(spare, 0, no_child, no_child);  // If it is never used, it must hold nothing.
            }
        }
        raise_to(&tree.report->node_count, tree.capacity + 1);
    }

private:
    struct Choice {
        int child;
        Link link;
    };

    TETRAY_HD Choice best_child(std::uint32_t node, std::uint32_t leaf) const {
        const Box own = tree.boxes[leaf];
        Choice best{0, no_child};
        float least = infinity;
        for (int child = 0; child < node_width; ++child) {
            const Link link = load_published(&tree.links[node].children[child]);
            if (link == no_child) return {child, link};
            const bool is_old_node = link < first_new_node;
            const Box box = is_old_node
                                ? tree.bounds[node].get(child)
                                : tree.boxes[is_leaf(link) ? index_of(link) : tree.states[link].pivot];
            // Going deeper costs more there. Chance spreads strays that all stand in one place.
            const float onward = is_old_node ? half_area(own) - 0.99F * half_area(box) : 0;
            const float cost =
                half_area(joined(box, own)) + onward +
                0.01F * half_area(own) * to_unit_interval(hash(leaf, node * node_width + child));
            if (cost < least) best = {child, link};
            least = min(least, cost);
        }
        return best;
    }

    TETRAY_HD void make_pair(std::uint32_t node, std::uint32_t parent, Link host, std::uint32_t leaf) const {
        for (Link& link : tree.links[node].children) link = no_child;
        tree.links[node].children[0] = host;
        tree.links[node].children[1] = leaf_flag | leaf;
        tree.states[node] = {.parent = parent, .pivot = index_of(host)};
    }
};

}  // namespace tetray
