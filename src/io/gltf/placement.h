// Putting one instance of a primitive into the model.
#pragma once

#include <optional>

#include "io/gltf/primitive.h"
#include "io/gltf/skeleton.h"

namespace tetray::gltf {

struct Placement {
    glm::dmat4 transform{1};             ///< Applied to its vertices now.
    std::optional<Run> skin;             ///< The joints that its influences index,
    std::optional<std::uint32_t> joint;  ///< or the one joint that carries all of it.
    std::uint32_t first_morph_weight = 0;
};

/// A triangle that the default pose mirrors is reversed, so that its front stays on the outside.
/// `Rig::influences_per_vertex` must already have its final value.
void append_primitive(const Primitive& primitive, const Placement& placement, const Skeleton& skeleton,
                      Model& model);

}  // namespace tetray::gltf
