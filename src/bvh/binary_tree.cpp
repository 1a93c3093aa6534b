#include "bvh/binary_tree.h"

#include <hwy/highway.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

#include <bit>

namespace tetray {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Point = hn::Vec128<float>;
constexpr hn::Full128<float> tag;
constexpr hn::Full128<std::int32_t> integer_tag;

constexpr std::uint32_t max_bins = 32;
constexpr std::uint32_t max_leaf_size = 16;
/// From this many primitives the two sides of a split are tasks, and from two chunks the split itself is.
constexpr std::uint32_t least_parallel_size = 512;
constexpr std::uint32_t chunk_size = 4096;

/// A box in two vectors, whose fourth lanes mean nothing.
struct Bounds {
    Point lower, upper;

    static Bounds empty() { return {hn::Set(tag, infinity), hn::Set(tag, -infinity)}; }
    void grow(const Bounds& other) {
        lower = hn::Min(lower, other.lower);
        upper = hn::Max(upper, other.upper);
    }
    Point doubled_center() const { return hn::Add(lower, upper); }
    float half_area() const {
        alignas(16) float extent[4];
        hn::Store(hn::Sub(upper, lower), tag, extent);
        return extent[0] * (extent[1] + extent[2]) + extent[1] * extent[2];
    }
};

/// A primitive's index rides in its box's spare lane, with a bit that makes it an ordinary float.
constexpr std::uint32_t index_disguise = 0x40000000;

Bounds to_primitive(const Box& box, std::uint32_t index) {
    return {hn::Dup128VecFromValues(tag, box.lower.x, box.lower.y, box.lower.z,
                                    std::bit_cast<float>(index | index_disguise)),
            hn::Dup128VecFromValues(tag, box.upper.x, box.upper.y, box.upper.z, 0)};
}

std::uint32_t index_in(const Bounds& primitive) {
    return std::bit_cast<std::uint32_t>(hn::ExtractLane(primitive.lower, 3)) ^ index_disguise;
}

/// A run of primitives. Each split copies a run to the other of two arrays, which needs no branch.
struct Range {
    std::uint32_t begin = 0, end = 0;
    int depth = 0;
    Bounds bounds = Bounds::empty();

