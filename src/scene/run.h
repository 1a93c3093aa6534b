// Copies of one asset that move in one way. An `add` makes one run; an edit that sets some of its copies
// apart makes another. Its arrays cover its range, with unused entries for copies that are no longer its own.
#pragma once

#include <memory>
#include <vector>

#include "device/device_array.h"
#include "scene/ids.h"
#include "scene/motion.h"

namespace tetray {

struct PoseInputs {
    explicit PoseInputs(const Backend& backend)
        : joints(backend), morph_weights(backend), vertices(backend), wind_transforms(backend) {}

    /// Each offset is its clip's time at the start of the frame, and each copy's weights sum to one.
    std::vector<Playback> plays;
    DeviceArray<Transform> joints;
    DeviceArray<float> morph_weights;
    DeviceArray<Vec3> vertices;

    /// Wind bends copies as they stood at the commit after it was set, when the scene had this origin.
    DeviceArray<Transform> wind_transforms;
    Vec3d wind_origin{0, 0, 0};
    bool has_moved = true;
    bool has_new_wind = false;
    Stance stance;  ///< Against the wind; it has no axes while it is unknown.

    std::size_t bytes() const {
        return joints.bytes() + morph_weights.bytes() + vertices.bytes() + wind_transforms.bytes();
    }
};

struct Run {
    std::uint64_t serial = 0;  ///< 0 in an unused slot. It is new whenever the asset is.
    std::uint32_t asset = 0;
    IdRange ids;
    std::uint32_t live = 0;
    Motion motion;
    std::unique_ptr<PoseInputs> inputs;  ///< Null while it is still.
};

}  // namespace tetray
