#include "scene/rig_poses.h"

namespace tetray {

RigPoses::RigPoses(const Device& device, const AnimatedMesh& mesh, std::size_t copies,
                   std::uint32_t plays_per_copy)
    : device_(device),
      storage_(device),
      copies_(copies),
      plays_per_copy_(plays_per_copy),
      plays_(storage_.allocate<Play>(copies * plays_per_copy)),
      nodes_(storage_.allocate<Transform>(plays_per_copy != 0 ? copies * mesh.model().rig.nodes.size() : 0)
                 .data()) {
    view_.joints_per_copy = mesh.model().rig.joints.size();
    view_.weights_per_copy = mesh.model().rig.morph_weights.size();
    view_.frames_per_copy = mesh.frame_count() != 0 ? 2 * plays_per_copy : 0;
    view_.joints = storage_.allocate<Transform>(copies * view_.joints_per_copy).data();
    view_.morph_weights = storage_.allocate<float>(copies * view_.weights_per_copy).data();
    view_.frames = storage_.allocate<FrameShare>(copies * view_.frames_per_copy).data();
}

void RigPoses::set_plays(Span<const Play> plays) {
    device_.copy(plays_.data(), plays.data(), plays.size_bytes());
}

void RigPoses::set_joints(Span<const Transform> joints, Span<const float> morph_weights) {
    device_.copy(view_.joints, joints.data(), joints.size_bytes());
    device_.copy(view_.morph_weights, morph_weights.data(), morph_weights.size_bytes());
}

void RigPoses::sample(const ClipView& clips) const {
    const SampleClips stage{clips, plays_, plays_per_copy_, nodes_, view_};
    device_.backend().for_each(copies_ * stage.items_per_copy(), stage);
    device_.backend().for_each(copies_, FindJoints{clips, nodes_, view_.joints});
}

}  // namespace tetray
