// The frog's gaits. They say where the trunk and the feet go, and the limbs bend to suit.
#include "core/glm_bridge.h"
#include "io/builtin/frog.h"
#include "io/builtin/modelling.h"
#include "render/blend.h"

namespace tetray::builtin::frog {
namespace {

/// Where a hand or a foot is, compared with its place at rest.
struct Step {
    Vec3 offset;
    float pitch;  ///< Degrees; positive points the digits down.
};

struct Attitude {
    Vec3 offset;
    std::array<Vec3, upper_arm> turns;  ///< Of each bone of the trunk: degrees about x, y and z.
    std::array<Step, 2> hands, feet;    ///< Left, then right.
};

/// Rises from 0 at `start` to 1, and falls back to 0 at `end`.
float swell(float start, float end, float phase) {
    const float middle = (start + end) / 2;
    return smoothstep(start, middle, phase) * smoothstep(end, middle, phase);
}

Attitude hop(float phase) {
    const float flight = swell(0.18F, 0.86F, phase);
    const float crouch = swell(0, 0.3F, phase) + swell(0.72F, 1, phase);
    const float pitch = 22 * swell(0.5F, 0.92F, phase) - 20 * swell(0.14F, 0.56F, phase);
    const float kick = swell(0.24F, 0.88F, phase);
    const float reach = swell(0.14F, 0.8F, phase);
    const Step hands{{0.06F * reach, 0.6F * reach, 0.2F * swell(0.35F, 0.95F, phase)}, 35 * reach};
    const Step feet{Vec3{-0.24F, 0, -0.72F} * kick + Vec3{0, 0.24F * swell(0.3F, 0.98F, phase), 0},
                    125 * kick};
    return {{0, 0.55F * flight - 0.07F * crouch, 0.12F * flight},
            {{{pitch, 0, 0}, {8 * flight, 0, 0}, {6 * crouch, 0, 0}, {-pitch / 2, 0, 0}}},
            {hands, {mirrored(hands.offset), hands.pitch}},
            {feet, {mirrored(feet.offset), feet.pitch}}};
}

/// Diagonal limbs move together, and the trunk snakes between them.
Attitude walk(float phase) {
    const auto step = [phase](float lag, float stride, float middle) {
        const float own = std::fmod(phase + lag, 1.0F);
        const float lift = swell(0, 0.5F, own);
        return Step{{0, 0.04F * lift, middle - stride * std::cos(full_turn * own)}, 40 * lift};
    };
    const float bend = std::cos(full_turn * phase);
    const float roll = std::sin(full_turn * phase);
    return {{0, 0.035F + 0.015F * std::cos(2 * full_turn * phase), 0},
            {{{10, -12 * bend, -5 * roll},
              {0, 12 * bend, 5 * roll},
              {0, 12 * bend, 5 * roll},
              {-10, -20 * bend, 0}}},
            {step(0, 0.15F, 0.02F), step(0.5F, 0.15F, 0.02F)},
            {step(0.5F, 0.24F, -0.14F), step(0, 0.24F, -0.14F)}};
}

glm::dquat from_degrees(Vec3 angles) {
    return {glm::radians(to_glm(angles))};
}

/// A stance as the place and the rotation of each bone, in the model's space.
class Skeleton {
public:
    explicit Skeleton(const Attitude& stance) {
        places_[pelvis] = to_glm(pivots[pelvis].position + stance.offset);
        rotations_[pelvis] = from_degrees(stance.turns[pelvis]);
        for (std::uint32_t bone = spine; bone < upper_arm; ++bone) {
            follow_parent(bone);
            rotations_[bone] *= from_degrees(stance.turns[bone]);
        }
        for (std::uint32_t side = 0; side < 2; ++side) {
            const std::uint32_t shift = side * bones_per_side;
            place_limb(upper_arm + shift, hand + shift, stance.hands[side]);
            place_limb(thigh + shift, toes + shift, stance.feet[side]);
        }
    }

    Vec3 root() const { return from_glm(places_[pelvis]); }

