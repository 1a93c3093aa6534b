// The public handles, which only pass edits on.
#include "tetray/scene.h"

#include <algorithm>
#include <limits>

#include "scene/scene_state.h"

namespace tetray {

namespace {

Layout layout_of(const SceneState& scene, std::size_t index) {
    return scene.device.backend().on_host([&] { return scene.batches[index].layout(); });
}

/// The error where there is nothing to measure: 0, or NaN if nothing is known of the poses.
std::optional<float> unmeasured_error(const Batch& batch, const Cage* cage) {
    const Motion& motion = batch.motion();
    if (cage == nullptr || (!motion.is_animated() && !motion.given)) return 0;
    if (motion.rig == RigSource::joints ||
        (motion.given && !batch.asset().options().deformation.move && cage->max_error == 0))
        return std::numeric_limits<float>::quiet_NaN();
    return std::nullopt;
}

}  // namespace

std::uint32_t Copies::first_instance() const {
    return scene_->batches[index_].first_instance();
}

std::size_t Copies::size() const {
    return scene_->batches[index_].size();
}

Asset Copies::asset() const {
    return scene_->batches[index_].asset();
}

Form Copies::form() const {
    return layout_of(*scene_, index_).form;
}

std::size_t Copies::tetrahedra() const {
    const Cage* cage = layout_of(*scene_, index_).cage;
    return cage != nullptr ? cage->tetrahedra.size() : 0;
}

float Copies::max_error() const {
    const Cage* cage = layout_of(*scene_, index_).cage;
    const Motion& motion = scene_->batches[index_].motion();
    if (const auto error = unmeasured_error(scene_->batches[index_], cage)) return *error;
    // Only a fixed cage is not measured as it is baked.
    if (asset().options().cage_resolution && (motion.wind || motion.given))
        return std::ranges::max(triangle_errors());
    return cage->max_error / asset().data().mesh().diagonal();
}

std::vector<float> Copies::triangle_errors() const {
    const Batch& batch = scene_->batches[index_];
    const AssetData& data = batch.asset().data();
    const Cage* cage = layout_of(*scene_, index_).cage;
    const Motion& motion = batch.motion();
    if (const auto error = unmeasured_error(batch, cage))
        return std::vector<float>(data.model().mesh.triangles.size(), *error);
    Need need = motion.need();
    if (motion.wind) need.wind = classify(motion.wind->wind, part_of(scene_->placements.transforms, batch));
    std::vector<float> errors =
        scene_->device.backend().on_host([&] { return data.triangle_errors(*cage, need); });
    for (float& error : errors) error /= data.mesh().diagonal();
    return errors;
}

std::vector<std::uint8_t> Copies::levels() const {
    return scene_->batches[index_].level_of_each();
}

void Copies::set_clips(Span<const Playback> playbacks, double time) {
    scene_->set_clips(index_, playbacks, time);
}

void Copies::set_joints(Span<const Transform> joints, Span<const float> morph_weights) {
    scene_->set_joints(index_, joints, morph_weights);
}

void Copies::set_still() {
    scene_->set_still(index_);
}

void Copies::set_transforms(Span<const Transform> transforms) {
    scene_->set_transforms(index_, transforms);
}

void Copies::set_masks(Span<const std::uint32_t> masks) {
    scene_->set_masks(index_, masks);
}

void Copies::set_wind(const Wind& wind, double time) {
    scene_->set_wind(index_, wind, time);
}

void Copies::set_clip(std::size_t clip, Span<const double> times) {
    scene_->set_clip(index_, clip, times);
}

void Copies::set_cage_vertices(Span<const Vec3> vertices) {
    scene_->set_vertices(index_, Form::cage, vertices);
}

void Copies::set_vertices(Span<const Vec3> vertices) {
    scene_->set_vertices(index_, Form::exact, vertices);
}

Scene::Scene(const Device& device) : state_(std::make_shared<SceneState>(device)) {}

const Device& Scene::device() const {
    return state_->device;
}

Copies Scene::add(const Asset& asset, Span<const Transform> transforms) {
    return {state_, state_->add(asset, transforms)};
}

std::vector<Copies> Scene::copies() const {
    std::vector<Copies> all;
    all.reserve(state_->batches.size());
    for (std::size_t i = 0; i < state_->batches.size(); ++i) all.push_back({state_, i});
    return all;
}

CommitStats Scene::commit(const std::optional<Viewpoint>& viewpoint) {
    return state_->commit(viewpoint);
}

}  // namespace tetray
