#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

#include "bvh/build.h"
#include "geometry/cluster.h"

namespace tetray {

/// Collects the distinct vertices of one leaf. They are looked up in a sparse table, so that the only branch
/// is the one for a rare collision.
template <class Key>
class LeafVertices {
public:
    LeafVertices() { places_.fill(vacant); }

    /// Adds an element and returns its corners. They mean nothing once the leaf has overflowed, and then no
    /// more may be added.
    template <std::size_t Count>
    Corners add(const std::array<Key, Count>& element) {
        static_assert(Count <= most_corners);
        assert(!has_overflowed());
        unsigned corners = 0;
        for (std::size_t i = 0; i < Count; ++i) {
            const Key key = element[i];
            constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
            std::size_t slot = key * golden_ratio >> (64 - slot_bits);
            keys_[size_] = key;
            while (keys_[std::min<unsigned>(places_[slot], size_)] != key) slot = (slot + 1) % places_.size();
            const unsigned place = places_[slot] = std::min<unsigned>(places_[slot], size_);
            size_ += place == size_ ? 1 : 0;
            corners |= place << i * bits_per_corner;
        }
        return static_cast<Corners>(corners);
    }

    bool has_overflowed() const { return size_ > cluster_size; }

    /// Unused places repeat the first vertex.
    Key operator[](unsigned index) const { return keys_[index < size_ ? index : 0]; }

private:
    static constexpr std::size_t most_corners = 4;
    static constexpr int slot_bits = 7;
    static constexpr std::uint8_t vacant = 0xFF;

    std::array<std::uint8_t, 1 << slot_bits> places_;
    std::array<Key, cluster_size + most_corners> keys_;
    unsigned size_ = 0;
};

/// Lets triangles share a leaf while their vertices fit. `corners_of(i)` gives a triangle's three keys.
template <class CornersOf>
LeafRule triangle_leaf_rule(const CornersOf& corners_of) {
    return {cluster_size, [corners_of](Span<const std::uint32_t> triangles) {
                if (3 * triangles.size() <= cluster_size) return true;
                LeafVertices<typename decltype(corners_of(0))::value_type> vertices;
                return std::ranges::none_of(triangles, [&](std::uint32_t triangle) {
                    vertices.add(corners_of(triangle));
                    return vertices.has_overflowed();
                });
            }};
}

}  // namespace tetray
