#include "core/fail.h"
#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "tetray/io.h"

namespace tetray {

Model load(const std::filesystem::path& path, const LoadOptions& options) {
    const std::string extension = lower_case_extension(path);
    if (extension != ".gltf" && extension != ".glb") {
        fail("{}: not a model file: the name must end in .gltf or .glb", path.string());
    }
    Model model = gltf::read_gltf(path, options);
    model.name = path.filename().string();
    return model;
}

}  // namespace tetray
