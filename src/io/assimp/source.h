// What every step of the conversion from assimp's types needs.
#pragma once

#include <assimp/scene.h>

#include "io/model_file.h"

namespace tetray::assimp {

enum class Format : std::uint8_t { obj, ply, stl, fbx };

struct Source {
    const aiScene& scene;
    Format format;
    Purpose purpose;
    Span<const float> corner_uvs;  ///< u and v for each corner of a PLY file, if its faces hold them.
};

inline Vec3 from_assimp(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

inline Vec4 from_assimp(const aiQuaternion& q) {
    return {q.x, q.y, q.z, q.w};
}

inline Transform from_assimp(const aiMatrix4x4& m) {
    return {{{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}}};
}

}  // namespace tetray::assimp
