// The vertices and boxes of those copies of a range that are at one level of detail.
#pragma once

#include <cstdint>

#include "scene/motion.h"
#include "scene/resident.h"
#include "scene/stages.h"

namespace tetray {

class PosedLevel {
public:
    explicit PosedLevel(const Device& device) : device_(device), storage_(device) {}

    /// Makes room for `count` copies. `members` lists them, or is empty if they are all. Returns whether
    /// `range` has changed. A level without copies keeps nothing.
    bool seat(ResidentAsset& resident, const Layout& layout, std::size_t count,
              Span<const std::uint32_t> members);
    bool vacate();

    std::size_t size() const { return size_; }
    ResidentAsset& resident() const { return *resident_; }
    const ResidentForm& form() const { return *form_; }
    const Layout& layout() const { return layout_; }
    Span<Vec3> vertices() const { return vertices_.first(size_ * form_->rest_vertices.size()); }
    std::size_t bytes() const { return storage_.bytes(); }

    void pose(const MotionView& motion) const;
    void refit() const;
    PoseRange range() const;

private:
    bool is_posed() const { return size_ != 0 && layout_.form != Form::rigid; }

    Device device_;
    Storage storage_;
    ResidentAsset* resident_ = nullptr;
    const ResidentForm* form_ = nullptr;
    Layout layout_;
    std::size_t size_ = 0, capacity_ = 0;
    bool has_members_ = false;
    Span<std::uint32_t> members_;
    Span<Vec3> vertices_;
    Span<NodeBounds> bounds_;
    Span<std::uint8_t> is_broken_;
    const NodeBounds* rigid_bounds_ = nullptr;
};

}  // namespace tetray
