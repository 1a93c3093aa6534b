#include "bvh/binary_tree.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

#include <bit>

#include "core/packed.h"

namespace tetray {
namespace {

constexpr std::uint32_t max_bins = 32;

/// From this many primitives on, the two sides of a split are built in parallel.
constexpr std::uint32_t least_parallel_boxes = 512;
/// A large split is itself found and made in parallel, by chunks of this many.
constexpr std::uint32_t boxes_per_chunk = 4096;

using Bounds = PackedBox;
constexpr Bounds empty_bounds = PackedBox::empty();

Packed doubled_center(const Bounds& box) {
    return box.lower + box.upper;
}

/// A primitive's index rides in its box's spare lane, with a bit that makes it an ordinary float.
constexpr std::uint32_t index_disguise = 0x40000000;

Bounds to_primitive(const Box& box, std::uint32_t index) {
    return {Packed{box.lower.x, box.lower.y, box.lower.z, std::bit_cast<float>(index | index_disguise)},
            Packed{box.upper.x, box.upper.y, box.upper.z, 0}};
}

std::uint32_t index_in(const Bounds& primitive) {
    return std::bit_cast<std::uint32_t>(primitive.lower[3]) ^ index_disguise;
}

/// A run of primitives. Each split copies a run to the other of two arrays, which needs no branch.
struct Range {
    std::uint32_t begin = 0, end = 0;
    int depth = 0;
    Bounds bounds{};

    std::uint32_t size() const { return end - begin; }
};

/// The box around `of(primitive)` for each.
template <class Of>
Bounds bounds_of(Span<const Bounds> primitives, const Of& of) {
    const auto grow = [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) bounds.grow(of(primitives[i]));
        return bounds;
    };
    const tbb::blocked_range<std::size_t> all(0, primitives.size(), 4 * boxes_per_chunk);
    if (!all.is_divisible()) return grow(all, empty_bounds);
    return tbb::parallel_reduce(all, empty_bounds, grow, [](Bounds a, const Bounds& b) {
        a.grow(b);
        return a;
    });
}

Bounds bounds_of(Span<const Bounds> primitives) {
    return bounds_of(primitives, std::identity());
}

/// Sorts centres into bins along all three axes at once.
struct Binning {
    std::uint32_t count;
    Packed origin, scale;

    explicit Binning(Span<const Bounds> primitives)
        : count(std::min<std::uint32_t>(max_bins, 4 + primitives.size() / 12)) {
        const Bounds centers = bounds_of(primitives, [](const Bounds& primitive) {
            return Bounds{doubled_center(primitive), doubled_center(primitive)};
        });
        const Packed extent = centers.upper - centers.lower;
        // Just under `count`, so that the last centre falls in the last bin.
        const float bins = 0.999F * static_cast<float>(count);
        constexpr float least_extent = 1e-30F;  // Dividing by it stays finite.
        origin = centers.lower;
        scale = extent > least_extent ? bins / extent : Packed{};
    }

    PackedIntegers of(const Bounds& primitive) const {
        return __builtin_convertvector((doubled_center(primitive) - origin) * scale, PackedIntegers);
    }
};

struct Split {
    int axis = -1;
    std::int32_t last_left_bin = 0;
    std::uint32_t left_size = 0;
    Bounds left{}, right{};
};

/// What lies in a bin, or a run of bins, of each axis.
struct Bin {
    std::array<Bounds, 3> bounds;
    PackedIntegers sizes;

    static Bin empty() { return {{empty_bounds, empty_bounds, empty_bounds}, PackedIntegers{}}; }

    void grow(const Bin& other) {
        for (int axis = 0; axis < 3; ++axis) bounds[axis].grow(other.bounds[axis]);
        sizes += other.sizes;
    }

