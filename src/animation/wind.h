// Host-side questions about a wind.
#pragma once

#include <compare>

#include "tetray/asset.h"
#include "tetray/wind.h"

namespace tetray {

/// Throws unless every setting is in its range.
void check_wind(const Wind& wind, double time);

/// The winds that one cage is fitted to: every heading and time, up to a strength. Its numbers are rounded
/// toward the worse, so that a wind which keeps changing needs few cages.
struct WindClass {
    float sway, ripple, lean;
    unsigned up_axes;  ///< The object axes that copies grow along: a bit each for x, -x, y, -y, z and -z.

    friend auto operator<=>(const WindClass&, const WindClass&) = default;
};

/// How some copies stand against a wind's `up`.
struct Stance {
    unsigned up_axes = 0;  ///< As in `WindClass`.
    float stretch = 1;     ///< The most that one is scaled up in height, against its width.

    void add(Vec3 up, Span<const Transform> copies);
};

/// Without copies, it is for one that is not turned.
WindClass classify(const Wind& wind, Stance stance);

/// Bends by the winds of a class, spread evenly over headings and phases, as are the first few of them.
Deformation sample_winds(const WindClass& winds, const Box& rest_bounds);

}  // namespace tetray
