// Two ways to make the links of a tree over the boxes that are not empty.
#pragma once

#include "bvh/node.h"
#include "device/device_array.h"

namespace tetray {

struct BuiltLinks {
    DeviceArray<NodeLinks> nodes;
    std::vector<std::uint32_t> level_starts;
};

/// By the surface area heuristic, on the host.
BuiltLinks build_by_area(const Backend& backend, const DeviceArray<Box>& boxes);

/// By Morton codes, on the device.
BuiltLinks build_by_codes(const Backend& backend, Span<const Box> boxes);

}  // namespace tetray
