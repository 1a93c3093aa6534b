#include "bake/fit/cage_errors.h"

#include <tbb/parallel_for.h>

#include "bake/fit/bend_error.h"
#include "bake/fit/probes.h"
#include "cage/tetrahedron.h"

namespace tetray {
namespace {

/// Calls `visit(tetrahedron, leaf, lane)` for each piece, in the order of `source_triangles`.
template <class Visit>
void for_each_piece(const Cage& cage, const Visit& visit) {
    for (std::uint32_t leaf = 0; leaf < cage.trees.leaves.size(); ++leaf) {
        for (std::uint32_t lane = 0; lane < cluster_size && cage.trees.leaves[leaf].corners[lane] != 0;
             ++lane)
            visit(cage.tetrahedron_of(leaf), leaf, lane);
    }
}

}  // namespace

std::vector<float> rig_errors(const Cage& cage, const Trials& trials, std::size_t first_pose) {
    const StaticTrees& trees = cage.trees;
    const CageView view = trees.view([](const auto& array) { return Span(array); });
    const std::vector<Triangle>& triangles = trials.mesh().model().mesh.triangles;
    std::vector<fit::Probe> probes;
    probes.reserve(3 * trees.source_triangles.size());
    std::vector<fit::Patch> patches;
    for_each_piece(cage, [&](std::uint32_t tetrahedron, std::uint32_t leaf, std::uint32_t lane) {
        for (int i = 0; i < 3; ++i) {
            const auto [triangle, u, v] =
                view.to_source(piece_id(leaf, lane), i == 1 ? 1 : 0, i == 2 ? 1 : 0);
            CornerValues<float> weights =
                corner_weights(trees.leaves[leaf].vertex(corner(trees.leaves[leaf].corners[lane], i)));
            for (float& weight : weights) weight /= lattice_steps;
            probes.push_back({triangles[triangle], {1 - u - v, u, v}, weights});
        }
        patches.push_back({cage.tetrahedra[tetrahedron], Span(probes).last(3)});
    });
    std::vector<float> errors(triangles.size());
    const std::vector<fit::Worst> worst = fit::measure(patches, cage.binding, trials, first_pose);
    for (std::size_t i = 0; i < worst.size(); ++i)
        errors[trees.source_triangles[i]] = max(errors[trees.source_triangles[i]], worst[i].distance);
    return errors;
}

std::vector<float> bend_errors(const Cage& cage, const Deformation& bend, const Trials* trials,
                               std::size_t triangle_count) {
    const auto posed =
        trials != nullptr ? std::make_unique<fit::PosedBend>(bend, cage.binding, *trials) : nullptr;
    std::vector<float> by_tetrahedron(cage.tetrahedra.size());
    tbb::parallel_for(std::size_t{0}, by_tetrahedron.size(), [&](std::size_t i) {
        const auto corner = [&](int index) { return cage.rest_vertices[cage.tetrahedra[i][index]]; };
        by_tetrahedron[i] = posed ? posed->error(cage.tetrahedra[i])
                                  : fit::bend_error(bend, {corner(0), corner(1), corner(2), corner(3)});
    });
    std::vector<float> errors(triangle_count);
    std::size_t piece = 0;
    for_each_piece(cage, [&](std::uint32_t tetrahedron, std::uint32_t, std::uint32_t) {
        float& error = errors[cage.trees.source_triangles[piece++]];
        error = max(error, by_tetrahedron[tetrahedron]);
    });
    return errors;
}

}  // namespace tetray
