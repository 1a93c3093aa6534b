// A tetrahedron's own map jumps at its faces, which would show as seams in the shading. Normals use the
// gradient fitted around each cage vertex instead, blended across the tetrahedron.
#pragma once

#include <array>
#include <cstdint>

#include "core/packed.h"

namespace tetray {

/// What the edge to one neighbour adds to a vertex's gradient: the posed edge times `weight`, transposed.
struct GradientTerm {
    std::uint32_t neighbor;
    Vec3 weight;
};

struct GradientView {
    Span<const std::uint32_t> starts;  ///< Each vertex's first term, then their count.
    Span<const GradientTerm> terms;

    /// Adds `share` of the images of the three axes at a vertex.
    template <class Vertices>
    TETRAY_HD void accumulate(const Vertices& posed_vertices, std::uint32_t vertex, float share,
                              std::array<Packed, 3>& images) const {
        const Packed center = posed_vertices.packed(vertex);
        for (std::uint32_t i = starts[vertex]; i < starts[vertex + 1]; ++i) {
            const Packed edge = (posed_vertices.packed(terms[i].neighbor) - center) * share;
            images[0] += edge * terms[i].weight.x;
            images[1] += edge * terms[i].weight.y;
            images[2] += edge * terms[i].weight.z;
        }
    }
};

}  // namespace tetray
