// Measures how far a cage leaves the surface from where the rig puts it. Both are affine on each clipped
// polygon, so the largest error lies at a corner.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/binding.h"
#include "bake/trials.h"
#include "core/packed.h"
#include "tetray/asset.h"

namespace tetray::fit {

/// A point of the surface, as the mesh and as the cage place it.
struct Probe {
    Triangle mesh_vertices;
    Vec3 source;
    std::array<float, 4> weights;  ///< On its tetrahedron's vertices. They sum to one.
};

struct Patch {
    Tetrahedron vertices;
    Span<const Probe> probes;
};

/// The largest error in one patch.
struct Worst {
    float distance = 0;
    std::uint32_t pose = 0;
};

/// The mesh in four poses, a lane for each.
struct PoseBlock {
    static constexpr int size = 4;

    std::array<std::uint32_t, size> numbers;
    std::array<HostPose, size> poses;
    std::vector<Vector3<Packed>> positions;

    /// Takes one to four numbers of the trial poses.
    void load(const Trials& trials, Span<const std::uint32_t> chosen);
};

/// Over poses that are at hand.
std::vector<Worst> measure(Span<const Patch> patches, const Binding& binding, Span<const PoseBlock> blocks);

/// Over the trial poses from `first_pose` on.
std::vector<Worst> measure(Span<const Patch> patches, const Binding& binding, const Trials& trials,
                           std::size_t first_pose = 0);

/// From where the rig puts each probe to where the cage does. Empty if no block has the pose.
std::vector<Vec3> residuals(const Patch& patch, const Binding& binding, Span<const PoseBlock> blocks,
                            std::uint32_t pose);

}  // namespace tetray::fit
