// From fitted cells to the baked form.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/cage.h"
#include "bake/fit/cell.h"
#include "bake/fit/welds.h"

namespace tetray::fit {

/// Makes cells out of the triangles themselves, two to a cell where they share an edge, for a piece that is
/// deformed exactly. The cells' vertices count on from `first_vertex`. Returns the mesh's vertex behind each.
std::vector<std::uint32_t> add_exact_cells(Span<const Triangle> triangles, Span<const std::uint32_t> chosen,
                                           const Welds& welds, std::uint32_t first_vertex,
                                           std::vector<Cell>& cells);

/// Completes a cage that has its vertices and binding.
void assemble(Span<const Cell> cells, const RestMesh& mesh, Cage& cage);

}  // namespace tetray::fit
