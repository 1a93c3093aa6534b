// The joints, morph weights and frames of a range of copies, on the device.
#pragma once

#include <cstdint>

#include "scene/resident.h"
#include "scene/stages.h"

namespace tetray {

class RigPoses {
public:
    /// With no plays, the caller supplies the joints.
    RigPoses(const Device& device, const AnimatedMesh& mesh, std::size_t copies,
             std::uint32_t plays_per_copy);

    std::uint32_t plays_per_copy() const { return plays_per_copy_; }
    const RigPosesView& view() const { return view_; }
    std::size_t bytes() const { return storage_.bytes(); }

    /// Arrays are copy after copy, in host or device memory.
    void set_plays(Span<const Play> plays);
    void set_joints(Span<const Transform> joints, Span<const float> morph_weights);

    /// Turns the plays into poses.
    void sample(const ClipView& clips) const;

private:
    Device device_;
    Storage storage_;
    std::size_t copies_;
    std::uint32_t plays_per_copy_;
    Span<Play> plays_;
    Transform* nodes_;
    RigPosesView view_;
};

}  // namespace tetray
