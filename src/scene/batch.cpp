#include "scene/batch.h"

#include "animation/clip.h"
#include "cage/posed_bounds.h"
#include "core/fail.h"

namespace tetray {

Layout choose_layout(const AssetData& asset, const Motion& motion, const Stances& stances) {
    const Deform deform = asset.options().deform;
    const std::string& name = asset.model().name;
    if (motion.given == Form::cage) return {Form::cage, asset.base_resolution()};
    if (motion.clip || motion.given == Form::exact) {
        if (deform != Deform::cage) return {Form::exact};
        fail("{}: {} must be deformed exactly, but deform = cage was asked for", name,
             motion.clip ? "a clip" : "a mesh with given vertices");
    }
    if (!motion.wind)
        return deform == Deform::cage ? Layout{Form::cage, asset.base_resolution()} : Layout{Form::rigid};
    if (deform == Deform::exact) return {Form::exact};
    const std::optional<Resolution> resolution = asset.resolution_for(motion.wind->wind, stances);
    return resolution ? Layout{Form::cage, *resolution} : Layout{Form::exact};
}

Batch::Batch(Device device, ResidentAsset& resident, std::uint32_t first_instance, std::uint32_t size)
    : device_(std::move(device)),
      resident_(&resident),
      first_instance_(first_instance),
      size_(size),
      layout_(choose_layout(resident.asset().data(), motion_, {})) {}

void Batch::set_motion(Motion motion, const Layout& layout) {
    motion_ = std::move(motion);
    layout_ = layout;
    needs_pose_ = true;
}

void Batch::set_given_vertices(const Layout& layout, Span<const Vec3> vertices) {
    Motion motion{.given = layout.form};
    fit_arrays(motion, layout);
    device_.copy(arrays_->vertices.data(), vertices.data(), vertices.size_bytes());
    set_motion(std::move(motion), layout);
}

void Batch::fit_arrays(const Motion& motion, const Layout& layout) {
    if (arrays_ && arrays_->layout == layout && arrays_->has_wind == motion.wind.has_value() &&
        arrays_->motion.has_clip == motion.clip.has_value() &&
        arrays_->motion.has_given_vertices == motion.given.has_value()) {
        return;
    }
    auto arrays = std::make_unique<Arrays>(Arrays{layout, motion.wind.has_value(), Storage(device_)});
    const ResidentForm& form =
        layout.form == Form::cage ? resident_->cage(layout.resolution) : resident_->mesh();
    arrays->form = &form;
    MotionView& view = arrays->motion;
    view = {.first_instance = first_instance_,
            .rest = resident_->rest(),
            .has_given_vertices = motion.given.has_value()};

    Storage& storage = arrays->storage;
    if (layout.form == Form::rigid) {
        arrays->rigid_bounds = resident_->rigid_bounds();
    } else {
        const std::size_t node_count = form.links.size() * size_;
        if (node_count > UINT32_MAX)
            fail("{}: {} copies need {} nodes, but the limit is {}", asset().model().name, size_, node_count,
                 UINT32_MAX);
        const std::size_t vertex_count = form.rest_vertices.size() * size_;
        arrays->vertices = storage.allocate<Vec3>(vertex_count + 1).first(vertex_count);
        arrays->bounds = storage.allocate<NodeBounds>(node_count);
        arrays->is_broken = storage.allocate<std::uint8_t>(size_);
    }
    if (layout.form == Form::cage) {
        view.rest_cage = form.rest_vertices;
        view.gradients = form.gradients;
    }
    if (motion.wind) {
        arrays->sways = storage.allocate<Sway>(size_);
        view.sways = arrays->sways.data();
    }
    if (motion.clip) {
        const Rig& rig = asset().model().rig;
        arrays->joints = storage.allocate<Transform>(rig.joints.size() * size_);
        arrays->morph_weights = storage.allocate<float>(rig.morph_weights.size() * size_);
        view.has_clip = true;
        view.rig = resident_->rig();
        view.joints = arrays->joints.data();
        view.morph_weights = arrays->morph_weights.data();
        view.joints_per_copy = rig.joints.size();
        view.weights_per_copy = rig.morph_weights.size();
    }
    arrays_ = std::move(arrays);
    has_new_arrays_ = true;
}

bool Batch::prepare() {
    if (needs_pose_) fit_arrays(motion_, layout_);
    return std::exchange(has_new_arrays_, false);
}

void Batch::upload_clip(const Motion::TimedClip& clip) {
    const Model& model = asset().model();
    const std::size_t joint_count = model.rig.joints.size();
    const std::size_t weight_count = model.rig.morph_weights.size();
    std::vector<Transform> joints(arrays_->joints.size());
    std::vector<float> weights(arrays_->morph_weights.size());
    tbb::parallel_for(std::size_t{0}, std::size_t{size_}, [&](std::size_t copy) {
        sample_clip(model.rig, model.clips[clip.index], clip.times[clip.times.size() == 1 ? 0 : copy],
                    Span(joints).subspan(copy * joint_count, joint_count),
                    Span(weights).subspan(copy * weight_count, weight_count));
    });
    device_.copy(arrays_->joints.data(), joints.data(), arrays_->joints.size_bytes());
    device_.copy(arrays_->morph_weights.data(), weights.data(), arrays_->morph_weights.size_bytes());
}

void Batch::pose(Span<const Transform> scene_transforms) {
    if (!needs_pose_ || layout_.form == Form::rigid) return;
    const Backend& backend = device_.backend();
    if (motion_.clip) upload_clip(*motion_.clip);
    if (motion_.wind) {
        backend.for_each(
            size_, AimWind{motion_.wind->wind, motion_.wind->time, asset().rest_bounds(), first_instance_,
                           scene_transforms.subspan(first_instance_, size_), arrays_->sways});
    }
    backend.set_to_zero(arrays_->is_broken.data(), size_);
    backend.for_each(arrays_->vertices.size(),
                     PoseVertices{arrays_->motion, arrays_->form->rest_vertices.size(), arrays_->vertices,
                                  arrays_->is_broken});
}

void Batch::refit() {
    if (needs_pose_ && layout_.form != Form::rigid) {
        const ResidentForm& form = *arrays_->form;
        const auto refit_with = [&](const auto& leaf_bounds) {
            refit_on(device_.backend(), form.links, *form.topology, arrays_->bounds, leaf_bounds);
        };
        if (layout_.form == Form::cage) {
            refit_with(GroupBounds{form.clusters, form.contents, arrays_->vertices.data(),
                                   form.rest_vertices.size()});
        } else {
            refit_with(TriangleBounds{form.clusters, arrays_->vertices.data(), form.rest_vertices.size()});
        }
    }
    needs_pose_ = false;
}

PoseRange Batch::range() const {
    const ResidentForm& form = *arrays_->form;
    if (layout_.form == Form::rigid)
        return {first_instance_, form.geometry, {arrays_->rigid_bounds, form.rest_vertices.data()}, 0, 0,
                nullptr};
    return {first_instance_,
            form.geometry,
            {arrays_->bounds.data(), arrays_->vertices.data()},
            form.links.size(),
            form.rest_vertices.size(),
            arrays_->is_broken.data()};
}

}  // namespace tetray
