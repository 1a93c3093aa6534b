#pragma once

#include <string>

#include "scene_arguments.h"

namespace tetray::cli {

struct ExportCommand {
    SceneArguments scene;
    std::string output;
    bool cage = false;

    void run() const;
};

void add_options(CLI::App& app, ExportCommand& command);

}  // namespace tetray::cli
