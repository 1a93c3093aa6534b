// Host code does its quaternion and matrix work in glm, in double precision.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "tetray/math.h"

namespace tetray {

inline glm::dvec3 to_glm(Vec3 v) {
    return {v.x, v.y, v.z};
}

inline glm::dquat to_quaternion(Vec4 q) {
    return glm::dquat::wxyz(q.w, q.x, q.y, q.z);
}

inline glm::dmat4 to_glm(const Transform& transform) {
    const auto row = [&](int index) {
        const Vec4 r = transform.rows[index];
        return glm::dvec4(r.x, r.y, r.z, r.w);
    };
    return glm::transpose(glm::dmat4(row(0), row(1), row(2), glm::dvec4(0, 0, 0, 1)));
}

inline Vec3 from_glm(const glm::dvec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline Transform from_glm(const glm::dmat4& matrix) {
    const glm::mat4 m(matrix);
    Transform transform;
    for (int row = 0; row < 3; ++row) transform.rows[row] = {m[0][row], m[1][row], m[2][row], m[3][row]};
    return transform;
}

}  // namespace tetray