    /// Area times size, in a lane for each axis. An empty bin costs infinity times zero, and NaN is never the
    /// best.
    Packed costs() const {
        const auto extent = [&](int axis) { return bounds[axis].upper - bounds[axis].lower; };
        const Packed low = __builtin_shufflevector(extent(0), extent(1), 0, 4, 1, 5);
        const Packed high = __builtin_shufflevector(extent(0), extent(1), 2, 6, 3, 7);
        const Packed x = __builtin_shufflevector(low, extent(2), 0, 1, 4, 4);
        const Packed y = __builtin_shufflevector(low, extent(2), 2, 3, 5, 5);
        const Packed z = __builtin_shufflevector(high, extent(2), 0, 1, 6, 6);
        return (x * (y + z) + y * z) * __builtin_convertvector(sizes, Packed);
    }
};

/// Tries each plane between bins, on all three axes at once.
Split sweep(Span<const Bin> bins) {
    Packed right_costs[max_bins];
    Bin right = Bin::empty();
    for (std::size_t i = bins.size(); i-- > 1;) {
        right.grow(bins[i]);
        right_costs[i] = right.costs();
    }
    Bin left = Bin::empty();
    Packed least = Packed{} + infinity;
    PackedIntegers last_left_bins{};
    for (std::int32_t i = 0; i + 1 < std::ssize(bins); ++i) {
        left.grow(bins[i]);
        const Packed costs = left.costs() + right_costs[i + 1];
        last_left_bins = costs < least ? PackedIntegers{} + i : last_left_bins;
        least = min(costs, least);
    }
    const std::array costs{least[0], least[1], least[2]};
    const auto axis = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
    if (costs[axis] == infinity) return {};

    Split split{axis, last_left_bins[axis], 0, empty_bounds, empty_bounds};
    for (const Bin& bin : bins.first(split.last_left_bin + 1)) {
        split.left.grow(bin.bounds[axis]);
        split.left_size += bin.sizes[axis];
    }
    for (const Bin& bin : bins.subspan(split.last_left_bin + 1)) split.right.grow(bin.bounds[axis]);
    return split;
}

using Bins = std::array<Bin, max_bins>;

void fill_bins(Span<const Bounds> primitives, const Binning& binning, Bins& bins) {
    std::fill_n(bins.begin(), binning.count, Bin::empty());
    for (const Bounds& primitive : primitives) {
        const auto where = binning.of(primitive);
        for (int axis = 0; axis < 3; ++axis) {
            bins[where[axis]].bounds[axis].grow(primitive);
            ++bins[where[axis]].sizes[axis];
        }
    }
}

/// Copies each primitive to the next place on its side.
void distribute(Span<const Bounds> primitives, const Binning binning, const Split& split, Span<Bounds> to,
                std::uint32_t left, std::uint32_t right) {
    const int axis = split.axis, last_left_bin = split.last_left_bin;
    for (const Bounds& primitive : primitives) {
        const bool goes_left = binning.of(primitive)[axis] <= last_left_bin;
        to[goes_left ? left : right] = primitive;
        left += goes_left ? 1 : 0;
        right += goes_left ? 0 : 1;
    }
}

/// Writes nothing if no plane divides the primitives.
Split split_by_area(Span<const Bounds> from, Span<Bounds> to) {
    const Binning binning(from);
    Bins bins;
    if (from.size() < 2 * boxes_per_chunk) {
        fill_bins(from, binning, bins);
        const Split split = sweep(Span(bins).first(binning.count));
        if (split.axis >= 0) distribute(from, binning, split, to, 0, split.left_size);
        return split;
    }
    std::vector<Bins> chunk_bins((from.size() + boxes_per_chunk - 1) / boxes_per_chunk);
    const auto for_each_chunk = [&](const auto& visit) {
        tbb::parallel_for(std::size_t{0}, chunk_bins.size(), [&](std::size_t i) {
            visit(i, from.subspan(i * boxes_per_chunk,
                                  std::min<std::size_t>(boxes_per_chunk, from.size() - i * boxes_per_chunk)));
        });
    };
    for_each_chunk(
        [&](std::size_t i, Span<const Bounds> chunk) { fill_bins(chunk, binning, chunk_bins[i]); });
    // Each chunk's bins become those of all chunks before it.
    bins.fill(Bin::empty());
    for (Bins& own : chunk_bins) {
        std::swap(bins, own);
        for (std::uint32_t i = 0; i < binning.count; ++i) bins[i].grow(own[i]);
    }
    const Split split = sweep(Span(bins).first(binning.count));
    if (split.axis < 0) return split;
    for_each_chunk([&](std::size_t i, Span<const Bounds> chunk) {
        std::uint32_t left = 0;
        for (const Bin& bin : Span(chunk_bins[i]).first(split.last_left_bin + 1))
            left += bin.sizes[split.axis];
        distribute(chunk, binning, split, to, left, split.left_size + i * boxes_per_chunk - left);
    });
    return split;
}

class Builder {
public:
    Builder(Span<const Box> boxes, const LeafRule& rule)
        : rule_(rule), size_(boxes.size()), primitives_(std::make_unique_for_overwrite<Bounds[]>(2 * size_)) {
        tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, size_, boxes_per_chunk),
                          [&](const auto& range) {
                              for (std::uint32_t i = range.begin(); i != range.end(); ++i)
                                  primitives_[i] = to_primitive(boxes[i], i);
                          });
        tree_.nodes = std::make_unique_for_overwrite<BinaryNode[]>(2 * size_);
        tree_.primitives.resize(size_);
    }

    BinaryTree build() && {
        Range all{0, static_cast<std::uint32_t>(size_)};
        all.bounds = bounds_of(primitives_in(all, 0));
        build_node(0, all, 1);
        return std::move(tree_);
    }

