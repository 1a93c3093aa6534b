// From the arguments that all commands share to a scene on a device.
#pragma once

#include <filesystem>
#include <vector>

#include "commands.h"
#include "tetray/animated_scene.h"

namespace tetray::cli {

using Paths = std::vector<std::filesystem::path>;

/// Replaces the options that the command line gives.
void override_options(const SceneArguments& arguments, BakeOptions& options);

/// Throws if the device is absent.
Device open_device(const SceneArguments& arguments);

struct OpenScene {
    AnimatedScene animated;
    Lighting lighting;
    double shutter = 0;
    double load_ms = 0;
};

/// Loads the scene, gives every object the command line's bake options, and bakes. Throws before baking if
/// one of `outputs` is a file that the scene was read from.
OpenScene open_scene(const SceneArguments& arguments, const Device& device, const Paths& outputs = {});

/// Throws if an output is one of the inputs, under whatever name.
void check_distinct(const Paths& outputs, const Paths& inputs);

}  // namespace tetray::cli
