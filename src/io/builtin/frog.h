// The parts of the skinned creature, a frog. It faces along z, so its left is toward +x.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "io/builtin/isosurface.h"

namespace tetray::builtin::frog {

/// The trunk and the left limbs. Those of the right side follow: see `mirrored`.
enum Bone : std::uint32_t { pelvis, spine, chest, head, upper_arm, forearm, hand, thigh, shin, foot, toes };

inline constexpr std::uint32_t bones_per_side = toes + 1 - upper_arm;
inline constexpr std::uint32_t bone_count = upper_arm + 2 * bones_per_side;

constexpr Vec3 mirrored(Vec3 point) {
    return {-point.x, point.y, point.z};
}

/// The right side's match for a bone of the trunk or the left side.
constexpr std::uint32_t mirrored(std::uint32_t bone) {
    return bone < upper_arm ? bone : bone + bones_per_side;
}

struct Pivot {
    std::uint32_t parent;  ///< The pelvis names itself.
    Vec3 position;         ///< At rest, where no bone is turned.
};

inline constexpr std::array<Pivot, bone_count> pivots = [] {
    std::array<Pivot, bone_count> all{{{pelvis, {0, 0.27F, -0.26F}},
                                       {pelvis, {0, 0.33F, -0.1F}},
                                       {spine, {0, 0.39F, 0.08F}},
                                       {chest, {0, 0.47F, 0.23F}},
                                       {chest, {0.19F, 0.37F, 0.16F}},
                                       {upper_arm, {0.35F, 0.22F, 0.14F}},
                                       {forearm, {0.27F, 0.055F, 0.31F}},
                                       {pelvis, {0.13F, 0.26F, -0.32F}},
                                       {thigh, {0.5F, 0.35F, -0.1F}},
                                       {shin, {0.43F, 0.11F, -0.5F}},
                                       {foot, {0.57F, 0.05F, -0.24F}}}};
    for (std::uint32_t bone = upper_arm; bone <= toes; ++bone)
        all[mirrored(bone)] = {mirrored(all[bone].parent), mirrored(all[bone].position)};
    return all;
}();

/// The distance to the skin, at rest.
Distance skin_distance(Vec3 point);

/// The bone whose flesh is nearest.
std::uint32_t nearest_bone(Vec3 point);

Vec3 skin_color(Vec3 point, Vec3 normal);

/// "hop" and "walk", for nodes that are the bones.
std::vector<Clip> clips();

}  // namespace tetray::builtin::frog
