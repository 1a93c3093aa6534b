#include "bake/fit/welds.h"

#include "bake/disjoint_sets.h"
#include "bake/point_index.h"

namespace tetray::fit {
namespace {

/// As a fraction of the diagonal: above the noise of exporters, and a few of a cage's snapping steps.
constexpr float weld_distance = 1e-5F;

/// How far a morph target or a frame may part welded vertices, as a fraction of the diagonal.
constexpr float weld_drift = 1e-4F;

void find_leaders(const AnimatedMesh& mesh, const Features& features, Welds& welds) {
    const Span<const Vec3> rest = mesh.rest_positions();
    const float distance = weld_distance * mesh.diagonal();
    const PointIndex index(rest);
    welds.leaders.assign(rest.size(), no_index);
    for (std::uint32_t vertex = 0; vertex < rest.size(); ++vertex) {
        if (welds.leaders[vertex] == no_index) {
            welds.leaders[vertex] = vertex;
            index.for_each_within(rest[vertex], distance, [&](std::uint32_t other) {
                if (welds.leaders[other] == no_index &&
                    features.move_alike(vertex, other, weld_drift * mesh.diagonal()))
                    welds.leaders[other] = vertex;
            });
        }
        welds.positions.push_back(rest[welds.leaders[vertex]]);
    }
}

}  // namespace

Welds find_welds(const AnimatedMesh& mesh, const Features& features) {
    Welds welds;
    find_leaders(mesh, features, welds);
    const std::vector<Triangle>& triangles = mesh.model().mesh.triangles;
    DisjointSets sets(welds.leaders.size());
    for (const auto& [a, b, c] : triangles) {
        sets.join(welds.leaders[a], welds.leaders[b]);
        sets.join(welds.leaders[a], welds.leaders[c]);
    }
    const DisjointSets::Labels labels = std::move(sets).label();

    const auto only_factor = [&](std::uint32_t vertex) {
        return features.of(vertex).size() == 1 ? features.of(vertex).front().factor : no_index;
    };
    std::vector<std::uint32_t> numbers(labels.count, no_index);
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        std::uint32_t& number = numbers[labels.of[welds.leaders[triangles[i][0]]]];
        if (number == no_index) {
            number = welds.pieces.size();
            welds.pieces.push_back({{}, only_factor(triangles[i][0])});
        }
        Welds::Piece& piece = welds.pieces[number];
        piece.triangles.push_back(i);
        welds.piece_of.push_back(number);
        for (const std::uint32_t vertex : triangles[i]) {
            if (only_factor(vertex) != piece.rigid_factor) piece.rigid_factor = no_index;
        }
    }
    return welds;
}

}  // namespace tetray::fit
