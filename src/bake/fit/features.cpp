#include "bake/fit/features.h"

#include <algorithm>
#include <map>

namespace tetray::fit {

void FeatureSum::add(const Feature& feature, float weight) {
    auto place = std::ranges::lower_bound(terms, feature.factor, {}, &Feature::factor);
    if (place == terms.end() || place->factor != feature.factor)
        place = terms.insert(place, {feature.factor, {}});
    place->vector = place->vector + feature.vector * weight;
}

Features::Features(const AnimatedMesh& mesh) {
    const RigView rig = mesh.rig();
    const HostPose& rest = mesh.default_pose();
    std::map<Factor, std::uint32_t> numbers;
    FeatureSum sum;
    const auto add = [&](const Factor& factor, Vec3 v, float w, float weight) {
        const auto [entry, is_new] = numbers.try_emplace(factor, factors_.size());
        if (is_new) factors_.push_back(factor);
        sum.add({entry->second, {v.x, v.y, v.z, w}}, weight);
    };
    const std::size_t count = rig.bind_positions.size();
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const auto add_joint = [&](std::uint32_t joint, float weight) {
            add({joint}, rig.morphed(rest, vertex), 1, weight);
            for (const MorphOffset& offset : rig.offsets_of(vertex))
                add({joint, offset.weight}, offset.position, 0, weight);
        };
        sum.terms.clear();
        for (const Influence& influence : rig.influences.subspan(
                 std::size_t{vertex} * rig.influences_per_vertex, rig.influences_per_vertex)) {
            if (influence.weight != 0) add_joint(influence.joint, influence.weight);
        }
        if (sum.terms.empty()) add_joint(no_index, 1);
        for (std::uint32_t frame = 0; frame * count < rig.frame_offsets.size(); ++frame) {
            const Vec3 offset = rig.frame_offsets[frame * count + vertex];
            if (max_abs(offset) != 0) add({.frame = frame}, offset, 0, 1);
        }
        features_.insert(features_.end(), sum.terms.begin(), sum.terms.end());
        starts_.push_back(features_.size());
    }
}

bool Features::move_alike(std::uint32_t a, std::uint32_t b, float distance) const {
    constexpr float weight_noise = 2.0F / 255;
    FeatureSum difference{{of(a).begin(), of(a).end()}};
    for (const Feature& feature : of(b)) difference.add(feature, -1);
    return std::ranges::all_of(difference.terms, [&](const Feature& term) {
        const auto [x, y, z, w] = term.vector;
        return factors_[term.factor].is_base() ? abs(w) <= weight_noise : max_abs(Vec3{x, y, z}) <= distance;
    });
}

}  // namespace tetray::fit
