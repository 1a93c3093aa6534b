#include "io/baked/check_bakes.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace tetray::baked {
namespace {

constexpr Corners triangle_bits = 0x0777;
constexpr Corners tetrahedron_bits = 0x7777;

void check_index(std::size_t index, std::size_t count, const char* what) {
    if (index >= count) fail("{} {} is used, but there are only {}", what, index, count);
}

void check_indices(Span<const std::uint32_t> indices, std::size_t count, const char* what) {
    std::uint32_t highest = 0;
    for (const std::uint32_t index : indices) highest = std::max(highest, index);
    if (!indices.empty()) check_index(highest, count, what);
}

void check_count(std::size_t count, std::size_t expected, const char* what) {
    if (count != expected) fail("there are {} {}, but must be {}", count, what, expected);
}

/// For `runs` consecutive runs that cover `items`.
void check_starts(Span<const std::uint32_t> starts, std::size_t runs, std::size_t items, const char* what) {
    if (starts.size() != runs + 1 || starts.front() != 0 || starts.back() != items ||
        !std::ranges::is_sorted(starts))
        fail("the {} {} are not divided into {} runs", items, what, runs);
}

/// Follows the links of some trees, whose roots are the first nodes. Each other node and each leaf must have
/// exactly one parent, which comes before it.
class Ancestry {
public:
    Ancestry(std::size_t roots, std::size_t nodes, std::size_t leaves) : depths_(nodes), has_parent_(leaves) {
        check_between<std::size_t>("the number of nodes", nodes, roots, max_pieces);
        check_between<std::size_t>("the number of leaves", leaves, 0, max_pieces);
        std::fill_n(depths_.begin(), roots, 1);
    }

    std::size_t depth(std::size_t node) const {
        if (depths_[node] == 0) fail("node {} has no parent", node);
        return depths_[node];
    }

    void add_node(std::size_t node, std::size_t depth) {
        check_index(node, depths_.size(), "node");
        if (depths_[node] != 0) fail("node {} is reached twice", node);
        check_between<std::size_t>("the depth of a tree", depth, 1, max_tree_depth);
        depths_[node] = depth;
    }

    void add_leaf(std::size_t leaf) {
        check_index(leaf, has_parent_.size(), "leaf");
        if (std::exchange(has_parent_[leaf], 1) != 0) fail("leaf {} is reached twice", leaf);
    }

