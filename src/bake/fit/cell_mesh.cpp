#include "bake/fit/cell_mesh.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "core/hash.h"

namespace tetray::fit {
namespace {

/// Hashes where a corner lies, and the welded vertex, edge or triangle of the source that it lies on.
std::uint64_t identify(const Cell& cell, const SurfaceCorner& corner, const Triangle& triangle,
                       const Welds& welds) {
    std::uint64_t identity = 0;
    for (int i = 0; i < 3; ++i) identity += corner.source[i] != 0 ? mix_bits(welds.leaders[triangle[i]]) : 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::uint64_t coordinate = 0;
        for (int i = 0; i < 4; ++i) coordinate += std::uint64_t{corner.weights[i]} * cell.points[i][axis];
        identity = mix_bits(identity + coordinate);
    }
    return identity;
}

std::uint64_t edge_key(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

}  // namespace

Probe to_probe(const SurfaceCorner& corner, const Triangle& triangle) {
    Probe probe{triangle, corner.source};
    for (int i = 0; i < 4; ++i) probe.weights[i] = static_cast<float>(corner.weights[i]) / lattice_steps;
    return probe;
}

void StudiedCell::find_probes(Span<const Triangle> triangles, const Welds& welds) {
    std::vector<std::uint32_t> table(std::bit_ceil(2 * surface.corners.size()), no_index);
    for (const Polygon& polygon : surface.polygons) {
        for (const SurfaceCorner& corner : surface.corners_of(polygon)) {
            const std::uint64_t identity = identify(*this, corner, triangles[polygon.triangle], welds);
            std::size_t slot = identity & (table.size() - 1);
            while (table[slot] != no_index && identities[table[slot]] != identity)
                slot = (slot + 1) & (table.size() - 1);
            if (table[slot] == no_index) {
                table[slot] = probes.size();
                identities.push_back(identity);
                probes.push_back(to_probe(corner, triangles[polygon.triangle]));
            }
            probe_of.push_back(table[slot]);
        }
    }
}

DisjointSets::Labels StudiedCell::find_components() const {
    DisjointSets sets(probes.size());
    for (const Polygon& polygon : surface.polygons) {
        for (std::uint32_t i = 1; i < polygon.size; ++i)
            sets.join(probe_of[polygon.first_corner], probe_of[polygon.first_corner + i]);
    }
    return std::move(sets).label();
}

void CellMesh::add_lattice(const Lattice& lattice, Span<const Vec3> positions, Span<const Triangle> triangles,
                           Span<const std::uint32_t> chosen) {
    for (Cell& cell : cut_into_cells(lattice, lattices.size(), positions, triangles, chosen, vertex_count))
        cells.push_back({std::move(cell)});
    lattices.push_back(lattice);
}

void CellMesh::remove_pieces(const Welds& welds, const std::vector<bool>& is_marked) {
    for (StudiedCell& cell : cells) {
        Surface kept = cell.surface.subset(
            [&](std::size_t i) { return !is_marked[welds.piece_of[cell.surface.polygons[i].triangle]]; });
        if (kept.polygons.size() != cell.surface.polygons.size()) cell = cell.with(std::move(kept));
    }
    std::erase_if(cells, [](const Cell& cell) { return cell.surface.polygons.empty(); });
}

void CellMesh::bisect_conforming(std::vector<std::uint8_t> is_marked) {
    std::unordered_map<std::uint64_t, std::uint32_t> middles;
    const auto has_cut_edge = [&](const Cell& cell) {
        for (int i = 0; i < 4; ++i) {
            for (int j = 0; j < i; ++j) {
                if (middles.contains(edge_key(cell.vertices[i], cell.vertices[j]))) return true;
            }
        }
        return false;
    };
    while (std::ranges::count(is_marked, 1) != 0) {
        std::vector<std::pair<std::size_t, std::uint32_t>> cuts;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (is_marked[i] == 0) continue;
            const auto [middle, is_new] = middles.try_emplace(
                edge_key(cells[i].vertices[0], cells[i].vertices[cells[i].far_corner()]), vertex_count);
            vertex_count += is_new ? 1 : 0;
            cuts.emplace_back(i, middle->second);
        }
        const std::size_t first_new = cells.size();
        cells.resize(first_new + cuts.size());
        tbb::parallel_for(std::size_t{0}, cuts.size(), [&](std::size_t i) {
            StudiedCell& cell = cells[cuts[i].first];
            auto [kept, added] = bisect(cell, cuts[i].second);
            cells[first_new + i] = {std::move(added), cell.weight};
            cell = {std::move(kept), cell.weight};
        });
        std::erase_if(cells, [](const Cell& cell) { return cell.surface.polygons.empty(); });
        is_marked.resize(cells.size());
        std::ranges::transform(cells, is_marked.begin(), has_cut_edge);
    }
}

void CellMesh::part_unjoined_vertices() {
    struct Touch {
        std::uint64_t identity;
        std::uint32_t cell;
        std::uint32_t carriers;  ///< A bit for each corner that the point has weight on.
    };
    std::vector<Touch> touches;
    for (std::uint32_t i = 0; i < cells.size(); ++i) {
        for (std::size_t probe = 0; probe < cells[i].probes.size(); ++probe) {
            std::uint32_t carriers = 0;
            for (int corner = 0; corner < 4; ++corner)
                carriers |= (cells[i].probes[probe].weights[corner] != 0 ? 1U : 0U) << corner;
            if (carriers != 0b1111) touches.push_back({cells[i].identities[probe], i, carriers});
        }
    }
    tbb::parallel_sort(touches, [](const Touch& a, const Touch& b) { return a.identity < b.identity; });

    DisjointSets sets(4 * cells.size());
    for (std::size_t i = 1; i < touches.size(); ++i) {
        const Touch &a = touches[i - 1], &b = touches[i];
        for (int corner = 0; corner < 4 && a.identity == b.identity; ++corner) {
            const Tetrahedron& others = cells[b.cell].vertices;
            const auto other = std::ranges::find(others, cells[a.cell].vertices[corner]) - others.begin();
            if ((a.carriers >> corner & 1) != 0 && other < 4)
                sets.join(4 * a.cell + corner, 4 * b.cell + other);
        }
    }
    const DisjointSets::Labels labels = std::move(sets).label();
    for (std::size_t i = 0; i < cells.size(); ++i)
        std::copy_n(&labels.of[4 * i], 4, cells[i].vertices.begin());
    vertex_count = labels.count;
}

std::vector<Vec3> CellMesh::number_vertices() {
    std::vector<std::pair<const Cell*, int>> corners(vertex_count);
    for (const Cell& cell : cells) {
        for (int i = 0; i < 4; ++i) corners[cell.vertices[i]] = {&cell, i};
    }
    std::erase_if(corners, [](const auto& corner) { return corner.first == nullptr; });
    std::ranges::stable_sort(corners, [](const auto& a, const auto& b) {
        if (a.first->lattice != b.first->lattice) return a.first->lattice < b.first->lattice;
        return precedes(a.first->points[a.second], b.first->points[b.second]);
    });
    std::vector<std::uint32_t> numbers(vertex_count);
    std::vector<Vec3> positions;
    for (const auto& [cell, corner] : corners) {
        numbers[cell->vertices[corner]] = positions.size();
        positions.push_back(position(*cell, corner));
    }
    for (Cell& cell : cells) {
        for (std::uint32_t& vertex : cell.vertices) vertex = numbers[vertex];
    }
    vertex_count = positions.size();
    return positions;
}

}  // namespace tetray::fit
