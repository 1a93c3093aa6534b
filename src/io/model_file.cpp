#include "io/model_file.h"

#include "core/fail.h"
#include "io/assimp/read_with_assimp.h"
#include "io/files.h"
#include "io/gltf/read_gltf.h"

namespace tetray {

ModelFile read_model_file(const std::filesystem::path& path, const LoadOptions& options, Purpose purpose) {
    const std::string extension = lower_case_extension(path);
    if (extension == ".obj" || extension == ".ply" || extension == ".stl" || extension == ".fbx") {
        if constexpr (TETRAY_HAS_ASSIMP) return assimp::read_with_assimp(path, options, purpose);
        fail("{}: this build reads only .gltf and .glb; {} needs a build with assimp (TETRAY_ASSIMP)",
             path.string(), extension);
    }
    if (extension != ".gltf" && extension != ".glb") {
        fail("{}: not a model file: the name must end in .gltf, .glb, .obj, .ply, .stl, .fbx or .tetray",
             path.string());
    }
    ModelFile file{gltf::read_gltf(path, options)};
    if (purpose == Purpose::model) return file;
    file.topology.vertex_count = file.model.mesh.positions.size();
    for (const Triangle& triangle : file.model.mesh.triangles) file.topology.add_face(triangle);
    return file;
}

}  // namespace tetray
