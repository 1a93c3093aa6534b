// The second step of a build: the binary tree becomes the wide tree of least total area, by the dynamic
// programme of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs" (2017).
#include "bvh/build.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "bvh/binary_tree.h"

namespace tetray {
namespace {

/// The binary nodes that become one wide node's children.
struct Children {
    std::array<std::uint32_t, node_width> nodes;
    int count = 0;

    void add(std::uint32_t node) { nodes[count++] = node; }
};

class OptimalChoice {
public:
    explicit OptimalChoice(const BinaryTree& tree)
        : tree_(tree), costs_(std::make_unique_for_overwrite<Costs[]>(2 * tree.primitives.size())) {
        find_costs(0, tree.primitives.size());
    }

    void operator()(std::uint32_t node, Children& children) const { open(node, node_width, children); }

private:
    using Costs = std::array<float, node_width>;

    /// `size` guesses how many primitives lie below.
    void find_costs(std::uint32_t node, std::size_t size) {
        if (tree_.nodes[node].count != 0) return costs_[node].fill(0);
        const auto left = [&] { find_costs(tree_.nodes[node].first, size / 2); };
        const auto right = [&] { find_costs(tree_.nodes[node].first + 1, size / 2); };
        constexpr std::size_t least_parallel_size = 4096;
        if (size >= least_parallel_size) {
            tbb::parallel_invoke(left, right);
        } else {
            left();
            right();
        }
        const float as_node = costs_[node][1] = tree_.nodes[node].area + share(node, node_width).cost;
        for (int slots = 2; slots < node_width; ++slots)
            costs_[node][slots] = std::min(as_node, share(node, slots).cost);
    }

    struct Share {
        float cost;
        int left_slots;
    };

    /// The best way to divide `slots` between a node's two children.
    Share share(std::uint32_t node, int slots) const {
        const auto& left = costs_[tree_.nodes[node].first];
        const auto& right = costs_[tree_.nodes[node].first + 1];
        Share best{left[1] + right[slots - 1], 1};
        for (int taken = 2; taken < slots; ++taken) {
            const float cost = left[taken] + right[slots - taken];
            if (cost < best.cost) best = {cost, taken};
        }
        return best;
    }

    void open(std::uint32_t node, int slots, Children& children) const {
        const int left_slots = share(node, slots).left_slots;
        place(tree_.nodes[node].first, left_slots, children);
        place(tree_.nodes[node].first + 1, slots - left_slots, children);
    }

    void place(std::uint32_t node, int slots, Children& children) const {
        if (slots == 1 || tree_.nodes[node].count != 0 || share(node, slots).cost > costs_[node][1]) {
            children.add(node);
        } else {
            open(node, slots, children);
        }
    }

    const BinaryTree& tree_;
    /// By node and number of slots: the least area of wide nodes below it.
    std::unique_ptr<Costs[]> costs_;
};

void take_levels(const BinaryTree& tree, std::uint32_t node, int levels, Children& children) {
    if (levels == 0 || tree.nodes[node].count != 0) return children.add(node);
    take_levels(tree, tree.nodes[node].first, levels - 1, children);
    take_levels(tree, tree.nodes[node].first + 1, levels - 1, children);
}

template <class Choose>
ClusteredTopology widen(const BinaryTree& tree, const Choose& choose) {
    ClusteredTopology result{{{}, {0}}, {}, {0}};
    result.primitives.reserve(tree.primitives.size());
    std::vector<std::uint32_t> queue{0};
    for (std::uint32_t next = 0; next < queue.size(); ++next) {
        if (next == result.topology.level_starts.back()) result.topology.level_starts.push_back(queue.size());
        Children children;
        if (tree.nodes[queue[next]].count != 0) {
            children.add(queue[next]);
        } else {
            choose(queue[next], children);
        }
        std::partition(children.nodes.begin(), children.nodes.begin() + children.count,
                       [&](std::uint32_t node) { return tree.nodes[node].count == 0; });
        NodeLinks& links = result.topology.nodes.emplace_back();
        links.children.fill(no_child);
        for (int slot = 0; slot < children.count; ++slot) {
            const BinaryNode& child = tree.nodes[children.nodes[slot]];
            if (child.count == 0) {
                links.children[slot] = queue.size();
                queue.push_back(children.nodes[slot]);
                continue;
            }
            links.children[slot] = leaf_flag | result.leaf_count();
            const auto first = tree.primitives.begin() + child.first;
            result.primitives.insert(result.primitives.end(), first, first + child.count);
            result.leaf_starts.push_back(result.primitives.size());
        }
    }
    return result;
}

}  // namespace

ClusteredTopology build_tree(Span<const Box> boxes, const LeafRule& rule) {
    if (boxes.empty()) {
        NodeLinks root;
        root.children.fill(no_child);
        return {{{root}, {0, 1}}, {}, {0}};
    }
    const BinaryTree tree = build_binary_tree(boxes, rule);
    ClusteredTopology result = widen(tree, OptimalChoice(tree));
    if (result.topology.level_starts.size() <= max_tree_depth + 1) return result;
    return widen(tree, [&](std::uint32_t node, Children& children) {
        take_levels(tree, node, binary_levels_per_node, children);
    });
}

Topology build_tree(Span<const Box> boxes) {
    ClusteredTopology clustered = build_tree(boxes, LeafRule{});
    for (NodeLinks& node : clustered.topology.nodes) {
        for (Link& link : node.children) {
            if (link != no_child && is_leaf(link)) link = leaf_flag | clustered.primitives[index_of(link)];
        }
    }
    return std::move(clustered.topology);
}

}  // namespace tetray
