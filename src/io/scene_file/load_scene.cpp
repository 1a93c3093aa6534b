#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "io/baked/is_baked_file.h"
#include "io/files.h"
#include "io/scene_file/model_files.h"
#include "io/scene_file/scene_file.h"
#include "tetray/io.h"
#include "tetray/scene_description.h"

namespace tetray {
namespace {

SceneDescription scene_of_one_model(const std::filesystem::path& path, const LoadOptions& options) {
    ObjectDescription object = load_object(path, options);
    object.transforms.emplace_back();
    if (!object.model->clips.empty()) object.clip = 0;
    return {.objects = {object}, .files = object.model->files};
}

}  // namespace

ObjectDescription load_object(const std::filesystem::path& path, const LoadOptions& options) {
    if (!baked::is_baked_file(path)) return {.model = std::make_shared<const Model>(load(path, options))};
    const auto asset = std::make_shared<const Asset>(load_asset(path));
    return {.model = {asset, &asset->model()}, .bake = asset->options(), .baked = *asset};
}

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
