#include "io/scene_file/rigid_motion.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "core/fail.h"
#include "core/glm_bridge.h"

namespace tetray {
namespace {

constexpr double full_turn = 360;

/// The most degrees from one key to the next. Copies turn the shorter way, so it must be well below a half
/// turn.
constexpr double span_turn = 90;

double norm(Vec3d v) {
    return std::hypot(v.x, v.y, v.z);
}

Vec3d lowest(Vec3d a, Vec3d b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

Vec3d highest(Vec3d a, Vec3d b) {
    return -lowest(-a, -b);
}

Vec3d precise_vector(const Transform& transform, Vec3d v) {
    const auto row = [&](int index) { return dot(to_double(transform.linear_row(index)), v); };
    return {row(0), row(1), row(2)};
}

}  // namespace

RigidMotion::RigidMotion(const ObjectDescription& object)
    : origin_(object.origin),
      model_origin_(object.model->origin),
      velocity_(object.velocity),
      spin_(object.spin),
      turn_rate_(norm(object.spin)) {
    for (const Transform& start : object.transforms) {
        const Vec3d place = place_of(start);
        lower_ = lowest(lower_, place);
        upper_ = highest(upper_, place);
    }
    if (moves() || object.wind) starts_ = object.transforms;
    if (!moves()) return;
    Box rest;
    for (const Vec3 position : object.model->mesh.positions) rest.grow(position);
    for (const Transform& start : starts_) {
        if (const double size = length(start.vector(rest.extent())); size > 0)
            least_size_ = std::min(least_size_, size);
    }
}

Vec3d RigidMotion::place_of(const Transform& start) const {
    return to_double(start.translation()) + (origin_ ? *origin_ : precise_vector(start, model_origin_));
}

Transform RigidMotion::turn_by(double degrees) const {
    if (!spins()) return {};
    const Vec3d axis = spin_ / turn_rate_;
    return from_glm(glm::rotate(glm::dmat4(1), glm::radians(degrees), glm::dvec3(axis.x, axis.y, axis.z)));
}

std::vector<PreciseTransform> RigidMotion::transforms_at(Span<const Transform> starts,
                                                         Span<const Key> keys) const {
    std::vector<PreciseTransform> all;
    all.reserve(starts.size() * keys.size());
    for (const Transform& start : starts) {
        const Vec3d place = place_of(start);
        for (const auto& [turn, travel] : keys) {
            Transform linear = turn * start;
            for (Vec4& row : linear.rows) row.w = 0;
            all.push_back(
                PreciseTransform::moved(linear, place + travel - precise_vector(linear, model_origin_)));
        }
    }
    return all;
}

Copies RigidMotion::add_to(Scene& scene, const Asset& asset, const ObjectDescription& object) const {
    constexpr Vec3d zero{0, 0, 0};
    if (!origin_ || (*origin_ == zero && model_origin_ == zero)) return scene.add(asset, object.transforms);
    return scene.add(asset, transforms_at(object.transforms, std::array{Key{}}));
}

std::uint32_t RigidMotion::place(Copies& copies, double time, double duration) const {
    const double spans = duration > 0 ? std::max(1.0, std::ceil(turn_rate_ * duration / span_turn)) : 0;
    if (spans >= max_keys) {
        fail(
            "{}: a spin of {:g} degrees a second turns by {:g} degrees in {:g} s, but the limit in one frame "
            "is {:g}",
            copies.asset().model().name, turn_rate_, turn_rate_ * duration, duration,
            (max_keys - 1) * span_turn);
    }
    // The clock may be so large that adding a part of the duration to it would round.
    const double first_angle = std::fmod(turn_rate_ * time, full_turn);
    std::vector<Key> keys(static_cast<std::size_t>(spans) + 1);
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const double later = key == 0 ? 0 : duration * static_cast<double>(key) / spans;
        keys[key] = {turn_by(first_angle + turn_rate_ * later), velocity_ * time + velocity_ * later};
    }
    copies.set_transforms(transforms_at(starts_, keys), keys.size());
    return keys.size();
}

void RigidMotion::turn_on_the_spot(Copies& copies, double share) const {
    copies.set_transforms(transforms_at(starts_, std::array{Key{turn_by(share * full_turn)}}));
}

double RigidMotion::longest_duration(const Copies& copies) const {
    if (!moves()) return infinity;
    // A ray tests each copy whose path it crosses, so many copies may each travel only a few times their
    // size.
    constexpr double sizes_for_each = 4, sizes_for_all = 4096;
    const double speed = norm(velocity_);
    const double travel =
        least_size_ * std::max(sizes_for_each, sizes_for_all / static_cast<double>(copies.size()));
    return std::min(travel / speed, 2 * full_turn / turn_rate_);
}

Vec3d RigidMotion::nearest_place(Vec3d point, double first_time, double last_time) const {
    const Vec3d first = velocity_ * first_time, last = velocity_ * last_time;
    return highest(lower_ + lowest(first, last), lowest(point, upper_ + highest(first, last)));
}

}  // namespace tetray
