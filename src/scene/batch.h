// The copies from one `Scene::add`: what was asked of them, and their poses on the device.
#pragma once

#include <optional>
#include <vector>

#include "scene/resident.h"
#include "scene/stages.h"
#include "tetray/scene.h"

namespace tetray {

/// How the copies move. Edits change this; a commit acts on it.
struct Motion {
    struct TimedWind {
        Wind wind;
        double time;
    };
    struct TimedClip {
        std::size_t index;
        std::vector<double> times;  ///< One for all copies, or one for each.
    };

    std::optional<TimedWind> wind;
    std::optional<TimedClip> clip;
    std::optional<Form> given;  ///< The caller has supplied the vertices of this form.
};

/// A form, and for a cage which one.
struct Layout {
    Form form = Form::rigid;
    Resolution resolution{};

    friend bool operator==(const Layout&, const Layout&) = default;
};

/// Throws if the asset cannot move so.
Layout choose_layout(const AssetData& asset, const Motion& motion, const Stances& stances);

class Batch {
public:
    Batch(Device device, ResidentAsset& resident, std::uint32_t first_instance, std::uint32_t size);

    const Asset& asset() const { return resident_->asset(); }
    std::uint32_t first_instance() const { return first_instance_; }
    std::uint32_t size() const { return size_; }
    const Motion& motion() const { return motion_; }
    const Layout& layout() const { return layout_; }

    void set_motion(Motion motion, const Layout& layout);

    /// Takes the vertices of the cage or the mesh from host or device memory.
    void set_given_vertices(const Layout& layout, Span<const Vec3> vertices);

    /// The stages of a commit, in order. Each does nothing unless the motion has been set since the last one.
    /// `prepare` says whether `range` or `motion_view` has changed.
    bool prepare();
    void pose(Span<const Transform> scene_transforms);
    void refit();

    PoseRange range() const;
    const MotionView& motion_view() const { return arrays_->motion; }
    std::size_t tetrahedra() const { return arrays_->form->tetrahedra * size_; }
    std::size_t bytes() const { return arrays_->storage.bytes(); }

private:
    /// Everything on the device whose size depends on how the copies move.
    struct Arrays {
        Layout layout;
        bool has_wind;
        Storage storage;
        const ResidentForm* form = nullptr;
        MotionView motion;
        Span<Vec3> vertices;
        Span<NodeBounds> bounds;
        Span<std::uint8_t> is_broken;
        Span<Sway> sways;
        Span<Transform> joints;
        Span<float> morph_weights;
        const NodeBounds* rigid_bounds = nullptr;
    };

    void fit_arrays(const Motion& motion, const Layout& layout);
    void upload_clip(const Motion::TimedClip& clip);

    Device device_;
    ResidentAsset* resident_;
    std::uint32_t first_instance_;
    std::uint32_t size_;
    Motion motion_;
    Layout layout_;
    bool needs_pose_ = true;
    bool has_new_arrays_ = false;
    std::unique_ptr<Arrays> arrays_;
};

}  // namespace tetray
