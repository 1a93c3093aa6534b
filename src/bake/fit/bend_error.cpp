#include "bake/fit/bend_error.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"

namespace tetray::fit {
namespace {

/// Errors are taken at the middles of edges and faces. Between those, a quadratic map on a tetrahedron can
/// err by 9/8 as much.
constexpr float between_samples = 1.125F;

/// A NaN counts as infinity.
float worse(float known, Vec3 error) {
    return max(known, min(dot(error, error), infinity));
}

}  // namespace

float bend_error(const Deformation& bend, const std::array<Vec3, 4>& corners) {
    const Vec3 sum = corners[0] + corners[1] + corners[2] + corners[3];
    float square = 0;
    for (std::size_t pose = 0; pose < bend.pose_count; ++pose) {
        std::array<Vec3, 4> posed;
        for (int i = 0; i < 4; ++i) posed[i] = bend.move(pose, corners[i]);
        const Vec3 posed_sum = posed[0] + posed[1] + posed[2] + posed[3];
        for (int i = 0; i < 4; ++i) {
            square = worse(square, bend.move(pose, (sum - corners[i]) / 3) - (posed_sum - posed[i]) / 3);
            for (int j = 0; j < i; ++j)
                square =
                    worse(square, bend.move(pose, (corners[i] + corners[j]) / 2) - (posed[i] + posed[j]) / 2);
        }
    }
    return between_samples * std::sqrt(square);
}

Resolution lattice_for(const Deformation& bend, const Box& bounds, float tolerance) {
    constexpr int most_cells = 32;
    constexpr std::uint32_t sample_count = 1 << 14;
    // Short, so that no ripple fits in it, yet long against rounding.
    constexpr float step = 1.0F / 64;

    const Vec3 extent = bounds.extent();
    Resolution resolution;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 offset = Vec3{axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0} * extent;
        float square = 0;
        for (std::uint32_t i = 0; i < sample_count; ++i) {
            const auto random = [i](std::uint32_t salt) {
                return step + (1 - 2 * step) * to_unit_interval(hash(i, salt));
            };
            const Vec3 point = bounds.lower + extent * Vec3{random(0), random(1), random(2)};
            const auto at = [&](Vec3 where) { return bend.move(hash(i, 3) % bend.pose_count, where); };
            square = worse(square, (at(point - offset) + at(point + offset)) / 2 - at(point));
        }
        // The error grows with the square of an edge's length.
        const float cells = std::sqrt(std::sqrt(square) / tolerance) / (2 * step);
        resolution[axis] = cells > 1 ? static_cast<int>(std::ceil(min(cells, most_cells))) : 1;
    }
    return resolution;
}

}  // namespace tetray::fit
