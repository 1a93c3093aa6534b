#include "core/glm_bridge.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tetray {

Transform Transform::place(Vec3 position, Vec3 rotation, Vec3 scale) {
    // In double precision, so that a quarter turn rounds to zeros that a float cannot tell from exact ones.
    const glm::dquat turn(glm::radians(to_glm(rotation)));
    const glm::dmat4 identity(1);
    return from_glm(glm::translate(identity, to_glm(position)) * glm::mat4_cast(turn) *
                    glm::scale(identity, to_glm(scale)));
}

PreciseTransform PreciseTransform::moved(const Transform& transform, Vec3d offset) {
    PreciseTransform result;
    for (int row = 0; row < 3; ++row) {
        const Vec4 r = transform.rows[row];
        result.rows[row] = {r.x, r.y, r.z, r.w + offset[row]};
    }
    return result;
}

}  // namespace tetray
