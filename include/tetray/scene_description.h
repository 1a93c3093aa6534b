// A scene as a file or a built-in name describes it, before it is baked. Part of tetray::io.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tetray/asset.h"
#include "tetray/render.h"
#include "tetray/wind.h"

namespace tetray {

/// Copies of one model, and how they move.
struct ObjectDescription {
    std::shared_ptr<const Model> model;  ///< Objects that share a model and its options share one bake.
    BakeOptions bake;
    std::vector<Transform> transforms;
    std::optional<Wind> wind;
    std::optional<std::size_t> clip;
    std::vector<double> clip_offsets;  ///< Seconds added to the clip's time: none, or one for each copy.
};

struct SceneDescription {
    std::vector<ObjectDescription> objects;
    std::optional<Camera> camera;  ///< If absent, the scene is framed.
    Lighting lighting;
};

/// The names that `builtin_scene` knows.
std::vector<std::string> builtin_scene_names();

/// A procedural scene. Throws for an unknown name.
SceneDescription builtin_scene(std::string_view name);

}  // namespace tetray
