// The tree over the pieces in one tetrahedron.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/clip_triangle.h"
#include "bake/mesh_tree.h"

namespace tetray {

/// The arrays behind a `CageView`: of one tetrahedron, or of all.
struct StaticTrees {
    std::vector<StaticNode> nodes;
    std::vector<PieceLeaf> leaves;
    std::vector<LeafOrigin> origins;
    std::vector<ClippedCorners> clipped_corners;
    std::vector<std::uint32_t> source_triangles;
    std::vector<Box> contents;  ///< By tetrahedron, in local coordinates.

    /// `share(vector)` gives each array as the view's reader sees it.
    template <class Share>
    CageView view(const Share& share) const {
        return {share(nodes), share(leaves), share(origins), share(clipped_corners), share(source_triangles)};
    }
};

/// `edge_lengths` are those of the tetrahedron's three local axes at rest. `group` goes into each leaf's
/// origin.
StaticTrees bake_static_tree(Span<const Piece* const> pieces, const RestMesh& mesh, Vec3 edge_lengths,
                             std::uint32_t group);

/// Joins single trees into one set of arrays, with the roots first, and empties them.
StaticTrees join(Span<StaticTrees> trees);

}  // namespace tetray
