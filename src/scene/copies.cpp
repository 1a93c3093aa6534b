// The edits of the public handle, which only passes them on.
#include "core/fail.h"
#include "scene/scene_state.h"

namespace tetray {

bool Copies::is_stale() const {
    return scene_->read([&](Contents& contents) { return contents.is_stale(name_); });
}

Copies Copies::slice(std::size_t first, std::size_t count) const {
    if (first > size() || count > size() - first)
        fail("{} copies from copy {} on were asked for, but there are only {}", count, first, size());
    return {scene_,
            {name_.serial, name_.group, name_.first + static_cast<std::uint32_t>(first),
             static_cast<std::uint32_t>(count)}};
}

void Copies::set_transforms(Span<const Transform> transforms, std::uint32_t keys) {
    scene_->edit([&](Contents& contents) {
        contents.set_transforms(name_, {scene_->device().backend(), transforms}, keys);
    });
}

void Copies::set_transforms(Span<const PreciseTransform> transforms, std::uint32_t keys) {
    scene_->edit([&](Contents& contents) {
        contents.set_transforms(name_, {scene_->device().backend(), transforms}, keys);
    });
}

void Copies::set_masks(Span<const std::uint32_t> masks) {
    scene_->edit([&](Contents& contents) { contents.set_field(name_, Field::mask, masks, "masks"); });
}

void Copies::set_ids(Span<const std::uint32_t> ids) {
    scene_->edit([&](Contents& contents) { contents.set_field(name_, Field::id, ids, "ids"); });
}

void Copies::set_materials(Span<const std::uint32_t> materials) {
    scene_->edit([&](Contents& contents) { contents.set_materials(name_, materials); });
}

void Copies::set_culling(Culling culling) {
    const auto word = static_cast<std::uint32_t>(culling);
    check_between("the culling", word, 0U, static_cast<std::uint32_t>(Culling::front));
    scene_->edit(
        [&](Contents& contents) { contents.set_field(name_, Field::culling, {&word, 1}, "cullings"); });
}

void Copies::set_asset(const Asset& asset) {
    scene_->edit([&](Contents& contents) { contents.set_asset(name_, asset); });
}

void Copies::remove() {
    scene_->edit([&](Contents& contents) { contents.remove(name_); });
}

void Copies::set_wind(const Wind& wind, double time) {
    scene_->edit([&](Contents& contents) { contents.set_wind(name_, wind, time); });
}

void Copies::set_clip(std::size_t clip, Span<const double> times) {
    scene_->edit([&](Contents& contents) { contents.set_clip(name_, clip, times); });
}

void Copies::set_clips(Span<const Playback> playbacks, double time) {
    scene_->edit([&](Contents& contents) { contents.set_clips(name_, playbacks, time); });
}

void Copies::set_joints(Span<const Transform> joints, Span<const float> morph_weights, std::uint32_t keys) {
    scene_->edit([&](Contents& contents) { contents.set_joints(name_, joints, morph_weights, keys); });
}

void Copies::set_cage_vertices(Span<const Vec3> vertices, std::uint32_t keys) {
    scene_->edit([&](Contents& contents) { contents.set_vertices(name_, Form::cage, vertices, keys); });
}

void Copies::set_vertices(Span<const Vec3> vertices, std::uint32_t keys) {
    scene_->edit([&](Contents& contents) { contents.set_vertices(name_, Form::exact, vertices, keys); });
}

void Copies::set_still() {
    scene_->edit([&](Contents& contents) { contents.set_still(name_); });
}

}  // namespace tetray
