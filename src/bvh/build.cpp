// The second step of a build: the binary tree becomes the wide tree of least total area, by the dynamic
// programme of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs" (2017).
#include "bvh/build.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "bvh/binary_tree.h"

namespace tetray {
namespace {

struct Places {
    std::uint32_t node, leaf, primitive;
};

/// The binary nodes that become one wide node's children.
struct Children {
    std::array<std::uint32_t, node_width> nodes;
    int count = 0, inner_count = 0;
    std::uint32_t primitive_count = 0;
    Places places{};  ///< Where the first of each kind goes in the wide tree.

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

/// Inner nodes come first.
template <class Choose>
Children children_of(const BinaryTree& tree, std::uint32_t node, const Choose& choose) {
    Children children;
    tree.nodes[node].count != 0 ? children.add(node) : choose(node, children);
    const auto leaves =
        std::ranges::partition(Span(children.nodes).first(children.count),
                               [&](std::uint32_t child) { return tree.nodes[child].count == 0; });
    children.inner_count = children.count - static_cast<int>(leaves.size());
    for (const std::uint32_t leaf : leaves) children.primitive_count += tree.nodes[leaf].count;
    return children;
}

template <class Function>
void for_each_node(std::size_t count, const Function& function) {
    constexpr std::size_t nodes_per_task = 512;
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) function(i);
    };
    const tbb::blocked_range<std::size_t> all(0, count, nodes_per_task);
    all.is_divisible() ? tbb::parallel_for(all, run) : run(all);
}

template <class Choose>
ClusteredTopology widen(const BinaryTree& tree, const Choose& choose) {
    ClusteredTopology result{{{}, {0}}, std::vector<std::uint32_t>(tree.primitives.size()), {0}};
    std::vector<std::uint32_t> sources{0};  // The binary node that each wide one comes from.
    std::vector<Children> level;
    for (std::uint32_t first = 0; first < sources.size(); first = result.topology.level_starts.back()) {
        result.topology.level_starts.push_back(sources.size());
        level.resize(sources.size() - first);
        for_each_node(level.size(),
                      [&](std::size_t i) { level[i] = children_of(tree, sources[first + i], choose); });

        Places next{static_cast<std::uint32_t>(sources.size()),
                    static_cast<std::uint32_t>(result.leaf_count()), result.leaf_starts.back()};
        for (Children& children : level) {
            children.places = next;
            next = {next.node + children.inner_count, next.leaf + children.count - children.inner_count,
                    next.primitive + children.primitive_count};
        }
        result.topology.nodes.resize(sources.size());
        sources.resize(next.node);
        result.leaf_starts.resize(next.leaf + 1);
        for_each_node(level.size(), [&](std::size_t i) {
            auto [node, leaf, primitive] = level[i].places;
            std::array<Link, node_width>& links = result.topology.nodes[first + i].children;
            links.fill(no_child);
            for (int slot = 0; slot < level[i].inner_count; ++slot)
                sources[links[slot] = node++] = level[i].nodes[slot];
            for (int slot = level[i].inner_count; slot < level[i].count; ++slot) {
                const BinaryNode& child = tree.nodes[level[i].nodes[slot]];
                std::copy_n(&tree.primitives[child.first], child.count, &result.primitives[primitive]);
                links[slot] = leaf_flag | leaf;
                result.leaf_starts[++leaf] = primitive += child.count;
            }
        });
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

Topology build_tree(Span<const Box> boxes, Span<const std::uint32_t> leaves) {
    ClusteredTopology clustered = build_tree(boxes, LeafRule{});
    for_each_node(clustered.topology.nodes.size(), [&](std::size_t node) {
        for (Link& link : clustered.topology.nodes[node].children) {
            if (link == no_child || !is_leaf(link)) continue;
            const std::uint32_t box = clustered.primitives[index_of(link)];
            link = leaf_flag | (leaves.empty() ? box : leaves[box]);
        }
    });
    return std::move(clustered.topology);
}

}  // namespace tetray
