#pragma once

#include <cstddef>
#include <vector>

#include "device/staged.h"
#include "scene/scene_frame.h"

namespace tetray {

/// A caller's rays, at least one, where the frame's device can read them. Work that is queued on this thread
/// may outlast it.
class StagedRays {
public:
    StagedRays(const SceneFrame& frame, const Rays& rays);

    const RayReader& reader() const { return reader_; }

private:
    RayReader reader_;
    std::vector<Staged<const std::byte>> parts_;
};

}  // namespace tetray
