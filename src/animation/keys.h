// Finds a ray's time among evenly spaced keys. Every step rounds alike on every device.
#pragma once

#include "core/lanes.h"

namespace tetray {

/// A ray's time as a share of the frame, from 0 to 1. NaN counts as 0.
template <class F>
TETRAY_HD F phase_of(F time, float inverse_duration) {
    const F phase = time * F(inverse_duration);
    return select(phase > F(0), min(phase, F(1)), F(0));
}

/// At a key, the last one too, the fraction is 0.
template <class F>
struct KeyTime {
    F key;       ///< A whole number.
    F fraction;  ///< Of the way to the next key.

    TETRAY_HD KeyTime(F phase, unsigned keys) {
        // Adding this much rounds to a whole number.
        const F shift(0x1p23F);
        // A time meant for a key has been rounded four times on its way here.
        const F slack(4 * roundoff);
        const F place = phase * F(static_cast<float>(keys - 1));
        const F nearest = (place + shift) - shift;
        const F snapped = select(abs(place - nearest) <= slack * nearest, nearest, place);
        key = select(nearest > snapped, nearest - F(1), nearest);
        fraction = snapped - key;
    }
};

/// A vertex between two keys. It depends on nothing else, so all triangles around the vertex agree on it.
template <class F>
TETRAY_HD F between_keys(F before, F after, F fraction) {
    return before + (after - before) * fraction;
}

}  // namespace tetray
