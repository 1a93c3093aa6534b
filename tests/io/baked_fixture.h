// Small models of each kind, and the hits of their assets.
#pragma once

#include <string>
#include <vector>

#include "core/fixtures.h"

namespace tetray::test {

/// Spheres with one clip. The skin's weights do not sum to one.
Model skinned_sphere(int steps);
Model morphing_sphere(int steps);
Model cached_sphere(int steps);

/// A sphere with every attribute, and holes from a texture.
Model masked_sphere(int steps);

/// Of one copy that plays its first clip, if it has one, in a wind of this sway, if that is not zero.
/// Surfaces are looked up too, so that all that was baked is read.
std::vector<Hit> hits_of(const Asset& asset, float sway, std::size_t rays = 1000);

}  // namespace tetray::test
