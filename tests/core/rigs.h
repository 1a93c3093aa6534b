// Animated meshes for the tests, and a slow way to pose them that shares no code with the library.
#pragma once

#include <vector>

#include "core/fixtures.h"

namespace tetray::test {

/// A sphere whose upper half follows a joint at (0, 1, 0), and which a morph target stretches along x. In two
/// seconds its clip turns the joint a quarter about z and raises the morph's weight to 1.
Model puppet(int steps = 5);

/// The puppet with its joint turned by `degrees` and lifted, and its morph at `stretch`.
Bend puppet_pose(float degrees, float stretch, float lift = 0);

/// A closed sphere with a cache of 11 frames in one second.
Model wobbling_sphere(int steps = 8);

/// Gives each triangle vertices of its own, as flat-shaded files do. The model has no frames.
Model with_loose_triangles(const Model& model);

/// A fine puppet, then a cube that its joint carries rigidly, then a coarse cube whose corners follow the
/// joints at random. The cubes have 12 triangles each, and lie within the puppet's box.
Model puppet_with_props();

/// In double precision. Keys may be steps or linear.
std::vector<Vec3> pose_slowly(const Model& model, std::size_t clip, double time);

}  // namespace tetray::test
