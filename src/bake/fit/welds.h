// Which vertices of a mesh are really one, and which pieces hang together.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/fit/features.h"

namespace tetray::fit {

/// Files split a vertex wherever a normal or a texture coordinate jumps. A cage must not open there.
struct Welds {
    std::vector<std::uint32_t> leaders;  ///< By vertex: the first that lies there and moves alike.
    std::vector<Vec3> positions;         ///< At rest, each moved onto its leader.

    struct Piece {
        std::vector<std::uint32_t> triangles;
        /// The one factor that moves all of it, which is then rigid; or `no_index`.
        std::uint32_t rigid_factor;
    };
    std::vector<Piece> pieces;
    std::vector<std::uint32_t> piece_of;  ///< By triangle.
};

Welds find_welds(const AnimatedMesh& mesh, const Features& features);

}  // namespace tetray::fit
