// The arguments that several commands share.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "tetray/asset.h"
#include "tetray/io.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own.
class App;
}

namespace tetray::cli {

/// What all commands on a scene take.
struct SceneArguments {
    std::string scene;
    std::string device = "auto";
    int threads = 0;
    std::optional<Deform> deform;
    std::optional<float> tolerance;
    bool no_alpha = false;
    std::optional<double> time;
    LoadOptions load;
};

void add_scene_options(CLI::App& app, SceneArguments& scene);

/// A required `-o` with one of the extensions, in any letter case.
void add_output(CLI::App& app, std::string& path, const std::array<std::string, 2>& extensions,
                const std::string& help);

}  // namespace tetray::cli
