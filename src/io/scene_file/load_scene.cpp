#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "io/files.h"
#include "io/scene_file/scene_file.h"
#include "tetray/io.h"
#include "tetray/scene_description.h"

namespace tetray {
namespace {

SceneDescription scene_of_one_model(const std::filesystem::path& path, const LoadOptions& options) {
    ObjectDescription object;
    object.model = std::make_shared<const Model>(load(path, options));
    object.transforms.emplace_back();
    if (!object.model->clips.empty()) object.clip = 0;
    return {.objects = {object}, .files = object.model->files};
}

}  // namespace

SceneDescription load_scene(const std::filesystem::path& path_or_name, const LoadOptions& options) {
    const std::vector<std::string> names = builtin_scene_names();
    if (std::ranges::count(names, path_or_name.string()) != 0) return builtin_scene(path_or_name.string());

    const std::string extension = lower_case_extension(path_or_name);
    if (extension == ".toml") return read_scene_file(path_or_name, options);
    std::error_code ignored;
    if (extension.empty() && !std::filesystem::is_regular_file(path_or_name, ignored)) {
        fail("\"{}\" is neither a file nor a built-in scene ({})", path_or_name.string(),
             fmt::join(names, ", "));
    }
    return scene_of_one_model(path_or_name, options);
}

}  // namespace tetray
