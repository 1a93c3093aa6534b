// Closed meshes from a signed distance.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "tetray/model.h"

namespace tetray::builtin {

struct Distance {
    float value;  ///< Negative inside.
    Vec3 gradient;
};

/// Called from many threads.
using DistanceField = std::function<Distance(Vec3)>;

/// Four vertex indices, counter-clockwise when seen from outside.
using Quad = std::array<std::uint32_t, 4>;

struct QuadMesh {
    std::vector<Vec3> positions;
    std::vector<Quad> quads;
};

/// A surface net (Gibson, 1998): one vertex in each grid cell that the surface crosses. `bounds` must clear
/// the surface by a cell. The net is a manifold unless two sheets of the surface share a cell.
QuadMesh surface_net(const DistanceField& field, const Box& bounds, float cell_size);

/// A point of a quad, as a blend of its corners.
struct QuadPoint {
    Quad corners;
    std::array<float, 4> shares;
};

struct Refinement {
    Mesh mesh;                       ///< Positions, triangles and normals.
    std::vector<QuadPoint> sources;  ///< Where on the net each vertex came from.
};

/// Cuts each quad into `cuts` x `cuts` pairs of triangles, and moves their vertices onto the surface.
Refinement refine(const QuadMesh& net, const DistanceField& field, std::uint32_t cuts);

/// Replaces each vertex's value by the mean of its neighbours' and its own. `T` has `+` and `* float`.
template <class T>
void blur(const std::vector<Quad>& quads, std::vector<T>& values) {
    std::vector<T> sums = values;
    std::vector<float> counts(values.size(), 1);
    for (const Quad& quad : quads) {
        for (int i = 0; i < 4; ++i) {
            sums[quad[i]] = sums[quad[i]] + values[quad[(i + 1) % 4]];
            ++counts[quad[i]];
        }
    }
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = sums[i] * (1 / counts[i]);
}

}  // namespace tetray::builtin
