// A cage and its contents as indexed triangles, for any pose.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bake/cage.h"

namespace tetray {

/// A point as a blend of cage vertices. Those with a weight come first, ascending, and the rest is zero, so
/// all tetrahedra that hold a point give it the same name.
struct CagePoint {
    std::array<std::uint32_t, 4> vertices{};
    std::array<std::uint16_t, 4> weights{};  ///< They sum to `lattice_steps`.

    Vec3 position(Span<const Vec3> cage_vertices) const;

    friend auto operator<=>(const CagePoint&, const CagePoint&) = default;
};

struct JoinedPieces {
    std::vector<CagePoint> points;
    std::vector<Triangle> triangles;
};

/// Pieces that snapping has collapsed to an edge or a point are dropped.
JoinedPieces join_pieces(const Cage& cage);

/// Each face once, over the cage's vertices. At rest, the faces on the cage's outside look outward.
std::vector<Triangle> distinct_faces(const Cage& cage);

}  // namespace tetray
