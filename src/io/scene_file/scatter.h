// Many copies on a rectangle.
#pragma once

#include <cstdint>

#include "core/hash.h"
#include "tetray/math.h"

namespace tetray {

/// A copy's place depends only on the seed and its number, so raising the count moves no earlier copy.
struct Scatter {
    std::uint32_t count = 1;
    Vec2 area{10, 10};  ///< Along x and z.
    std::uint32_t seed = 0;

    /// Turns the copy about y and moves it within the rectangle around `center`.
    Transform place(std::uint32_t copy, Vec3 center) const {
        constexpr float full_turn = 360;
        const Vec3 offset{(draw(copy, Draw::x) - 0.5F) * area.x, 0, (draw(copy, Draw::z) - 0.5F) * area.y};
        return Transform::place(center + offset, {0, draw(copy, Draw::heading) * full_turn, 0});
    }

    /// How far into its clip the copy is at time 0, from 0 to 1.
    float clip_phase(std::uint32_t copy) const { return draw(copy, Draw::clip_phase); }

    /// Where the copy's speed lies in a range, from 0 to 1.
    float speed_share(std::uint32_t copy) const { return draw(copy, Draw::speed); }

private:
    enum class Draw : std::uint8_t { x, z, heading, clip_phase, speed };

    float draw(std::uint32_t copy, Draw what) const {
        return to_unit_interval(hash(hash(seed, static_cast<std::uint32_t>(what)), copy));
    }
};

}  // namespace tetray
