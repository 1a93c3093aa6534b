#include "bake/static_tree.h"

#include <hwy/base.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "bake/leaf_vertices.h"
#include "bvh/refit.h"
#include "core/packed.h"

namespace tetray {
namespace {

Packed to_steps(PackedPoint point) {
    const PackedIntegers steps{unpack(point, 0), unpack(point, 1), unpack(point, 2)};
    return __builtin_convertvector(steps, Packed);
}

std::uint16_t to_half(float value) {
    return hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF32(value));
}

/// Rounds outward.
std::uint16_t encode_plane(float steps, bool is_upper) {
    // Without the instruction for it, converting a half takes a call.
    static const auto halves = [] {
        std::array<std::uint16_t, box_steps + 1> table;
        for (int i = 0; i <= box_steps; ++i)
            table[i] = to_half(static_cast<float>(i) / box_steps - static_node_center);
        return table;
    }();
    constexpr int coarsening = lattice_steps / box_steps;
    // Highway's portable conversion reads no infinities, so absent children get the largest finite half.
    constexpr float largest_half = 65504;
    if (abs(steps) == infinity) return is_upper ? to_half(-largest_half) : to_half(largest_half);
    return halves[(static_cast<int>(steps) + (is_upper ? coarsening - 1 : 0)) / coarsening];
}

StaticNode encode_node(const NodeBounds& bounds, const NodeLinks& links) {
    const auto inner_count = static_cast<std::uint32_t>(
        std::ranges::find_if(links.children, [](Link link) { return is_leaf(link); }) -
        links.children.begin());
    const Link first_leaf = inner_count < node_width ? index_of(links.children[inner_count]) : 0;
    StaticNode node{{}, inner_count, links.children.front(), first_leaf - inner_count};
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            std::ranges::transform(bounds.planes[axis][side], node.planes[axis][side].begin(),
                                   [side](float steps) { return encode_plane(steps, side == 1); });
        }
    }
    return node;
}

/// Appends one leaf, and returns its box in steps.
Box add_leaf(Span<const Piece* const> pieces, Span<const std::uint32_t> members, const RestMesh& mesh,
             std::uint32_t group, StaticTrees& tree) {
    tree.origins.push_back({group, static_cast<std::uint32_t>(tree.source_triangles.size()),
                            static_cast<std::uint32_t>(tree.clipped_corners.size())});
    PieceLeaf& leaf = tree.leaves.emplace_back();
    LeafVertices<PackedPoint> vertices;
    int lane = 0;
    for (const bool is_clipped : {true, false}) {
        for (const std::uint32_t member : members) {
            const Piece& piece = *pieces[member];
            if (piece.is_clipped != is_clipped) continue;
            leaf.corners[lane++] = vertices.add(piece.corners) | mesh.flags(piece.source_triangle) |
                                   (is_clipped ? clipped_flag : 0);
            tree.source_triangles.push_back(piece.source_triangle);
            if (is_clipped) tree.clipped_corners.push_back(piece.source_weights);
        }
    }
    auto box = PackedBox::empty();
    for (unsigned i = 0; i < cluster_size; ++i) {
        for (int axis = 0; axis < 3; ++axis) leaf.steps[axis][i] = unpack(vertices[i], axis);
        box.grow(to_steps(vertices[i]));
    }
    return box.unpacked();
}

/// Where one tree's arrays start among those of all.
struct Offsets {
    std::uint32_t inner_node = 0, leaf = 0, clipped = 0, piece = 0;
};

void copy_into(const StaticTrees& tree, std::size_t tetrahedron, const Offsets& at, StaticTrees& all) {
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
        StaticNode& node = all.nodes[i == 0 ? tetrahedron : at.inner_node + i - 1] = tree.nodes[i];
        node.node_base += at.inner_node - 1;
        node.leaf_base += at.leaf;
    }
    std::ranges::transform(tree.origins, all.origins.begin() + at.leaf, [&](const LeafOrigin& origin) {
        return LeafOrigin{origin.group, origin.first_piece + at.piece, origin.first_clipped + at.clipped};
    });
    std::ranges::copy(tree.leaves, all.leaves.begin() + at.leaf);
    std::ranges::copy(tree.clipped_corners, all.clipped_corners.begin() + at.clipped);
    std::ranges::copy(tree.source_triangles, all.source_triangles.begin() + at.piece);
    all.contents[tetrahedron] = tree.contents.front();
}

}  // namespace

StaticTrees bake_static_tree(Span<const Piece* const> pieces, const RestMesh& mesh, Vec3 edge_lengths,
                             std::uint32_t group) {
    // Areas are weighed in the model's proportions, since rays are spread evenly there.
    const Vec3 unit = normalize(edge_lengths);
    const Packed proportions{unit.x, unit.y, unit.z};
    std::vector<Box> boxes(pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        // The pieces lie in the order of their source triangles, far apart.
        constexpr std::size_t lookahead = 16;
        __builtin_prefetch(pieces[std::min(i + lookahead, pieces.size() - 1)]);
        auto box = PackedBox::empty();
        for (const PackedPoint point : pieces[i]->corners) box.grow(to_steps(point) * proportions);
        boxes[i] = box.unpacked();
    }
    const ClusteredTopology shape =
        build_tree(boxes, triangle_leaf_rule([&](std::uint32_t i) { return pieces[i]->corners; }));

    StaticTrees tree;
    tree.leaves.reserve(shape.leaf_count());
    tree.origins.reserve(shape.leaf_count());
    tree.source_triangles.reserve(pieces.size());
    for (std::size_t leaf = 0; leaf < shape.leaf_count(); ++leaf) {
        boxes[leaf] = add_leaf(pieces, shape.leaf(leaf), mesh, group, tree);
    }

    const auto& [links, level_starts] = shape.topology;
    std::vector<NodeBounds> bounds(links.size());
    refit(links, level_starts, bounds, boxes);
    tree.nodes.resize(links.size());
    std::ranges::transform(bounds, links, tree.nodes.begin(), encode_node);
    const Box content = bounds.front().whole();
    tree.contents.push_back({content.lower / lattice_steps, content.upper / lattice_steps});
    return tree;
}

StaticTrees join(Span<StaticTrees> trees) {
    std::vector<Offsets> offsets;
    Offsets end{.inner_node = static_cast<std::uint32_t>(trees.size())};
    for (const StaticTrees& tree : trees) {
        offsets.push_back(end);
        end.inner_node += tree.nodes.size() - 1;
        end.leaf += tree.leaves.size();
        end.clipped += tree.clipped_corners.size();
        end.piece += tree.source_triangles.size();
    }
    StaticTrees all;
    all.nodes.resize(end.inner_node);
    all.leaves.resize(end.leaf);
    all.origins.resize(end.leaf);
    all.clipped_corners.resize(end.clipped);
    all.source_triangles.resize(end.piece);
    all.contents.resize(trees.size());
    tbb::parallel_for(std::size_t{0}, trees.size(), [&](std::size_t i) {
        copy_into(trees[i], i, offsets[i], all);
        trees[i] = {};
    });
    return all;
}

}  // namespace tetray
