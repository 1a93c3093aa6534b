#include "render/sensors/platform.h"

#include <algorithm>

#include "animation/rigid_span.h"
#include "render/camera.h"
#include "render/checks.h"

namespace tetray {
namespace {

void check_in_range(std::string_view name, Vec3d v) {
    if (is_in_range(to_float(v))) return;
    fail("{} is ({}, {}, {}), but each part must be within {:g} of zero", name, v.x, v.y, v.z,
         max_coordinate);
}

Attitude attitude_of(const SensorPose& pose) {
    check_in_range("the lidar's position", pose.position);
    check_direction("the lidar's forward", pose.forward);
    check_direction("the lidar's up", pose.up);
    const Axes axes = axes_looking(pose.forward, pose.up);
    return {pose.position, axes.forward, -axes.right, axes.up};
}

Transform rotation_of(const Attitude& attitude) {
    const auto row = [&](int i) { return Vec4{attitude.forward[i], attitude.left[i], attitude.up[i], 0}; };
    return {{row(0), row(1), row(2)}};
}

Leg leg_between(const SensorPose& from, const SensorPose& to, double clock) {
    const Attitude attitude = attitude_of(from);
    const RigidSpan span(rotation_of(attitude), rotation_of(attitude_of(to)));
    const double seconds = to.time - from.time;
    return {from.time - clock, attitude, (to.position - from.position) / seconds, span.axis,
            span.half_angle / std::numbers::pi / seconds};
}

}  // namespace

std::vector<Leg> make_legs(const Lidar& lidar, double clock, double first, double last) {
    const std::vector<SensorPose>& poses = lidar.poses;
    if (poses.empty()) fail("the lidar has no poses, but needs at least one");
    check_in_range("the lidar's velocity", lidar.velocity);
    check_in_range("the lidar's spin", lidar.spin);
    for (std::size_t key = 0; key < poses.size(); ++key) {
        check_between<double>("the time of a lidar's pose", poses[key].time, -max_coordinate, max_coordinate);
        if (key == 0 || poses[key].time > poses[key - 1].time) continue;
        fail("the lidar's pose {} has the time {}, but must come after the one before, at {}", key,
             poses[key].time, poses[key - 1].time);
    }
    if (poses.size() == 1) {
        return {{poses[0].time - clock, attitude_of(poses[0]), lidar.velocity,
                 normalize(to_float(lidar.spin)), std::sqrt(dot(lidar.spin, lidar.spin)) / 360}};
    }
    if (!(lidar.velocity == Vec3d{0, 0, 0} && lidar.spin == Vec3d{0, 0, 0}))
        fail("the lidar has {} poses, so its velocity and spin must be zero", poses.size());
    const double slack = time_slack(last) + std::abs(clock) * 4 * std::numeric_limits<double>::epsilon();
    if (clock + first < poses.front().time - slack || clock + last > poses.back().time + slack) {
        fail("the lidar sweeps from {:.15g} to {:.15g} s, but its poses span only {} to {} s", clock + first,
             clock + last, poses.front().time, poses.back().time);
    }
    // A trajectory may be far longer than a sweep.
    auto to =
        std::ranges::upper_bound(poses.begin() + 1, poses.end() - 1, clock + first, {}, &SensorPose::time);
    std::vector<Leg> legs{leg_between(to[-1], *to, clock)};
    for (; to + 1 != poses.end() && to->time < clock + last; ++to)
        legs.push_back(leg_between(*to, to[1], clock));
    return legs;
}

}  // namespace tetray
