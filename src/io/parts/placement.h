// Putting one instance of a primitive into the model.
#pragma once

#include <glm/mat4x4.hpp>
#include <optional>

#include "io/parts/primitive.h"

namespace tetray {

/// Consecutive joints, or morph weights, of the rig.
struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

struct Placement {
    glm::dmat4 transform{1};             ///< Applied to its vertices now.
    std::optional<Run> skin;             ///< The joints that its influences index,
    std::optional<std::uint32_t> joint;  ///< or the one joint that carries all of it.
    std::uint32_t first_morph_weight = 0;
};

/// Whether the transform turns right-handed into left-handed.
bool mirrors(const glm::dmat4& transform);

/// A triangle that the default pose mirrors is reversed, so that its front stays on the outside.
/// `Rig::influences_per_vertex` must already have its final value.
void append_primitive(const Primitive& primitive, const Placement& placement,
                      const std::vector<bool>& mirrored_joints, Model& model);

}  // namespace tetray
