// The public handles, which only pass edits on.
#include "tetray/scene.h"

#include "scene/scene_state.h"

namespace tetray {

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
    return scene_->batches[index_].layout().form;
}

std::size_t Copies::tetrahedra() const {
    const Layout& layout = scene_->batches[index_].layout();
    return layout.form == Form::cage ? asset().data().cage(layout.resolution).tetrahedra.size() : 0;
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

CommitStats Scene::commit() {
    return state_->commit();
}

}  // namespace tetray
