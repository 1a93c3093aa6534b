// The part of fitting that concerns the rig: the binding, and its error in each cell.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bake/fit/cell_mesh.h"

namespace tetray::fit {

/// Rounds of fitting look at a few of the trial poses, and at those that a check of all has found worst.
class RigFit {
public:
    explicit RigFit(const Trials& trials);

    const Welds& welds() const { return welds_; }
    const Binding& binding() const { return binding_; }

    /// Finds a cell's probes and moments.
    void study(StudiedCell& cell) const;

    /// Binds the vertices, and measures the cells in the watched poses.
    void bind(Span<const StudiedCell> cells, Span<const Vec3> rest_vertices, CageWeights weights);
    void measure_in_all_poses(Span<const StudiedCell> cells);
    float error(std::size_t cell) const { return worst_[cell].distance; }

    /// Divides a cell's surface between two copies of it, if parts that do not touch pull it different ways.
    std::optional<std::array<Surface, 2>> split(const StudiedCell& cell, std::size_t index) const;

    /// The latest binding, followed by some of the mesh's own vertices.
    Binding binding_with(Span<const std::uint32_t> mesh_vertices);

    /// The largest error of exact cells in all poses. Welding and rounding cause it.
    float error_of_exact(Span<const Cell> cells, const Binding& binding) const;

private:
    void watch(Span<const std::uint32_t> poses);

    const Trials& trials_;
    Features features_;
    Welds welds_;
    std::vector<PoseBlock> watched_;
    VertexFeatures vertex_features_;
    Binding binding_;
    std::vector<Worst> worst_;
};

}  // namespace tetray::fit
