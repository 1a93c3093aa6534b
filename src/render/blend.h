// Blending between values.
#pragma once

#include "tetray/math.h"

namespace tetray {

/// Clamps to [0, 1]. NaN gives 0.
TETRAY_HD float saturate(float value) {
    return value > 0 ? min(value, 1.0F) : 0;
}

/// `from` at share 0, `to` at share 1.
template <class T>
TETRAY_HD T mix(T from, T to, float share) {
    return from + (to - from) * share;
}

/// Eases from 0 at `start` to 1 at `end`, which may be the lower of the two.
TETRAY_HD float smoothstep(float start, float end, float value) {
    const float t = saturate((value - start) / (end - start));
    return t * t * (3 - 2 * t);
}

}  // namespace tetray