private:
    Span<Bounds> primitives_in(const Range& range, int depth) const {
        return {&primitives_[depth % 2 * size_ + range.begin], range.size()};
    }

    bool try_leaf(const Range& range) {
        if (range.size() > rule_.max_size) return false;
        const Span<std::uint32_t> indices(&tree_.primitives[range.begin], range.size());
        std::ranges::transform(primitives_in(range, range.depth), indices.begin(), index_in);
        return range.size() == 1 || rule_.fits(indices);
    }

    std::array<Range, 2> divide(const Range& range) const {
        const Span<const Bounds> from = primitives_in(range, range.depth);
        const Span<Bounds> to = primitives_in(range, range.depth + 1);
        const bool must_halve = range.depth + std::bit_width(range.size()) >= max_binary_depth;
        Split split = must_halve ? Split{} : split_by_area(from, to);
        if (split.axis < 0) {
            std::ranges::copy(from, to.begin());
            split.left_size = range.size() / 2;
            split.left = bounds_of(to.first(split.left_size));
            split.right = bounds_of(to.subspan(split.left_size));
        }
        const std::uint32_t middle = range.begin + split.left_size;
        return {{{range.begin, middle, range.depth + 1, split.left},
                 {middle, range.end, range.depth + 1, split.right}}};
    }

    /// The nodes below go to the places from `first_free` on. Returns the first place that is still free.
    std::uint32_t build_node(std::uint32_t node, const Range& range, std::uint32_t first_free) {
        if (try_leaf(range)) {
            tree_.nodes[node] = {half_area(range.bounds.unpacked()), range.begin, range.size()};
            return first_free;
        }
        const std::array<Range, 2> halves = divide(range);
        tree_.nodes[node] = {half_area(range.bounds.unpacked()), first_free, 0};
        const auto build_left = [&] { return build_node(first_free, halves[0], first_free + 2); };
        if (range.size() < least_parallel_boxes) return build_node(first_free + 1, halves[1], build_left());
        // Fewer than two nodes for each primitive lie on the left.
        std::uint32_t end = first_free + 2 * halves[0].size();
        tbb::parallel_invoke(build_left, [&] { end = build_node(first_free + 1, halves[1], end); });
        return end;
    }

    const LeafRule& rule_;
    std::size_t size_;
    std::unique_ptr<Bounds[]> primitives_;
    BinaryTree tree_;
};

}  // namespace

BinaryTree build_binary_tree(Span<const Box> boxes, const LeafRule& rule) {
    return Builder(boxes, rule).build();
}

}  // namespace tetray
