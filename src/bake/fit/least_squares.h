// Gives cage vertices the features whose blends come nearest to the mesh's. That needs no poses.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "bake/fit/features.h"
#include "bake/fit/probes.h"

namespace tetray::fit {

/// One cell's share of the normal equations.
struct Moments {
    struct Sum {
        std::uint32_t factor;
        Eigen::Matrix4d by_corner;  ///< A row for each: the probes' features, times their weights on it.
    };

    Eigen::Matrix4d products = Eigen::Matrix4d::Zero();  ///< Of the probes' weights.
    std::vector<Sum> sums;

    Moments() = default;
    Moments(Span<const Probe> probes, const Features& features);
};

struct WeightedCell {
    Tetrahedron vertices;
    const Moments* moments;
    double weight;
};

using VertexFeatures = std::vector<std::vector<Feature>>;

/// In the default pose the result puts each vertex at `rest_vertices`, and it follows any rigid motion
/// exactly.
VertexFeatures solve_features(Span<const WeightedCell> cells, Span<const Vec3> rest_vertices,
                              const Features& features, const AnimatedMesh& mesh);

/// Each cage vertex takes the weights of the nearest mesh vertex, as in Gruen et al.
VertexFeatures nearest_features(Span<const Vec3> rest_vertices, const Features& features,
                                const AnimatedMesh& mesh);

Binding make_binding(const VertexFeatures& vertices, const Features& features, const AnimatedMesh& mesh);

}  // namespace tetray::fit
