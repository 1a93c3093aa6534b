#include "io/gltf/read_gltf.h"

#include "core/fail.h"
#include "io/files.h"
#include "io/gltf/clips.h"
#include "io/gltf/extensions.h"
#include "io/gltf/flatten.h"
#include "io/gltf/recenter.h"
#include "io/gltf/uri.h"
#include "io/parts/origin.h"

namespace tetray::gltf {
namespace {

Model read_model(const Document& document) {
    check_required_extensions(document);
    Hierarchy hierarchy = read_hierarchy(document);
    Model model;
    MaterialTable materials(document);
    Skeleton skeleton(document, hierarchy, model.rig);
    FileMeshes meshes = read_scene_meshes(document, hierarchy, materials);
    flatten(document, hierarchy, meshes, skeleton, model);
    if (const Vec3d origin = choose_origin(default_bounds(model, skeleton)); origin != Vec3d{0, 0, 0}) {
        recenter(hierarchy, origin);
        model = {.origin = origin};
        skeleton = Skeleton(document, hierarchy, model.rig);
        flatten(document, hierarchy, meshes, skeleton, model);
    }
    meshes.clear();  // Clips and images need the memory.
    model.clips = read_clips(document, skeleton, model.rig);
    model.materials = materials.materials();
    model.images = materials.decode_images();
    return model;
}

}  // namespace

Model read_gltf(const std::filesystem::path& path, const LoadOptions& options) {
    const std::string file = read_file(path);
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    return within(path.string(), [&] {
        const Document document(file, folder, options);
        Model model = read_model(document);
        model.files = {path};
        for (const std::string_view array : {"buffers", "images"}) {
            for (const Json& item : document[array].elements()) {
                const std::filesystem::path named = item["uri"] ? named_file(item["uri"], folder) : "";
                if (!named.empty()) model.files.push_back(named);
            }
        }
        return model;
    });
}

}  // namespace tetray::gltf
