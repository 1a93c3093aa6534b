// From a clip and a time to joints and morph weights.
#pragma once

#include "tetray/rig.h"

namespace tetray {

/// How many numbers one key of a channel sets.
std::size_t values_per_key(const Channel& channel);

/// Writes each joint's matrix and each morph weight at `time` seconds into the looping clip. A clip with no
/// channels gives the default pose.
void sample_clip(const Rig& rig, const Clip& clip, double time, Span<Transform> joints,
                 Span<float> morph_weights);

}  // namespace tetray
