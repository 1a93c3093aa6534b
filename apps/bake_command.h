// The command that writes a model's baked file.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "scene_arguments.h"

namespace tetray::cli {

struct BakeCommand {
    SceneArguments scene;  ///< Its scene is the model.
    std::string output;
    std::optional<float> sway;
    std::optional<std::array<int, 3>> cage_resolution;
    std::optional<CageWeights> weights;
    bool json = false;

    void run() const;
};

/// Turns the options of a command on a scene, which `app` has, into those of a bake.
void add_bake_options(CLI::App& app, BakeCommand& command);

}  // namespace tetray::cli
