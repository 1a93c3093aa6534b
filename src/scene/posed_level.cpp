#include "scene/posed_level.h"

#include "cage/posed_bounds.h"
#include "core/fail.h"

namespace tetray {

bool PosedLevel::vacate() {
    const bool had_copies = size_ != 0;
    *this = PosedLevel(device_);
    return had_copies;
}

bool PosedLevel::seat(ResidentAsset& resident, const Layout& layout, std::size_t count,
                      Span<const std::uint32_t> members) {
    if (count == 0) return vacate();
    // As a viewpoint moves, counts drift. Some slack saves an allocation in each frame.
    const std::size_t slack = members.empty() ? 0 : count / 4;
    const bool fits =
        resident_ == &resident && layout_ == layout && count <= capacity_ && capacity_ <= count + 2 * slack;
    if (!fits) {
        PosedLevel fresh(device_);
        fresh.resident_ = &resident;
        fresh.layout_ = layout;
        fresh.capacity_ = count + slack;
        fresh.form_ = layout.form == Form::cage ? &resident.cage(*layout.cage) : &resident.mesh();
        if (layout.form == Form::rigid) {
            fresh.rigid_bounds_ = resident.rigid_bounds();
        } else {
            const std::size_t node_count = fresh.form_->links.size() * fresh.capacity_;
            if (node_count > UINT32_MAX)
                fail("{}: {} copies need {} nodes, but the limit is {}", resident.name(), count, node_count,
                     UINT32_MAX);
            fresh.vertices_ =
                fresh.storage_.allocate<Vec3>(fresh.form_->rest_vertices.size() * fresh.capacity_ + 1);
            fresh.bounds_ = fresh.storage_.allocate<NodeBounds>(node_count);
            fresh.is_broken_ = fresh.storage_.allocate<std::uint8_t>(fresh.capacity_);
            fresh.members_ = fresh.storage_.allocate<std::uint32_t>(fresh.capacity_);
        }
        *this = std::move(fresh);
    }
    size_ = count;
    has_members_ = !members.empty();
    if (is_posed()) device_.copy(members_.data(), members.data(), members.size_bytes());
    return !fits;
}

void PosedLevel::pose(const MotionView& motion) const {
    if (!is_posed()) return;
    device_.backend().set_to_zero(is_broken_.data(), size_);
    device_.backend().for_each(vertices().size(),
                               PoseVertices{motion, has_members_ ? members_.data() : nullptr,
                                            form_->rest_vertices.size(), vertices(), is_broken_});
}

void PosedLevel::refit() const {
    if (!is_posed()) return;
    const auto refit_with = [&](const auto& leaf_bounds) {
        refit_on(device_.backend(), form_->links, *form_->topology,
                 bounds_.first(size_ * form_->links.size()), leaf_bounds);
    };
    if (layout_.form == Form::cage) {
        refit_with(
            GroupBounds{form_->clusters, form_->contents, vertices_.data(), form_->rest_vertices.size()});
    } else {
        refit_with(TriangleBounds{form_->clusters, vertices_.data(), form_->rest_vertices.size()});
    }
}

PoseRange PosedLevel::range() const {
    if (size_ == 0) return {};
    if (!is_posed()) return {form_->geometry, {rigid_bounds_, form_->rest_vertices.data()}, 0, 0, nullptr};
    return {form_->geometry,
            {bounds_.data(), vertices_.data()},
            form_->links.size(),
            form_->rest_vertices.size(),
            is_broken_.data()};
}

}  // namespace tetray
