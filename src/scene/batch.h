// The copies from one `Scene::add`: what was asked of them, and their poses on the device.
#pragma once

#include <optional>
#include <vector>

#include "scene/posed_level.h"
#include "scene/rig_poses.h"

namespace tetray {

class Batch {
public:
    Batch(Device device, Asset asset, ResidentAsset& resident, std::uint32_t first_instance,
          std::uint32_t size);

    const Asset& asset() const { return asset_; }
    std::uint32_t first_instance() const { return first_instance_; }
    std::uint32_t size() const { return size_; }
    const Motion& motion() const { return motion_; }

    /// Of full detail, as the next commit will find it.
    Layout layout() const { return choose_layout(asset_.data(), motion_, resident_->moving_copies); }

    /// Throws, and changes nothing, if the asset cannot move so. `plays_per_copy` is for a new pose of the
    /// rig, which the caller then fills in.
    void set_motion(const Motion& motion, std::optional<std::uint32_t> plays_per_copy = {});
    /// Null unless the rig is posed.
    RigPoses* rig_poses() { return rig_poses_ ? &*rig_poses_ : nullptr; }

    /// Takes the vertices of the cage or the mesh from host or device memory.
    void set_given_vertices(Form form, Span<const Vec3> vertices);

    /// The stages of a commit, in order. They do nothing unless the motion or the levels have changed.
    /// `prepare` takes the copies' transforms on the host, and says whether `seats`, a range or a view has
    /// changed.
    bool prepare(const std::optional<Viewpoint>& viewpoint, Span<const Transform> transforms);
    void pose(Span<const Transform> scene_transforms);
    void refit();

    /// Full detail comes first.
    Span<const PosedLevel> levels() const { return levels_; }
    const Seat* seats() const { return seats_.empty() ? nullptr : device_seats_.data(); }
    const PosedLevel& level_of(std::size_t copy) const {
        return levels_[seats_.empty() ? 0 : seats_[copy].level];
    }
    MotionView motion_view(const PosedLevel& level) const;
    std::vector<std::uint8_t> level_of_each() const;

    std::size_t tetrahedra() const;
    std::size_t bytes() const;

private:
    void seat_at_full_detail(const Layout& layout);
    void seat_by_distance(const Layout& layout, const Viewpoint& viewpoint, Span<const Transform> transforms);

    Device device_;
    Asset asset_;
    ResidentAsset* resident_;
    std::uint32_t first_instance_;
    std::uint32_t size_;
    Motion motion_;
    bool needs_pose_ = true;
    bool has_new_views_ = true;

    std::optional<RigPoses> rig_poses_;
    Storage sway_storage_, seat_storage_;
    Span<Sway> sways_;
    std::vector<PosedLevel> levels_;
    std::vector<Seat> seats_;  ///< Empty if all copies are at full detail.
    Span<Seat> device_seats_;
};

}  // namespace tetray
