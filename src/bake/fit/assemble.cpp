#include "bake/fit/assemble.h"

#include <algorithm>
#include <map>

#include "bake/leaf_vertices.h"

namespace tetray::fit {
namespace {

/// Tetrahedra that share no vertex may part, as two legs do, so they share no group.
bool can_share_group(Span<const Cell> cells, Span<const std::uint32_t> members) {
    LeafVertices<std::uint32_t> vertices;
    std::array<unsigned, cluster_size> vertex_sets{};
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Corners corners = vertices.add(cells[members[i]].vertices);
        if (vertices.has_overflowed()) return false;
        for (int index = 0; index < 4; ++index) vertex_sets[i] |= 1U << corner(corners, index);
    }
    unsigned reached = vertex_sets[0];
    for (std::size_t pass = 0; pass < members.size(); ++pass) {
        for (const unsigned set : vertex_sets) reached |= (set & reached) != 0 ? set : 0;
    }
    return std::ranges::all_of(vertex_sets, [&](unsigned set) { return (set & ~reached) == 0; });
}

std::vector<Piece> pieces_of(const Cell& cell) {
    std::array<int, 4> order{0, 1, 2, 3};
    std::ranges::stable_sort(order, {}, [&](int corner) { return cell.vertices[corner]; });
    std::vector<Piece> pieces;
    std::vector<PolygonCorner> outline;
    for (const Polygon& polygon : cell.surface.polygons) {
        outline.clear();
        for (const auto& [weights, source] : cell.surface.corners_of(polygon)) {
            const PackedPoint z = weights[order[3]], y = z + weights[order[2]], x = y + weights[order[1]];
            outline.push_back({x | y << 16 | z << 32, source});
        }
        add_pieces(outline, polygon.triangle, 0, polygon.is_clipped, pieces);
    }
    return pieces;
}

}  // namespace

std::vector<std::uint32_t> add_exact_cells(Span<const Triangle> triangles, Span<const std::uint32_t> chosen,
                                           const Welds& welds, std::uint32_t first_vertex,
                                           std::vector<Cell>& cells) {
    std::vector<std::uint32_t> sources;
    std::vector<std::uint32_t> numbers(welds.leaders.size(), no_index);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> open_edges;
    for (const std::uint32_t index : chosen) {
        Triangle own;
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t leader = welds.leaders[triangles[index][i]];
            if (numbers[leader] == no_index) {
                numbers[leader] = first_vertex + sources.size();
                sources.push_back(leader);
            }
            own[i] = numbers[leader];
        }
        std::size_t home = cells.size();
        for (int i = 0; i < 3 && home == cells.size(); ++i) {
            const auto [edge, is_new] = open_edges.try_emplace(std::minmax(own[i], own[(i + 1) % 3]), home);
            if (is_new || edge->second == home || cells[edge->second].surface.polygons.size() > 1) continue;
            home = edge->second;
            cells[home].vertices[3] = own[(i + 2) % 3];
            // The edges that were just entered do not lead to a cell of their own.
            for (int earlier = 0; earlier < i; ++earlier)
                open_edges[std::minmax(own[earlier], own[earlier + 1])] = home;
        }
        if (home == cells.size()) cells.push_back({.vertices = {own[0], own[1], own[2], own[2]}});

        std::array<SurfaceCorner, 3> outline{{{{}, {1, 0, 0}}, {{}, {0, 1, 0}}, {{}, {0, 0, 1}}}};
        const Tetrahedron& vertices = cells[home].vertices;
        for (int i = 0; i < 3; ++i)
            outline[i].weights[std::ranges::find(vertices, own[i]) - vertices.begin()] = lattice_steps;
        cells[home].surface.add(index, outline, false);
    }
    return sources;
}

void assemble(Span<const Cell> cells, const RestMesh& mesh, Cage& cage) {
    std::vector<Box> boxes(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        for (const std::uint32_t vertex : cells[i].vertices) boxes[i].grow(cage.rest_vertices[vertex]);
    }
    const ClusteredTopology groups = build_tree(boxes, {cluster_size, [&](Span<const std::uint32_t> members) {
                                                            return can_share_group(cells, members);
                                                        }});
    for (const std::uint32_t cell : groups.primitives)
        std::ranges::sort(cage.tetrahedra.emplace_back(cells[cell].vertices));
    for (std::size_t i = 0; i < groups.leaf_count(); ++i)
        add_group(cage, groups.leaf_starts[i], groups.leaf(i).size());

    add_trees(cage, [&](std::uint32_t tetrahedron, Vec3 edge_lengths, std::uint32_t group) {
        const std::vector<Piece> pieces = pieces_of(cells[groups.primitives[tetrahedron]]);
        std::vector<const Piece*> pointers(pieces.size());
        std::ranges::transform(pieces, pointers.begin(), [](const Piece& piece) { return &piece; });
        return bake_static_tree(pointers, mesh, edge_lengths, group);
    });
}

}  // namespace tetray::fit
