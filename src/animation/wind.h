// Host-side questions about a wind.
#pragma once

#include "tetray/wind.h"

namespace tetray {

/// Throws unless every setting is in its range.
void check_wind(const Wind& wind, double time);

/// How a range of copies stands in a wind.
struct Stances {
    unsigned up_axes = 0;  ///< A bit for each object axis that some copy grows along.
    float stretch = 1;     ///< The most that any is scaled along that axis, against another.

    void add(const Transform& to_world, Vec3 up);
};

/// An upper bound on how far a cage of cells of size `cell` leaves a point from where the wind would put it,
/// at any time and heading, for a model of size `extent` that grows along `up_axis`.
float wind_error_bound(const Wind& wind, Vec3 extent, Vec3 cell, int up_axis);

}  // namespace tetray
