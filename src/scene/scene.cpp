// The public handle, which only passes calls on.
#include "tetray/scene.h"

#include "scene/scene_state.h"

namespace tetray {
namespace {

template <class T>
Copies::Name add_to(SceneState& state, const Asset& asset, Span<const T> transforms) {
    Copies::Name name{};
    state.edit(
        [&](Contents& contents) { name = contents.add(asset, {state.device().backend(), transforms}); });
    return name;
}

}  // namespace

Scene::Scene(const Device& device) : state_(std::make_shared<SceneState>(device)) {}

const Device& Scene::device() const {
    return state_->device();
}

Vec3d Scene::origin() const {
    return state_->read([](Contents& contents) { return contents.origin(); });
}

void Scene::set_origin(Vec3d origin) {
    state_->edit([&](Contents& contents) { contents.set_origin(origin); });
}

Copies Scene::add(const Asset& asset, Span<const Transform> transforms) {
    return {state_, add_to(*state_, asset, transforms)};
}

Copies Scene::add(const Asset& asset, Span<const PreciseTransform> transforms) {
    return {state_, add_to(*state_, asset, transforms)};
}

std::vector<Copies> Scene::copies() const {
    const std::vector<Copies::Name> names = state_->read([](Contents& contents) { return contents.names(); });
    std::vector<Copies> all;
    all.reserve(names.size());
    for (const Copies::Name& name : names) all.push_back({state_, name});
    return all;
}

std::uint32_t Scene::add_material(const Material& material) {
    return state_->read([&](Contents& contents) { return contents.add_material(material); });
}

CommitStats Scene::commit(const CommitOptions& options) {
    return state_->commit(options);
}

std::shared_future<CommitStats> Scene::commit_async(const CommitOptions& options) {
    return state_->commit_async(options);
}

Snapshot Scene::snapshot() const {
    return Snapshot(state_->newest_frame());
}

const std::shared_ptr<const SceneFrame>& Scene::frame(std::shared_ptr<const SceneFrame>& holder) const {
    return holder = state_->committed_frame();
}

}  // namespace tetray
