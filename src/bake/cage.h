// A mesh cut along a tetrahedral cage: Gruen, Benthin, Kern and McAllister, "Ray Tracing Massive Amounts of
// Animated Geometry" (2026).
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bake/binding.h"
#include "bake/static_tree.h"
#include "cage/gradient.h"
#include "tetray/asset.h"

namespace tetray {

/// The most pieces in one cage. Node and leaf indices then fit in 27 bits, as the CUDA queues need.
inline constexpr std::size_t max_pieces = 130'000'000;

struct Gradients {
    std::vector<std::uint32_t> starts;
    std::vector<GradientTerm> terms;
};

struct Cage {
    std::vector<Vec3> rest_vertices;
    std::vector<Tetrahedron> tetrahedra;
    std::vector<Cluster> groups;  ///< The leaves of `topology`; each holds a run of tetrahedra.
    Topology topology;
    StaticTrees trees;
    Gradients gradients;  ///< Only without a binding.
    Binding binding;
    float max_error = 0;  ///< In the model's units, over the motion that it was fitted to.

    /// The tetrahedron that holds a leaf of `trees`.
    std::uint32_t tetrahedron_of(std::size_t leaf) const {
        const std::uint32_t place = trees.origins[leaf].group;
        return groups[leaf_of(place)].first + lane_of(place);
    }
};

/// Keeps the tetrahedra of the lattice that the mesh passes through. `name` starts error messages.
Cage bake_cage(const RestMesh& mesh, const Lattice& lattice, const std::string& name);

/// Completes a cage that has its vertices, tetrahedra, groups and binding. `bake_tree(tetrahedron,
/// edge_lengths, group)` calls `bake_static_tree`.
void add_trees(Cage& cage, const std::function<StaticTrees(std::uint32_t, Vec3, std::uint32_t)>& bake_tree);

/// Makes a group of the tetrahedra from `first` on.
void add_group(Cage& cage, std::uint32_t first, std::uint32_t count);

/// For each vertex, the least-squares gradient over its edges. It is exact for any affine pose.
Gradients fit_gradients(Span<const Vec3> rest_vertices, Span<const Tetrahedron> tetrahedra);

}  // namespace tetray
