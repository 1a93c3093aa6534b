// Finding the vertices that are equal in every attribute.
#pragma once

#include <vector>

#include "tetray/model.h"

namespace tetray {

class Welder {
public:
    /// Starts from the mesh's own attributes. Values are compared bit by bit.
    explicit Welder(const Mesh& mesh);

    /// Also keeps apart vertices that differ in `values`, which hold equally many for each vertex, or none.
    template <class T>
    void split_by(const std::vector<T>& values) {
        split_by_bytes(values.data(), values.size() * sizeof(T) / groups_.size());
    }

    /// For each vertex, the first that equals it.
    std::vector<std::uint32_t> first_equals() const;

private:
    void split_by_bytes(const void* values, std::size_t bytes_per_vertex);

    std::vector<std::uint32_t> groups_;  ///< By vertex, numbered as they first appear.
};

/// Points the triangles at `replacements[vertex]`.
void replace_vertices(std::vector<Triangle>& triangles, Span<const std::uint32_t> replacements);

}  // namespace tetray
