// A scene as a file or a built-in name describes it, before it is baked. Part of tetray::io.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tetray/asset.h"
#include "tetray/io.h"
#include "tetray/render.h"
#include "tetray/sensors.h"
#include "tetray/wind.h"

namespace tetray {

/// One clip's part in a blend.
struct ClipShare {
    std::size_t clip = 0;
    float weight = 1;  ///< Against the others.
};

/// Copies of one model, and how they move.
struct ObjectDescription {
    std::shared_ptr<const Model> model;  ///< Objects that share a model and its options share one bake.
    BakeOptions bake;
    std::vector<Transform> transforms;
    std::optional<Wind> wind;
    std::optional<std::size_t> clip;
    std::vector<double> clip_offsets;  ///< Seconds added to the clip's time: none, or one for each copy.
    std::vector<double>
        clip_speeds;               ///< Seconds of the clip to one of the clock: none, or one for each copy.
    std::vector<ClipShare> blend;  ///< If given, these all play in place of `clip`.

    /// The blend, or else the clip alone, or nothing.
    std::vector<ClipShare> played_clips() const {
        return blend.empty() && clip ? std::vector{ClipShare{*clip}} : blend;
    }
    /// What a .tetray file held. It is used in place of a new bake while `model` is its model and `bake`
    /// equals its options.
    std::optional<Asset> baked;

    /// If given, the transforms act about `Model::origin`, and place that point relative to this one. It lets
    /// floats describe copies at map coordinates.
    std::optional<Vec3d> origin;
    /// Units a second. The transforms hold at time 0.
    Vec3d velocity{0, 0, 0};
    /// Degrees a second, right-handed, about this axis of the world through each copy's `Model::origin`.
    Vec3d spin{0, 0, 0};
};

/// The parts of a camera that are known when the rest is left to framing. Positions are in the world.
struct FramingHints {
    std::optional<Vec3d> eye;
    std::optional<Vec3d> target;
    std::optional<Vec3> up;
    std::optional<float> fov;
};

struct SceneDescription {
    std::vector<ObjectDescription> objects;
    std::optional<Camera> camera;  ///< If absent, the scene is framed.
    Lighting lighting;
    FramingHints framing;                      ///< Used only without `camera`.
    std::vector<std::filesystem::path> files;  ///< The scene file and the model files that were read.
    Vec3d camera_origin{0, 0, 0};              ///< The point of the world that `camera` is relative to.
    double shutter = 0;  ///< The seconds that a picture lasts: its `CommitOptions::duration`.
    /// One without poses is placed by `AnimatedScene::lidars`.
    std::vector<Lidar> lidars = {};
};

/// Reads a scene file (.toml), makes a built-in scene, or reads a model file as a scene of one copy that
/// plays its first clip. A model file that a scene names many times is read once.
SceneDescription load_scene(const std::filesystem::path& path_or_name, const LoadOptions& options = {});

/// The names that `builtin_scene` knows.
std::vector<std::string> builtin_scene_names();

/// A procedural scene. Throws for an unknown name.
SceneDescription builtin_scene(std::string_view name);

}  // namespace tetray
