// The frog's shape and colours.
#include <algorithm>

#include "io/builtin/frog.h"
#include "render/noise.h"

namespace tetray::builtin::frog {
namespace {

struct Ball {
    Vec3 center;
    float radius;
};

constexpr Ball eye{{0.135F, 0.655F, 0.345F}, 0.092F};

/// The hull of two balls.
class Flesh {
public:
    /// It melts into the flesh before it where their distances differ by less than `blend`.
    Flesh(std::uint32_t owner, Ball from, Ball to, float blend)
        : bone(owner),
          from_(from),
          axis_(normalize(to.center - from.center)),
          length_(length(to.center - from.center)),
          slope_(length_ > 0 ? (to.radius - from.radius) / length_ : 0),
          lean_(slope_ / std::sqrt(1 - slope_ * slope_)),
          blend_(blend),
          middle_(mix(from.center, to.center, 0.5F)),
          reach_(length_ / 2 + max(from.radius, to.radius) + blend) {}

    Distance distance(Vec3 point) const {
        const Vec3 offset = point - from_.center;
        const float level = dot(offset, axis_);
        const float along = min(max(level + lean_ * length(offset - axis_ * level), 0), length_);
        const Vec3 outward = offset - axis_ * along;
        const float gap = max(length(outward), std::numeric_limits<float>::min());
        return {gap - from_.radius - slope_ * along, outward * (1 / gap)};
    }

    /// A smooth minimum, whose gradient is continuous.
    void melt_into(Distance& body, Vec3 point) const {
        const float limit = body.value + reach_;
        if (dot(point - middle_, point - middle_) > limit * limit) return;
        const Distance own = distance(point);
        const float share = saturate(0.5F + 0.5F * (body.value - own.value) / blend_);
        body = {mix(body.value, own.value, share) - blend_ * share * (1 - share),
                mix(body.gradient, own.gradient, share)};
    }

    std::uint32_t bone;

private:
    Ball from_;
    Vec3 axis_;
    float length_, slope_, lean_, blend_;
    Vec3 middle_;
    float reach_;
};

std::vector<Flesh> make_flesh() {
    std::vector<Flesh> all;
    const auto add_pair = [&](std::uint32_t bone, Ball from, Ball to, float blend) {
        all.emplace_back(bone, from, to, blend);
        all.emplace_back(mirrored(bone), Ball{mirrored(from.center), from.radius},
                         Ball{mirrored(to.center), to.radius}, blend);
    };
    const auto add_limb = [&](std::uint32_t bone, float from, float to, float blend) {
        add_pair(bone, {pivots[bone].position, from}, {pivots[bone + 1].position, to}, blend);
    };
    const auto add_digit = [&](std::uint32_t bone, float x, float z) {
        const Vec3 root = pivots[bone].position;
        const Ball pad{{root.x + x, 0.04F, root.z + z}, 0.038F};
        add_pair(bone, {root, 0.032F}, {pad.center, 0.027F}, 0.015F);
        add_pair(bone, pad, pad, 0.02F);
    };
    all.emplace_back(pelvis, Ball{{0, 0.25F, -0.32F}, 0.125F}, Ball{{0, 0.29F, -0.19F}, 0.17F}, 0.06F);
    all.emplace_back(spine, Ball{{-0.03F, 0.33F, -0.04F}, 0.205F}, Ball{{0.03F, 0.33F, -0.04F}, 0.205F},
                     0.06F);
    all.emplace_back(chest, Ball{{-0.02F, 0.4F, 0.12F}, 0.18F}, Ball{{0.02F, 0.4F, 0.12F}, 0.18F}, 0.06F);
    add_pair(head, {{0.09F, 0.5F, 0.3F}, 0.135F}, {{0.04F, 0.535F, 0.49F}, 0.065F}, 0.08F);
    add_pair(head, eye, eye, 0.035F);
    add_limb(upper_arm, 0.06F, 0.046F, 0.05F);
    add_limb(forearm, 0.048F, 0.038F, 0.015F);
    add_limb(thigh, 0.11F, 0.066F, 0.04F);
    add_limb(shin, 0.068F, 0.044F, 0.025F);
    add_limb(foot, 0.045F, 0.036F, 0.025F);
    for (const Vec2 tip : {Vec2{-0.14F, 0.08F}, Vec2{-0.02F, 0.18F}, Vec2{0.12F, 0.11F}})
        add_digit(hand, tip.x, tip.y);
    for (const Vec2 tip : {Vec2{-0.05F, 0.19F}, Vec2{0.1F, 0.2F}, Vec2{0.18F, 0.06F}})
        add_digit(toes, tip.x, tip.y);
    return all;
}

const std::vector<Flesh>& flesh() {
    static const std::vector<Flesh> all = make_flesh();
    return all;
}

/// 1 where `value` is below `limit`, with a rim of about one vertex of the finest mesh.
float below(float value, float limit) {
    constexpr float rim = 0.003F;
    return smoothstep(limit + rim, limit - rim, value);
}

Vec3 paint_face(Vec3 color, Vec3 point) {
    constexpr Vec3 ink{0.01F, 0.012F, 0.01F};
    const float smile = 0.5F + 0.12F * (point.z - 0.5F) + 0.05F * smoothstep(0.42F, 0.26F, point.z);
    color = mix(color, ink, below(abs(point.y - smile), 0.005F) * below(0.28F, point.z));
    color = mix(color, ink, below(length(point - Vec3{0.04F, 0.59F, 0.535F}), 0.011F));

    const Vec3 offset = point - eye.center;
    const auto disc = [&](Vec3 toward, float radius) {
        return below(length(offset - normalize(toward) * eye.radius), radius);
    };
    constexpr Vec3 gaze{0.6F, 0.3F, 0.75F};
    color = mix(color, ink, disc(gaze, 0.086F));
    color = mix(color, Vec3{0.95F, 0.55F, 0.04F}, disc(gaze, 0.08F));
    color = mix(color, ink, disc(gaze, 0.052F));
    return mix(color, Vec3{1, 1, 1}, disc({0.45F, 0.55F, 0.8F}, 0.013F));
}

}  // namespace

Distance skin_distance(Vec3 point) {
    const Span<const Flesh> all = flesh();
    Distance body = all.front().distance(point);
    for (const Flesh& part : all.subspan(1)) part.melt_into(body, point);
    return body;
}

std::uint32_t nearest_bone(Vec3 point) {
    return std::ranges::min_element(flesh(), {},
                                    [&](const Flesh& part) { return part.distance(point).value; })
        ->bone;
}

Vec3 skin_color(Vec3 point, Vec3 normal) {
    const float blotch = value_noise(Vec2{point.x + 0.6F * point.y, point.z - 0.4F * point.y} * 17);
    Vec3 color = mix(Vec3{0.36F, 0.6F, 0.05F}, Vec3{0.1F, 0.42F, 0.04F}, smoothstep(-0.1F, 0.9F, normal.y));
    color = mix(
        color, Vec3{0.02F, 0.15F, 0.04F},
        smoothstep(0.66F, 0.72F, blotch) * smoothstep(0, 0.4F, normal.y) * smoothstep(0.3F, 0.2F, point.z));
    color = mix(color, Vec3{0.9F, 0.84F, 0.55F}, smoothstep(-0.1F, -0.45F, normal.y));
    color = mix(color, Vec3{0.95F, 0.33F, 0.04F}, smoothstep(0.13F, 0.07F, point.y));
    return paint_face(color, {abs(point.x), point.y, point.z});
}

}  // namespace tetray::builtin::frog
