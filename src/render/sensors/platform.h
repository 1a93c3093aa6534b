// Where a lidar is at each time.
#pragma once

#include <vector>

#include "core/linear.h"
#include "render/directions.h"
#include "render/sensors/sections.h"
#include "tetray/sensors.h"

namespace tetray {

/// The cosine and the sine of an angle in whole turns, with the same bits on every device.
TETRAY_HD Vec2 on_circle(double turns) {
    const auto half = static_cast<float>(turns - rint(turns)) * half_turn, quarter = half / 2;
    const float quarter_sine = quarter * sinc(quarter);
    const float sine = half * sinc(half), cosine = 1 - 2 * quarter_sine * quarter_sine;
    return {1 - 2 * sine * sine, 2 * sine * cosine};
}

/// A sensor's place and axes in the world.
struct Attitude {
    Vec3d position;
    Vec3 forward, left, up;

    TETRAY_HD Vec3 to_world(Vec3 v) const { return forward * v.x + left * v.y + up * v.z; }
    TETRAY_HD Vec3d to_sensor(Vec3d point) const {
        const Vec3d offset = point - position;
        return {dot(offset, to_double(forward)), dot(offset, to_double(left)), dot(offset, to_double(up))};
    }
};

/// A stretch of even, rigid motion. Times are seconds after `ScanOptions::time`.
struct Leg {
    double time;
    Attitude attitude;  ///< At that time.
    Vec3d velocity;
    Vec3 axis;
    double turns_per_second;

    TETRAY_HD Attitude at(double later) const {
        Attitude moved = attitude;
        moved.position += velocity * (later - time);
        if (turns_per_second == 0) return moved;
        const Vec2 turn = on_circle(turns_per_second * (later - time));
        const auto turned = [&](Vec3 v) {
            return v * turn.x + cross(axis, v) * turn.y + axis * (dot(axis, v) * (1 - turn.x));
        };
        return {moved.position, turned(attitude.forward), turned(attitude.left), turned(attitude.up)};
    }
};

TETRAY_HD Attitude attitude_at(Span<const Leg> legs, double time) {
    return legs[section_of(legs, time, [](const Leg& leg) { return leg.time; })].at(time);
}

/// How far rounding to floats may put a pulse past a time that it was meant to keep.
inline double time_slack(double time) {
    return 4 * roundoff * time;
}

/// Checks the lidar's motion, and gives the legs from one time to another, both after `clock`.
std::vector<Leg> make_legs(const Lidar& lidar, double clock, double first, double last);

}  // namespace tetray
