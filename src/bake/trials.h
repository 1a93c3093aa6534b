// The poses in which a cage's error is measured.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "bake/animated_mesh.h"

namespace tetray {

/// Clip after clip: 60 poses a second, its keys, and some blends with earlier clips. A model without clips
/// gets random poses: joints turned by up to 30 degrees, and morph weights from 0 to 1.
class Trials {
public:
    /// Measuring an hour of clips takes minutes already.
    static constexpr double max_seconds = 3600;

    static double seconds_of(const AnimatedMesh& mesh);

    /// Whether its clips last at most `max_seconds` together.
    static bool can_cover(const AnimatedMesh& mesh) { return seconds_of(mesh) <= max_seconds; }

    /// Throws unless `can_cover(mesh)`.
    explicit Trials(const AnimatedMesh& mesh);

    const AnimatedMesh& mesh() const { return mesh_; }
    std::size_t size() const;
    /// The number of a clip's first pose.
    std::size_t first_of(std::size_t clip) const { return firsts_[clip]; }

    void pose(std::size_t number, HostPose& pose) const;

private:
    void add_clip(std::uint32_t clip);
    void pose_at_random(std::size_t number, HostPose& pose) const;

    const AnimatedMesh& mesh_;
    std::vector<std::array<Play, 2>> plays_;
    std::vector<std::size_t> firsts_;
};

}  // namespace tetray
