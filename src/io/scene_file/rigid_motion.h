// Where the copies of one object are in the world, at any time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tetray/scene.h"
#include "tetray/scene_description.h"

namespace tetray {

/// A copy's place is where its `Model::origin` lies.
class RigidMotion {
public:
    explicit RigidMotion(const ObjectDescription& object);

    /// Adds the copies as they are at time 0. Only an object that moves or has a wind can be placed again.
    Copies add_to(Scene& scene, const Asset& asset, const ObjectDescription& object) const;

    bool has_copies() const { return lower_.x <= upper_.x; }
    bool spins() const { return has_copies() && turn_rate_ != 0; }
    bool moves() const { return spins() || (has_copies() && !(velocity_ == Vec3d{0, 0, 0})); }

    /// Gives the copies their transforms from `time` on, and returns the number of keys.
    std::uint32_t place(Copies& copies, double time, double duration) const;

    /// Leaves the copies at their places of time 0, this share of the way through a turn.
    void turn_on_the_spot(Copies& copies, double share) const;

    /// See `AnimatedScene::longest_duration`.
    double longest_duration(const Copies& copies) const;

    /// The middle of the copies' places.
    Vec3d center(double time) const { return (lower_ + upper_) / 2 + velocity_ * time; }

    /// The nearest point of the box that those places sweep between two times.
    Vec3d nearest_place(Vec3d point, double first_time, double last_time) const;

private:
    /// A step away from time 0.
    struct Key {
        Transform turn;
        Vec3d travel{0, 0, 0};
    };

    Transform turn_by(double degrees) const;
    Vec3d place_of(const Transform& start) const;
    std::vector<PreciseTransform> transforms_at(Span<const Transform> starts, Span<const Key> keys) const;

    std::vector<Transform> starts_;
    std::optional<Vec3d> origin_;
    Vec3d model_origin_, velocity_, spin_;
    double turn_rate_;  ///< Degrees a second.
    Vec3d lower_{infinity, infinity, infinity}, upper_{-infinity, -infinity, -infinity};
    double least_size_ = infinity;  ///< The shortest bounding diagonal of a copy that has a velocity.
};

}  // namespace tetray