    void finish() const {
        check_count(std::ranges::count(has_parent_, 1), has_parent_.size(), "leaves with a parent");
    }

private:
    std::vector<std::uint8_t> depths_, has_parent_;
};

void check_topology(const Topology& topology, std::size_t leaves) {
    const auto& [nodes, level_starts] = topology;
    Ancestry ancestry(1, nodes.size(), leaves);
    check_between<std::ptrdiff_t>("the depth of a tree", std::ssize(level_starts) - 1, 1, max_tree_depth);
    check_starts(level_starts, level_starts.size() - 1, nodes.size(), "nodes");
    for (std::size_t depth = 1; depth < level_starts.size(); ++depth) {
        for (std::size_t node = level_starts[depth - 1]; node < level_starts[depth]; ++node) {
            check_count(ancestry.depth(node), depth, "levels down to a node");
            for (const Link link : nodes[node].children) {
                if (!is_leaf(link)) {
                    ancestry.add_node(link, depth + 1);
                } else if (link != no_child) {
                    ancestry.add_leaf(link & ~leaf_flag);
                }
            }
        }
    }
    ancestry.finish();
}

void check_corners(Corners corners, Corners allowed) {
    if ((corners & ~allowed) != 0) fail("a leaf has the corners {:#06x}, beyond {:#06x}", corners, allowed);
}

Corners triangle_bits_of(const AssetData& asset) {
    return triangle_bits | (asset.has_masks() ? masked_flag : 0);
}

void check_clusters(Span<const Cluster> clusters, std::size_t vertices, std::size_t elements,
                    Corners allowed) {
    std::size_t next = 0;
    for (const Cluster& cluster : clusters) {
        check_indices(cluster.vertices, vertices, "vertex");
        check_between<std::uint32_t>("the size of a leaf", cluster.count, 1, cluster_size);
        check_count(cluster.first, next, "elements before a leaf");
        next += cluster.count;
        for (std::uint32_t lane = 0; lane < cluster_size; ++lane)
            check_corners(cluster.corners[lane], lane < cluster.count ? allowed : 0);
    }
    check_count(next, elements, "elements in the leaves");
}

/// Only its box says that a child is absent, so any other box that lies outside the tetrahedron is refused.
bool has_child(const StaticNode& node, std::uint32_t child) {
    // As halves: 65504, and 0.5.
    constexpr std::uint16_t largest = 0x7BFF, farthest = 0x3800, sign = 0x8000;
    bool is_absent = true, is_inside = true;
    for (const auto& [lower, upper] : node.planes) {
        is_absent &= lower[child] == largest && upper[child] == (largest | sign);
        is_inside &= std::max(lower[child] & ~sign, upper[child] & ~sign) <= farthest;
    }
    if (!is_absent && !is_inside) fail("a box lies outside its tetrahedron");
    return is_inside;
}

void check_static_nodes(const StaticTrees& trees, std::size_t tetrahedra) {
    Ancestry ancestry(tetrahedra, trees.nodes.size(), trees.leaves.size());
    for (std::size_t index = 0; index < trees.nodes.size(); ++index) {
        const StaticNode& node = trees.nodes[index];
        const std::size_t depth = ancestry.depth(index);
        check_between<std::uint32_t>("a node's number of inner children", node.inner_count, 0, node_width);
        for (std::uint32_t child = 0; child < node_width; ++child) {
            const bool is_present = has_child(node, child);
            if (child < node.inner_count) {
                ancestry.add_node(node.node_base + child, depth + 1);
            } else if (is_present) {
                ancestry.add_leaf(node.leaf_base + child);
            }
        }
    }
    ancestry.finish();
}

void check_pieces(const Cage& cage, const AssetData& asset) {
    const StaticTrees& trees = cage.trees;
    check_count(trees.origins.size(), trees.leaves.size(), "origins of leaves");
    check_indices(trees.source_triangles, asset.model().mesh.triangles.size(), "triangle");
    const Corners allowed = triangle_bits_of(asset) | clipped_flag;
    std::size_t pieces = 0;
    for (std::size_t leaf = 0; leaf < trees.leaves.size(); ++leaf) {
        const auto [group, first_piece, first_clipped] = trees.origins[leaf];
        check_index(leaf_of(group), cage.groups.size(), "group");
        check_index(lane_of(group), cage.groups[leaf_of(group)].count, "a group's tetrahedron");
        check_index(first_piece, trees.source_triangles.size(), "piece");
        for (std::size_t lane = 0; lane < cluster_size; ++lane) {
            const Corners corners = trees.leaves[leaf].corners[lane];
            check_corners(corners, allowed);
            if (corners == 0) continue;
            check_index(std::max(first_piece + lane, pieces++), trees.source_triangles.size(), "piece");
            if ((corners & clipped_flag) != 0)
                check_index(first_clipped + lane, trees.clipped_corners.size(), "clipped piece");
        }
    }
}

void check_tetrahedra(const Cage& cage) {
    for (const Vec3 vertex : cage.rest_vertices) {
        if (!std::isfinite(vertex.x + vertex.y + vertex.z)) fail("a vertex is not finite");
    }
    for (const Tetrahedron& corners : cage.tetrahedra)
        check_indices(corners, cage.rest_vertices.size(), "vertex");
    check_clusters(cage.groups, cage.rest_vertices.size(), cage.tetrahedra.size(), tetrahedron_bits);
    check_count(cage.trees.contents.size(), cage.tetrahedra.size(), "boxes of tetrahedra");
    for (const Box& box : cage.trees.contents) {
        for (int axis = 0; axis < 3 && !box.is_empty(); ++axis) {
            check_between<float>("a local coordinate", box.lower[axis], 0, 1);
            check_between<float>("a local coordinate", box.upper[axis], 0, 1);
        }
    }
}

void check_binding(const Binding& binding, std::size_t vertices, const AnimatedMesh& mesh) {
    const Rig& rig = mesh.model().rig;
    check_starts(binding.starts, vertices, binding.terms.size(), "terms of the binding");
    check_count(binding.frame_offsets.size(), mesh.frame_count() * vertices, "offsets for frames");
    for (const BindingTerm& term : binding.terms) {
        if (term.joint != no_index) check_index(term.joint, rig.joints.size(), "joint");
        if (term.morph_weight != no_index)
            check_index(term.morph_weight, rig.morph_weights.size(), "morph weight");
    }
}

void check_gradients(const Gradients& gradients, std::size_t vertices) {
    check_starts(gradients.starts, vertices, gradients.terms.size(), "terms of the gradients");
    for (const GradientTerm& term : gradients.terms) check_index(term.neighbor, vertices, "vertex");
}

/// Needs are the keys of a map, which a NaN would disorder.
void check_need(const Need& need) {
    const WindClass wind = need.wind.value_or(WindClass{});
    for (const float number : {need.coarse_tolerance, wind.sway, wind.ripple, wind.lean})
        check_between<float>("a number of its motion", number, 0, infinity);
}

}  // namespace

void check_mesh_tree(const MeshTree& tree, const AssetData& asset) {
    const Mesh& mesh = asset.model().mesh;
    check_topology(tree.topology, tree.clusters.size());
    check_count(tree.source_triangles.size(), mesh.triangles.size(), "triangles");
    check_indices(tree.source_triangles, mesh.triangles.size(), "triangle");
    check_clusters(tree.clusters, mesh.positions.size(), mesh.triangles.size(), triangle_bits_of(asset));
}

void check_cage(const Need& need, const std::optional<Cage>& cage, const AssetData& asset) {
    check_need(need);
    if (!cage) {
        const BakeOptions& options = asset.options();
        const bool is_optional = options.deform == Deform::automatic && !options.cage_resolution;
        if (need.coarse_tolerance > 0 || (is_optional && need != Need{})) return;
        fail("it is declined, but the options need it");
    }
    check_between<float>("its error", cage->max_error, 0, infinity);
    check_tetrahedra(*cage);
    check_topology(cage->topology, cage->groups.size());
    check_static_nodes(cage->trees, cage->tetrahedra.size());
    check_pieces(*cage, asset);
    if (need.rig || !cage->binding.starts.empty()) {
        check_binding(cage->binding, cage->rest_vertices.size(), asset.mesh());
    } else {
        check_gradients(cage->gradients, cage->rest_vertices.size());
    }
}

}  // namespace tetray::baked
