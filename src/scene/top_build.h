// Two ways to make the links of a tree over the boxes that are not empty.
#pragma once

#include "bvh/node.h"
#include "device/device_array.h"

namespace tetray {

/// By the surface area heuristic, on the host.
DeviceArray<NodeLinks> build_by_area(const Backend& backend, const DeviceArray<Box>& boxes);

/// By Morton codes, on the device.
DeviceArray<NodeLinks> build_by_codes(const Backend& backend, Span<const Box> boxes);

}  // namespace tetray
