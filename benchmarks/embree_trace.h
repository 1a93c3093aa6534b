// Tetray's rays through Embree, singly or in packets.
#pragma once

#include <embree4/rtcore.h>

#include <cstdint>

#include "tetray/ray.h"

namespace tetray::bench {

/// A packet size is 1, 8 or 16. Both run on the calling thread.
void embree_intersect(RTCScene scene, int packet_size, Span<const Ray> rays, Span<Hit> hits);
void embree_occluded(RTCScene scene, int packet_size, Span<const Ray> rays, Span<std::uint8_t> results);

}  // namespace tetray::bench
