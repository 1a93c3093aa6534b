#include "bake/fit/bend_error.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/hash.h"

namespace tetray::fit {
namespace {

/// Errors are taken at the middles of edges and faces. Between those, a quadratic map on a tetrahedron can
/// err by 9/8 as much.
constexpr float between_samples = 1.125F;

/// Of squares. A NaN counts as infinity.
float worse(float known, Vec3 error) {
    return max(known, min(dot(error, error), infinity));
}

Vec3 checked_move(const Deformation& bend, std::size_t pose, Vec3 point) {
    const Vec3 moved = bend.move(pose, point);
    if (!is_in_range(moved))
        fail(
            "in pose {}, the deformation takes ({}, {}, {}) to ({}, {}, {}), which is not finite or is "
            "beyond {}",
            pose, point.x, point.y, point.z, moved.x, moved.y, moved.z, max_coordinate);
    return moved;
}

float error_over(const Deformation& bend, std::size_t pose_count, const std::array<Vec3, 4>& corners) {
    const Vec3 sum = corners[0] + corners[1] + corners[2] + corners[3];
    float square = 0;
    for (std::size_t pose = 0; pose < pose_count; ++pose) {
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

}  // namespace

float bend_error(const Deformation& bend, const std::array<Vec3, 4>& corners) {
    return error_over(bend, bend.pose_count, corners);
}

PosedBend::PosedBend(const Deformation& bend, const Binding& binding, const Trials& trials) : bend_(bend) {
    // How a tetrahedron is stretched and lifted changes slowly from pose to pose.
    constexpr std::size_t most_poses = 48;
    poses_.resize(std::min(most_poses, trials.size()));
    HostPose pose;
    for (std::size_t i = 0; i < poses_.size(); ++i) {
        trials.pose(i * (trials.size() - 1) / std::max<std::size_t>(poses_.size() - 1, 1), pose);
        for (std::uint32_t vertex = 0; vertex + 1 < binding.starts.size(); ++vertex)
            poses_[i].push_back(binding.view().position(pose, vertex));
    }
}

float PosedBend::error(const Tetrahedron& tetrahedron) const {
    // A few bends pick the rig's worst pose, and all are then tried on it.
    const std::size_t few = std::min<std::size_t>(8, bend_.pose_count);
    const auto corners_in = [&](const std::vector<Vec3>& at) {
        return std::array{at[tetrahedron[0]], at[tetrahedron[1]], at[tetrahedron[2]], at[tetrahedron[3]]};
    };
    std::vector<float> errors(poses_.size());
    std::ranges::transform(poses_, errors.begin(),
                           [&](const auto& at) { return error_over(bend_, few, corners_in(at)); });
    return bend_error(bend_, corners_in(poses_[std::ranges::max_element(errors) - errors.begin()]));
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
            const auto at = [&](Vec3 where) {
                return checked_move(bend, hash(i, 3) % bend.pose_count, where);
            };
            square = worse(square, (at(point - offset) + at(point + offset)) / 2 - at(point));
        }
        // The error grows with the square of an edge's length.
        const float cells = std::sqrt(std::sqrt(square) / tolerance) / (2 * step);
        resolution[axis] = cells > 1 ? static_cast<int>(std::ceil(min(cells, most_cells))) : 1;
    }
    return resolution;
}

}  // namespace tetray::fit
