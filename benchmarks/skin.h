// Morphing and linear blend skinning for the refit baseline.
#pragma once

#include <cstdint>
#include <vector>

#include "animation/clip.h"
#include "tetray/asset.h"

namespace tetray::bench {

class Skin {
public:
    /// A joint's map to the world: four columns of four numbers, which blend as one vector.
    struct alignas(64) Matrix {
        std::array<Vec4, 4> columns;
    };

    struct Pose {
        std::vector<Matrix> joints;
        std::vector<Vec3> morphed;  ///< Empty if no morph target is at work.
    };

    /// The asset must outlive the skin.
    explicit Skin(const Asset& asset);

    /// Without a clip, the default pose.
    Pose pose(std::optional<std::size_t> clip, double time, const Transform& to_world) const;

    /// Writes the vertices from `first` on, in world space.
    void apply(const Pose& pose, std::size_t first, Span<Vec3> posed) const;

    std::size_t bytes() const;

private:
    const Model& model_;
    ClipTable clips_;
    /// Influences for each vertex: as many as the busiest has, so that the loop over them never mispredicts.
    std::size_t width_ = 1;
    std::vector<Influence> influences_;
};

}  // namespace tetray::bench
