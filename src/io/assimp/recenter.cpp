#include "io/assimp/recenter.h"

#include "core/fail.h"
#include "io/assimp/source.h"
#include "io/parts/origin.h"

namespace tetray::assimp {

Vec3d recenter(const aiScene& scene, const std::function<std::vector<Vec3d>()>& read_exact) {
    const Span<aiMesh*> meshes(scene.mMeshes, scene.mNumMeshes);
    Box bounds;
    std::size_t count = 0;
    for (const aiMesh* mesh : meshes) {
        count += mesh->mNumVertices;
        // Scanners leave the points that they missed at zero, in no face.
        for (const aiFace& face : Span(mesh->mFaces, mesh->mNumFaces)) {
            if (face.mNumIndices < 3) continue;
            for (const unsigned vertex : Span(face.mIndices, face.mNumIndices))
                bounds.grow(from_assimp(mesh->mVertices[vertex]));
        }
    }
    const Vec3d origin = choose_origin(bounds);
    if (origin == Vec3d{0, 0, 0}) return origin;

    const std::vector<Vec3d> exact = read_exact();
    if (exact.size() != count)
        fail("the file is damaged: it lists {} vertices, but {} were read", exact.size(), count);
    auto next = exact.begin();
    for (const aiMesh* mesh : meshes) {
        for (aiVector3D& vertex : Span(mesh->mVertices, mesh->mNumVertices)) {
            const auto [x, y, z] = to_float(*next++ - origin);
            vertex = {x, y, z};
        }
    }
    return origin;
}

}  // namespace tetray::assimp
