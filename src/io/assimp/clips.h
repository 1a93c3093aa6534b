#pragma once

#include "io/assimp/flatten.h"

namespace tetray::assimp {

/// A clip for each take. Its time 0 is the start of the take.
std::vector<Clip> read_clips(const aiScene& scene, const Targets& targets);

}  // namespace tetray::assimp
