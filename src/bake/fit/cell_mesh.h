// The cells of a cage that is being fitted, and the steps that refine them without opening a crack.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/disjoint_sets.h"
#include "bake/fit/cell.h"
#include "bake/fit/least_squares.h"
#include "bake/fit/welds.h"

namespace tetray::fit {

Probe to_probe(const SurfaceCorner& corner, const Triangle& triangle);

/// A cell with what has been found out about it. That is dropped when its surface changes.
struct StudiedCell : Cell {
    double weight = 1;  ///< In the fit.
    bool is_studied = false;
    float bend_error = 0;

    /// One for each distinct point among the surface's corners.
    std::vector<Probe> probes;
    std::vector<std::uint64_t>
        identities;  ///< By probe. Cells that hold the same point of a welded surface agree on it.
    std::vector<std::uint32_t> probe_of;  ///< By corner.
    Moments moments;

    void find_probes(Span<const Triangle> triangles, const Welds& welds);

    /// By probe: the parts of the surface that hang together within the cell.
    DisjointSets::Labels find_components() const;

    /// The same tetrahedron around another surface.
    StudiedCell with(Surface other) const {
        return {{lattice, points, vertices, depth, std::move(other)}, weight};
    }
};

struct CellMesh {
    std::vector<Lattice> lattices;
    std::vector<StudiedCell> cells;
    std::uint32_t vertex_count = 0;

    void add_lattice(const Lattice& lattice, Span<const Vec3> positions, Span<const Triangle> triangles,
                     Span<const std::uint32_t> chosen);

    /// Takes out the polygons of the welded pieces that are marked, and the cells that this leaves empty.
    void remove_pieces(const Welds& welds, const std::vector<bool>& is_marked);

    /// Bisects the marked cells, and then every cell that has an edge which another has cut.
    void bisect_conforming(std::vector<std::uint8_t> is_marked);

    /// From now on cells share only the vertices that carry a point of the surface which they share.
    void part_unjoined_vertices();

    /// Drops unused vertices, and numbers the others lattice by lattice, in the order of `precedes`. Returns
    /// where they lie.
    std::vector<Vec3> number_vertices();

    Vec3 position(const Cell& cell, int corner) const {
        return lattices[cell.lattice].corner_position(cell.points[corner], grid_steps);
    }
};

}  // namespace tetray::fit
