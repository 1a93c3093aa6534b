// How far a clip moves a surface in a short time, which says when two copies can share a pose, and when keys
// cannot follow it.
#pragma once

#include <cmath>
#include <vector>

#include "bake/animated_mesh.h"
#include "bake/cage.h"

namespace tetray {

/// A running figure moves about a hundredth of its size in one step.
inline constexpr float clip_steps_per_second = 512;

inline std::size_t clip_step_count(float duration) {
    return static_cast<std::size_t>(duration * clip_steps_per_second) + 1;
}

/// For each step of a clip, the most that a vertex moves within it: of the cage, or without one of the mesh.
std::vector<float> measure_clip_steps(const AnimatedMesh& mesh, const Cage* cage, std::uint32_t clip);

/// The most that a vertex of the mesh moves when a clip starts over.
float measure_loop_jump(const AnimatedMesh& mesh, std::uint32_t clip);

}  // namespace tetray