    std::uint32_t size() const { return end - begin; }
};

/// The box around `of(primitive)` for each.
template <class Of>
Bounds bounds_of(Span<const Bounds> primitives, const Of& of) {
    const auto grow = [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) bounds.grow(of(primitives[i]));
        return bounds;
    };
    const tbb::blocked_range<std::size_t> all(0, primitives.size(), 4 * chunk_size);
    if (!all.is_divisible()) return grow(all, Bounds::empty());
    return tbb::parallel_reduce(all, Bounds::empty(), grow, [](Bounds a, const Bounds& b) {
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
    Point origin, scale;

    explicit Binning(Span<const Bounds> primitives)
        : count(std::min<std::uint32_t>(max_bins, 4 + primitives.size() / 12)) {
        const Bounds centers = bounds_of(primitives, [](const Bounds& primitive) {
            return Bounds{primitive.doubled_center(), primitive.doubled_center()};
        });
        const Point extent = hn::Sub(centers.upper, centers.lower);
        // Just under `count`, so that the last centre falls in the last bin.
        const Point bins = hn::Set(tag, 0.999F * static_cast<float>(count));
        origin = centers.lower;
        scale = hn::IfThenElseZero(hn::Gt(extent, hn::Set(tag, 1e-30F)), hn::Div(bins, extent));
    }

    std::array<std::int32_t, 4> of(const Bounds& primitive) const {
        std::array<std::int32_t, 4> bins;
        const Point position = hn::Mul(hn::Sub(primitive.doubled_center(), origin), scale);
        hn::StoreU(hn::ConvertInRangeTo(integer_tag, position), integer_tag, bins.data());
        return bins;
    }
};

struct Split {
    int axis = -1;
    std::int32_t last_left_bin = 0;
    std::uint32_t left_size = 0;
    Bounds left = Bounds::empty(), right = Bounds::empty();
};

/// What lies in a bin, or a run of bins, of each axis.
struct Bin {
    std::array<Bounds, 3> bounds;
    std::array<std::int32_t, 4> sizes;

    static Bin empty() { return {{Bounds::empty(), Bounds::empty(), Bounds::empty()}, {}}; }

    void grow(const Bin& other) {
        for (int axis = 0; axis < 3; ++axis) bounds[axis].grow(other.bounds[axis]);
        hn::StoreU(hn::Add(hn::LoadU(integer_tag, sizes.data()), hn::LoadU(integer_tag, other.sizes.data())),
                   integer_tag, sizes.data());
    }

    /// Area times size, in a lane for each axis. An empty bin costs infinity times zero, and NaN is never the
    /// best.
    Point costs() const {
        const auto extent = [&](int axis) { return hn::Sub(bounds[axis].upper, bounds[axis].lower); };
        const Point low = hn::InterleaveLower(tag, extent(0), extent(1));
        const Point high = hn::InterleaveUpper(tag, extent(0), extent(1));
        const Point x = hn::ConcatLowerLower(tag, extent(2), low);
        const Point y = hn::ConcatUpperUpper(tag, hn::Broadcast<1>(extent(2)), low);
        const Point z = hn::ConcatUpperLower(tag, extent(2), high);
        const Point areas = hn::Add(hn::Mul(x, hn::Add(y, z)), hn::Mul(y, z));
        return hn::Mul(areas, hn::ConvertTo(tag, hn::LoadU(integer_tag, sizes.data())));
    }
};

/// Tries each plane between bins, on all three axes at once.
Split sweep(Span<const Bin> bins) {
    std::array<std::array<float, 4>, max_bins> right_costs;
    Bin right = Bin::empty();
    for (std::size_t i = bins.size(); i-- > 1;) {
        right.grow(bins[i]);
        hn::StoreU(right.costs(), tag, right_costs[i].data());
    }
    Bin left = Bin::empty();
    Point least = hn::Set(tag, infinity), best_bins = hn::Zero(tag);
    for (std::size_t i = 0; i + 1 < bins.size(); ++i) {
        left.grow(bins[i]);
        const Point costs = hn::Add(left.costs(), hn::LoadU(tag, right_costs[i + 1].data()));
        best_bins = hn::IfThenElse(hn::Lt(costs, least),
                                   hn::Set(tag, static_cast<float>(static_cast<int>(i))), best_bins);
        least = hn::IfThenElse(hn::Lt(costs, least), costs, least);
    }
    std::array<float, 4> costs, last_left_bins;
    hn::StoreU(least, tag, costs.data());
    hn::StoreU(best_bins, tag, last_left_bins.data());
    const int axis = static_cast<int>(std::min_element(costs.begin(), costs.begin() + 3) - costs.begin());
    if (costs[axis] == infinity) return {};

    Split split{axis, static_cast<std::int32_t>(last_left_bins[axis])};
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
    if (from.size() < 2 * chunk_size) {
        fill_bins(from, binning, bins);
        const Split split = sweep(Span(bins).first(binning.count));
        if (split.axis >= 0) distribute(from, binning, split, to, 0, split.left_size);
        return split;
    }
    std::vector<Bins> chunk_bins((from.size() + chunk_size - 1) / chunk_size);
    const auto for_each_chunk = [&](const auto& visit) {
        tbb::parallel_for(std::size_t{0}, chunk_bins.size(), [&](std::size_t i) {
            visit(i, from.subspan(i * chunk_size,
                                  std::min<std::size_t>(chunk_size, from.size() - i * chunk_size)));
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
        distribute(chunk, binning, split, to, left, split.left_size + i * chunk_size - left);
    });
    return split;
}

class Builder {
public:
    Builder(Span<const Box> boxes, const LeafRule& rule)
        : rule_(rule), size_(boxes.size()), primitives_(std::make_unique_for_overwrite<Bounds[]>(2 * size_)) {
        tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, size_, chunk_size), [&](const auto& range) {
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
        if (range.size() > std::min(rule_.max_size, max_leaf_size)) return false;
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
            tree_.nodes[node] = {range.bounds.half_area(), range.begin, range.size()};
            return first_free;
        }
        const std::array<Range, 2> halves = divide(range);
        tree_.nodes[node] = {range.bounds.half_area(), first_free, 0};
        const auto build_left = [&] { return build_node(first_free, halves[0], first_free + 2); };
        if (range.size() < least_parallel_size) return build_node(first_free + 1, halves[1], build_left());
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
