#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "bvh/build.h"
#include "geometry/cluster.h"

namespace tetray {

/// Collects the distinct vertices of one leaf.
template <class Key>
class LeafVertices {
public:
    /// Adds an element and returns its corners. They mean nothing once the leaf has overflowed.
    template <std::size_t Count>
    Corners add(const std::array<Key, Count>& element) {
        unsigned corners = 0;
        for (std::size_t i = 0; i < Count; ++i) {
            // The first match, found without a branch.
            const unsigned end = std::min<unsigned>(size_, cluster_size);
            unsigned index = end;
            for (unsigned known = cluster_size; known-- > 0;)
                index = keys_[known] == element[i] ? known : index;
            index = std::min(index, end);
            keys_[end] = element[i];
            size_ += index == end ? 1 : 0;
            corners |= index << i * bits_per_corner;
        }
        return static_cast<Corners>(corners);
    }

    bool has_overflowed() const { return size_ > cluster_size; }

    /// Unused places repeat the first vertex.
    Key operator[](unsigned index) const { return keys_[index < size_ ? index : 0]; }

private:
    std::array<Key, cluster_size + 1> keys_{};
    unsigned size_ = 0;
};

/// Lets triangles share a leaf while their vertices fit. `corners_of(i)` gives a triangle's three keys.
template <class CornersOf>
LeafRule triangle_leaf_rule(const CornersOf& corners_of) {
    return {cluster_size, [corners_of](Span<const std::uint32_t> triangles) {
                LeafVertices<typename decltype(corners_of(0))::value_type> vertices;
                return std::ranges::none_of(triangles, [&](std::uint32_t triangle) {
                    vertices.add(corners_of(triangle));
                    return vertices.has_overflowed();
                });
            }};
}

}  // namespace tetray