    glm::quat local_rotation(std::uint32_t bone) const {
        return bone == pelvis ? rotations_[bone]
                              : conjugate(rotations_[pivots[bone].parent]) * rotations_[bone];
    }

private:
    static glm::dvec3 rest_offset(std::uint32_t from, std::uint32_t to) {
        return to_glm(pivots[to].position - pivots[from].position);
    }

    void follow_parent(std::uint32_t bone) {
        const std::uint32_t parent = pivots[bone].parent;
        places_[bone] = places_[parent] + rotations_[parent] * rest_offset(parent, bone);
        rotations_[bone] = rotations_[parent];
    }

    /// Turns a bone the shortest way toward `target`, and takes the next one along.
    void aim(std::uint32_t bone, const glm::dvec3& target) {
        const glm::dvec3 now = rotations_[bone] * rest_offset(bone, bone + 1);
        rotations_[bone] = glm::dquat(normalize(now), normalize(target - places_[bone])) * rotations_[bone];
        follow_parent(bone + 1);
    }

    /// The first two bones bend, by the law of cosines, to bring `last` to its step, or as near as they can.
    void place_limb(std::uint32_t first, std::uint32_t last, const Step& step) {
        const glm::dquat tilt = from_degrees({step.pitch, 0, 0});
        // A tilted hand or foot stands on the tips of its digits.
        constexpr float digit_length = 0.22F;
        const Vec3 tiptoe{0, digit_length * std::sin(glm::radians(min(step.pitch, 90))), 0};
        const glm::dvec3 target =
            to_glm(pivots[last].position + step.offset + tiptoe) + tilt * rest_offset(last, first + 2);
        follow_parent(first);
        const glm::dvec3 upper = rest_offset(first, first + 1), lower = rest_offset(first + 1, first + 2);
        const glm::dvec3 toward = target - places_[first];
        const double cosine = (dot(upper, upper) + dot(toward, toward) - dot(lower, lower)) /
                              (2 * length(upper) * length(toward));
        const glm::dquat swing(normalize(rotations_[first] * (upper + lower)), normalize(toward));
        const glm::dvec3 hinge = swing * rotations_[first] * normalize(cross(lower, upper));
        rotations_[first] = swing * rotations_[first];
        aim(first, places_[first] + glm::angleAxis(std::acos(std::min(cosine, 1.0)), hinge) * toward);
        aim(first + 1, target);
        for (std::uint32_t bone = first + 2; bone <= last; ++bone) rotations_[bone] = tilt;
        // The toes of a raised heel trail behind it.
        if (last > first + 2) rotations_[last] *= from_degrees({step.pitch / 5, 0, 0});
    }

    std::array<glm::dvec3, bone_count> places_;
    std::array<glm::dquat, bone_count> rotations_;
};

Clip record(const char* name, float duration, Attitude (*gait)(float phase)) {
    constexpr int intervals = 32;
    Clip clip{.name = name};
    for (std::uint32_t bone = 0; bone < bone_count; ++bone)
        clip.channels.push_back({.property = Channel::Property::rotation, .target = bone});
    clip.channels.push_back({.property = Channel::Property::translation, .target = pelvis});
    for (int key = 0; key <= intervals; ++key) {
        const auto add_key = [&](Channel& channel, std::initializer_list<float> values) {
            channel.times.push_back(duration * static_cast<float>(key) / intervals);
            channel.values.insert(channel.values.end(), values);
        };
        const Skeleton skeleton(gait(static_cast<float>(key % intervals) / intervals));
        for (std::uint32_t bone = 0; bone < bone_count; ++bone) {
            const glm::quat rotation = skeleton.local_rotation(bone);
            add_key(clip.channels[bone], {rotation.x, rotation.y, rotation.z, rotation.w});
        }
        const Vec3 root = skeleton.root();
        add_key(clip.channels.back(), {root.x, root.y, root.z});
    }
    return clip;
}

}  // namespace

std::vector<Clip> clips() {
    return {record("hop", 1.5F, hop), record("walk", 1.25F, walk)};
}

}  // namespace tetray::builtin::frog
