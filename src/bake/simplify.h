// Meshes with fewer triangles, over some of the same vertices, by meshoptimizer.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/cage.h"
#include "bake/trials.h"

namespace tetray {

/// For each of some growing distances, removes what matters by less than about that, at rest and in a few of
/// the trial poses. Alpha-masked triangles stay as they are.
std::vector<std::vector<Triangle>> simplify(const AnimatedMesh& mesh, const RestMesh& rest,
                                            const Trials* trials, Span<const float> distances);

/// A vertex of the full mesh, and a point of the simplified one that stands for it.
struct StandIn {
    std::uint32_t vertex;
    Triangle triangle;
    Vec3 weights;
};

/// One for each vertex that a triangle of `full` uses. Each lies nearby along the surface, and not just in
/// space. Empty if a whole piece of the mesh has vanished.
std::vector<StandIn> find_stand_ins(const RestMesh& full, Span<const Triangle> simplified);

/// A model of its own for some triangles over a model's vertices. `origins` gets, for each of its vertices,
/// the same point on the model's own triangles.
Model submodel(const Model& model, Span<const Triangle> triangles, std::vector<SourcePoint>& origins);

}  // namespace tetray
