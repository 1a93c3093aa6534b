#include "bvh/regroup.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

namespace tetray {
namespace {

struct Leaf {
    Box box;
    Link link;
};

/// Divides leaves among children in halves, each half getting as many as it has room for.
class Dealer {
public:
    explicit Dealer(Span<NodeLinks> links) : links_(links), sizes_(links.size()) {
        for (std::size_t node = links.size(); node-- > 0;) sizes_[node] = room_in(links[node].children);
    }

    void deal(Span<Link> children, Span<Leaf> leaves) const {
        if (leaves.empty()) return;
        if (children.size() == 1) {
            if (!is_leaf(children[0])) return deal(links_[children[0]].children, leaves);
            children[0] = leaves[0].link;
            return;
        }
        std::size_t half = 1;
        while (half + 1 < children.size() && 2 * room_in(children.first(half + 1)) <= leaves.size() &&
               children[half] != no_child)
            ++half;
        const std::size_t count = room_in(children.first(half));
        divide(leaves, count);
        const auto left = [&] { deal(children.first(half), leaves.first(count)); };
        const auto right = [&] { deal(children.subspan(half), leaves.subspan(count)); };
        constexpr std::size_t least_parallel_size = 4096;
        if (leaves.size() >= least_parallel_size) return tbb::parallel_invoke(left, right);
        left();
        right();
    }

private:
    std::size_t room_in(Span<const Link> children) const {
        std::size_t room = 0;
        for (const Link link : children) room += link == no_child ? 0 : is_leaf(link) ? 1 : sizes_[link];
        return room;
    }

    /// Brings to the front the `count` leaves that come first on the longest axis.
    static void divide(Span<Leaf> leaves, std::size_t count) {
        Box centers;
        for (const Leaf& leaf : leaves) centers.grow(leaf.box.center());
        const Vec3 extent = centers.extent();
        const int axis = extent.x == max_abs(extent) ? 0 : extent.y == max_abs(extent) ? 1 : 2;
        std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(count), {},
                                 [axis](const Leaf& leaf) { return leaf.box.center()[axis]; });
    }

    Span<NodeLinks> links_;
    std::vector<std::size_t> sizes_;
};

double area_of(Span<const NodeBounds> nodes) {
    double sum = 0;
    for (const NodeBounds& node : nodes) sum += half_area(node.whole());
    return sum;
}

}  // namespace

bool regroup(Span<NodeLinks> links, Span<const std::uint32_t> level_starts, Span<const NodeBounds> bounds) {
    std::vector<Leaf> leaves;
    for (std::size_t node = 0; node < links.size(); ++node) {
        for (int child = 0; child < node_width; ++child) {
            const Link link = links[node].children[child];
            if (link != no_child && is_leaf(link)) leaves.push_back({bounds[node].get(child), link});
        }
    }
    std::vector<Box> boxes(leaves.size());
    for (const Leaf& leaf : leaves) boxes[index_of(leaf.link)] = leaf.box;

    std::vector<NodeLinks> dealt(links.begin(), links.end());
    Dealer(dealt).deal(dealt.front().children, leaves);
    std::vector<NodeBounds> new_bounds(links.size());
    refit(dealt, level_starts, new_bounds, boxes);
    if (!(area_of(new_bounds) < area_of(bounds))) return false;
    std::ranges::copy(dealt, links.begin());
    return true;
}

}  // namespace tetray
