#include "bake/fit/assemble.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace tetray::fit {
namespace {

/// Grows each group by the cell that adds the fewest vertices. Cells that share no vertex may part, as two
/// legs do, so they share no group.
std::vector<std::vector<std::uint32_t>> find_groups(Span<const Cell> cells, std::size_t vertex_count) {
    std::vector<std::vector<std::uint32_t>> cells_at(vertex_count);
    for (std::uint32_t i = 0; i < cells.size(); ++i) {
        for (const std::uint32_t vertex : cells[i].vertices) cells_at[vertex].push_back(i);
    }
    std::vector<std::vector<std::uint32_t>> groups;
    std::vector<bool> is_taken(cells.size());
    // Starting from one side leaves few stragglers.
    for (const std::uint32_t seed : cells_at | std::views::join) {
        if (is_taken[seed]) continue;
        std::vector<std::uint32_t>& group = groups.emplace_back();
        std::vector<std::uint32_t> vertices;
        const auto is_new = [&](std::uint32_t vertex) {
            return std::ranges::find(vertices, vertex) == vertices.end();
        };
        for (std::uint32_t next = seed; next != no_index && group.size() < cluster_size;) {
            is_taken[next] = true;
            group.push_back(next);
            std::ranges::copy_if(cells[next].vertices, std::back_inserter(vertices), is_new);
            next = no_index;
            auto fewest = cluster_size - std::ssize(vertices) + 1;
            for (const std::uint32_t vertex : vertices) {
                for (const std::uint32_t other : cells_at[vertex]) {
                    const auto added =
                        is_taken[other] ? fewest : std::ranges::count_if(cells[other].vertices, is_new);
                    if (added < fewest) std::tie(fewest, next) = std::pair(added, other);
                }
            }
        }
    }
    return groups;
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
    std::vector<std::uint32_t> order;
    for (const std::vector<std::uint32_t>& group : find_groups(cells, cage.rest_vertices.size())) {
        for (const std::uint32_t cell : group)
            std::ranges::sort(cage.tetrahedra.emplace_back(cells[cell].vertices));
        add_group(cage, order.size(), group.size());
        order.insert(order.end(), group.begin(), group.end());
    }

    add_trees(cage, [&](std::uint32_t tetrahedron, Vec3 edge_lengths, std::uint32_t group) {
        const std::vector<Piece> pieces = pieces_of(cells[order[tetrahedron]]);
        std::vector<const Piece*> pointers(pieces.size());
        std::ranges::transform(pieces, pointers.begin(), [](const Piece& piece) { return &piece; });
        return bake_static_tree(pointers, mesh, edge_lengths, group);
    });
}

}  // namespace tetray::fit
