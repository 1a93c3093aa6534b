#include "bake/cage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "bake/leaf_vertices.h"
#include "cage/posed_bounds.h"
#include "core/fail.h"

namespace tetray {
namespace {

/// All pieces of a mesh, sorted by tetrahedron and then by source triangle.
class SortedPieces {
public:
    SortedPieces(const RestMesh& mesh, const Lattice& lattice, const std::string& name) {
        clip_all(mesh, lattice, name);
        std::vector<std::uint32_t> cursors(lattice.key_count());
        for (const auto& chunk : chunks_) {
            for (const Piece& piece : chunk) ++cursors[piece.tetrahedron_key];
        }
        for (std::uint32_t key = 0; key < cursors.size(); ++key) {
            if (cursors[key] == 0) continue;
            keys_.push_back(key);
            starts_.push_back(starts_.back() + std::exchange(cursors[key], starts_.back()));
        }
        sorted_.resize(starts_.back());
        for (const auto& chunk : chunks_) {
            for (const Piece& piece : chunk) sorted_[cursors[piece.tetrahedron_key]++] = &piece;
        }
    }

    /// The lattice's keys of the tetrahedra that hold any piece, ascending.
    const std::vector<std::uint32_t>& keys() const { return keys_; }

    Span<const Piece* const> in(std::size_t tetrahedron) const {
        return Span(sorted_).subspan(starts_[tetrahedron], starts_[tetrahedron + 1] - starts_[tetrahedron]);
    }

private:
    void clip_all(const RestMesh& mesh, const Lattice& lattice, const std::string& name) {
        std::vector<SnappedVertex> points(mesh.positions.size());
        tbb::parallel_for(std::size_t{0}, points.size(),
                          [&](std::size_t i) { points[i] = snap_vertex(lattice, mesh.positions[i]); });

        constexpr std::size_t chunk_size = 512;
        chunks_.resize((mesh.triangles.size() + chunk_size - 1) / chunk_size);
        std::atomic<std::size_t> total = 0;
        tbb::parallel_for(std::size_t{0}, chunks_.size(), [&](std::size_t chunk) {
            std::vector<Piece> pieces;
            pieces.reserve(4 * chunk_size);
            for (std::size_t i = chunk * chunk_size;
                 i < std::min((chunk + 1) * chunk_size, mesh.triangles.size()); ++i) {
                const Triangle& triangle = mesh.triangles[i];
                clip_triangle(lattice, {points[triangle[0]], points[triangle[1]], points[triangle[2]]}, i,
                              pieces);
                if (total.load(std::memory_order_relaxed) + pieces.size() > max_pieces) break;
            }
            if (total.fetch_add(pieces.size()) + pieces.size() > max_pieces) {
                const Resolution& cells = lattice.resolution();
                fail("{}: a cage of {} x {} x {} cells cuts it into more than {} pieces", name, cells[0],
                     cells[1], cells[2], max_pieces);
            }
            chunks_[chunk].assign(pieces.begin(), pieces.end());
        });
    }

    std::vector<std::vector<Piece>> chunks_;
    std::vector<const Piece*> sorted_;
    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> starts_{0};
};

/// Numbers the corners that the tetrahedra use. Ids grow along every axis, so each tetrahedron's ascend.
void add_tetrahedra(const Lattice& lattice, Span<const std::uint32_t> keys, Cage& cage) {
    const Resolution& cells = lattice.resolution();
    const std::array<int, 3> strides{1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
    std::vector<std::uint32_t> ids(strides[2] * (cells[2] + 1));
    for (const std::uint32_t key : keys) {
        const auto [cell, order] = lattice.from_key(key);
        Tetrahedron& corners = cage.tetrahedra.emplace_back();
        corners[0] = std::inner_product(cell.begin(), cell.end(), strides.begin(), 0);
        for (int step = 0; step < 3; ++step)
            corners[step + 1] = corners[step] + strides[axis_orders[order][step]];
        for (const std::uint32_t index : corners) ids[index] = 1;
    }
    for (int index = 0; index < std::ssize(ids); ++index) {
        if (ids[index] == 0) continue;
        ids[index] = cage.rest_vertices.size();
        cage.rest_vertices.push_back(lattice.corner_position(
            {index % strides[1], index % strides[2] / strides[1], index / strides[2]}));
    }
    for (Tetrahedron& corners : cage.tetrahedra) {
        for (std::uint32_t& index : corners) index = ids[index];
    }
}

/// One group for the tetrahedra of each cell.
void add_groups(Span<const std::uint32_t> keys, Cage& cage) {
    for (std::uint32_t first = 0, next = 0; first < keys.size(); first = next) {
        while (next < keys.size() && keys[next] / tetrahedra_per_cell == keys[first] / tetrahedra_per_cell)
            ++next;
        add_group(cage, first, next - first);
    }
}

}  // namespace

void add_group(Cage& cage, std::uint32_t first, std::uint32_t count) {
    Cluster& group = cage.groups.emplace_back(Cluster{.first = first, .count = count});
    LeafVertices<std::uint32_t> vertices;
    for (std::uint32_t i = 0; i < count; ++i) group.corners[i] = vertices.add(cage.tetrahedra[first + i]);
    for (unsigned i = 0; i < cluster_size; ++i) group.vertices[i] = vertices[i];
}

void add_trees(Cage& cage, const std::function<StaticTrees(std::uint32_t, Vec3, std::uint32_t)>& bake_tree) {
    std::vector<StaticTrees> trees(cage.tetrahedra.size());
    tbb::parallel_for(std::size_t{0}, cage.groups.size(), [&](std::size_t group) {
        tbb::parallel_for(0U, cage.groups[group].count, [&](std::uint32_t lane) {
            const std::uint32_t index = cage.groups[group].first + lane;
            const auto edge = [&, corners = cage.tetrahedra[index]](int step) {
                return length(cage.rest_vertices[corners[step + 1]] - cage.rest_vertices[corners[step]]);
            };
            trees[index] = bake_tree(index, {edge(0), edge(1), edge(2)}, piece_id(group, lane));
        });
    });
    cage.trees = join(trees);

    std::vector<Vec3> padded_vertices = cage.rest_vertices;
    padded_vertices.emplace_back();
    const GroupBounds rest_bounds{cage.groups, cage.trees.contents};
    std::vector<Box> boxes(cage.groups.size());
    for (std::uint32_t group = 0; group < boxes.size(); ++group)
        boxes[group] = rest_bounds({padded_vertices.data(), 1}, group);
    cage.topology = build_tree(boxes);
    if (cage.binding.starts.empty()) cage.gradients = fit_gradients(cage.rest_vertices, cage.tetrahedra);
}

Cage bake_cage(const RestMesh& mesh, const Lattice& lattice, const std::string& name) {
    const SortedPieces pieces(mesh, lattice, name);
    Cage cage;
    add_tetrahedra(lattice, pieces.keys(), cage);
    add_groups(pieces.keys(), cage);
    add_trees(cage, [&](std::uint32_t tetrahedron, Vec3 edge_lengths, std::uint32_t group) {
        return bake_static_tree(pieces.in(tetrahedron), mesh, edge_lengths, group);
    });
    return cage;
}

}  // namespace tetray
