#include "skin.h"

#include <algorithm>

#include "animation/clip.h"

namespace tetray::bench {
namespace {

bool pulls(const Influence& influence) {
    return influence.weight != 0;
}

Skin::Matrix by_columns(const Transform& map) {
    const auto& [x, y, z] = map.rows;
    return {{{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}, {x.w, y.w, z.w, 0}}}};
}

#ifdef __x86_64__
__attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#endif
void blend(const Skin::Matrix* joints, const Influence* influences, std::size_t width, const Vec3* bind,
           Span<Vec3> posed) {
    using Half = float __attribute__((vector_size(sizeof(Skin::Matrix) / 2), may_alias));
    for (std::size_t i = 0; i < posed.size(); ++i) {
        Half xy{}, zw{};
        for (std::size_t k = 0; k < width; ++k, ++influences) {
            const auto* joint = reinterpret_cast<const Half*>(joints + influences->joint);
            xy += joint[0] * influences->weight;
            zw += joint[1] * influences->weight;
        }
        const auto [x, y, z] = bind[i];
        const Half terms = xy * Half{x, x, x, x, y, y, y, y} + zw * Half{z, z, z, z, 1, 1, 1, 1};
        const auto sum = __builtin_shufflevector(terms, terms, 0, 1, 2, 3) +
                         __builtin_shufflevector(terms, terms, 4, 5, 6, 7);
        posed[i] = {sum[0], sum[1], sum[2]};
    }
}

}  // namespace

Skin::Skin(const Asset& asset) : model_(asset.model()), clips_(model_) {
    const Rig& rig = model_.rig;
    const std::size_t count = model_.mesh.positions.size();
    const std::size_t given = rig.influences.empty() ? 0 : rig.influences_per_vertex;
    const auto of = [&](std::size_t vertex) { return Span(rig.influences).subspan(vertex * given, given); };
    for (std::size_t vertex = 0; vertex < count; ++vertex)
        width_ = std::max<std::size_t>(width_, std::ranges::count_if(of(vertex), pulls));
    influences_.resize(count * width_);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        // A vertex that no joint pulls keeps this one, which only places the copy.
        influences_[vertex * width_] = {static_cast<std::uint32_t>(rig.joints.size()), 1};
        std::ranges::copy_if(of(vertex), &influences_[vertex * width_], pulls);
    }
}

Skin::Pose Skin::pose(std::optional<std::size_t> clip, double time, const Transform& to_world) const {
    const Rig& rig = model_.rig;
    thread_local HostPose sampled;
    const std::size_t index = clip.value_or(0);
    const Play play{static_cast<std::uint32_t>(index), 1, loop_time(time, clips_.durations()[index])};
    clips_.sample(Span(&play, clip ? 1 : 0), sampled);
    std::vector<Transform>& joints = sampled.joints;
    joints.emplace_back();
    const std::vector<float>& weights = sampled.morph_weights;
    Pose pose{std::vector<Matrix>(joints.size())};
    std::ranges::transform(joints, pose.joints.begin(),
                           [&](const Transform& joint) { return by_columns(to_world * joint); });
    for (const MorphTarget& target : rig.morph_targets) {
        const float weight = weights[target.weight];
        if (weight == 0) continue;
        if (pose.morphed.empty()) pose.morphed = model_.mesh.positions;
        for (std::size_t i = 0; i < target.position_offsets.size(); ++i)
            pose.morphed[target.first_vertex + i] += target.position_offsets[i] * weight;
    }
    return pose;
}

void Skin::apply(const Pose& pose, std::size_t first, Span<Vec3> posed) const {
    const std::vector<Vec3>& bind = pose.morphed.empty() ? model_.mesh.positions : pose.morphed;
    blend(pose.joints.data(), &influences_[first * width_], width_, &bind[first], posed);
}

std::size_t Skin::bytes() const {
    std::size_t total = Span(influences_).size_bytes();
    for (const MorphTarget& target : model_.rig.morph_targets)
        total += Span(target.position_offsets).size_bytes();
    return total;
}

}  // namespace tetray::bench
