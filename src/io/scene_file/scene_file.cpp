#include "io/scene_file/scene_file.h"

#include <algorithm>

#include "io/scene_file/lidars.h"
#include "io/scene_file/objects.h"
#include "io/scene_file/origins.h"
#include "io/scene_file/values.h"

namespace tetray {
namespace {

/// A pinhole camera sees less than a half-space, and more than a line.
constexpr Limits fov_limits{0.001, 179};
constexpr Limits sun_radius_limits{0, 45};
constexpr Limits ripple_limits{0, 100};

std::optional<Vec3> read_color(const TomlTable& table) {
    return read_vector(table, "color", not_negative, Shorthand::one_for_all);
}

void read_camera(const TomlTable& table, SceneDescription& scene) {
    table.allow_only({"eye", "target", "up", "fov", "shutter"});
    read_into(scene.shutter, table, "shutter", shutter_limits);
    const FramingHints given{.eye = read_precise_vector(table, "eye"),
                             .target = read_precise_vector(table, "target"),
                             .up = read_direction(table, "up"),
                             .fov = table.number("fov", fov_limits)};
    if (!given.eye || !given.target) {
        scene.framing = given;
        return;
    }
    scene.camera_origin = origin_near(*given.eye);
    const Vec3 eye = to_float(*given.eye - scene.camera_origin);
    const Vec3 target = to_float(*given.target - scene.camera_origin);
    if (eye == target) table.reject("target", "must differ from the eye");
    const Camera usual;
    scene.camera = {eye, target, given.up.value_or(usual.up), given.fov.value_or(usual.fov)};
}

Sun read_sun(const TomlTable& table) {
    table.allow_only({"direction", "color", "intensity", "radius"});
    Sun sun;
    sun.direction = read_direction(table, "direction").value_or(sun.direction);
    read_into(sun.radius, table, "radius", sun_radius_limits);
    const auto color = read_color(table);
    const auto intensity = table.number("intensity", not_negative);
    if (color || intensity) {
        sun.color = color.value_or(Vec3{1, 1, 1}) * static_cast<float>(intensity.value_or(1));
    }
    return sun;
}

Environment read_environment(const TomlTable& table) {
    table.allow_only({"color"});
    const auto color = read_color(table);
    return color ? Environment{.color = *color} : Environment{.sky = Sky{}};
}

Lighting read_lighting(const TomlTable& root) {
    Lighting named{.sun = std::nullopt, .environment = std::nullopt};
    if (const auto table = root.table("sun")) named.sun = read_sun(*table);
    if (const auto table = root.table("environment")) named.environment = read_environment(*table);
    return named.sun || named.environment ? named : Lighting{};
}

Wind read_wind(const TomlTable& table) {
    table.allow_only({"direction", "up", "frequency", "lean", "ripple", "gustiness", "gust_length",
                      "gust_period", "seed"});
    Wind wind;
    wind.direction = read_direction(table, "direction").value_or(wind.direction);
    wind.up = read_direction(table, "up").value_or(wind.up);
    if (cross(normalize(wind.direction), normalize(wind.up)) == Vec3{0, 0, 0}) {
        table.fail_at("direction", "the wind's direction is parallel to its up, so it would bend nothing");
    }
    read_into(wind.frequency, table, "frequency", not_negative);
    read_into(wind.lean, table, "lean", zero_to_one);
    read_into(wind.ripple, table, "ripple", ripple_limits);
    read_into(wind.gustiness, table, "gustiness", zero_to_one);
    read_into(wind.gust_length, table, "gust_length", positive);
    read_into(wind.gust_period, table, "gust_period", positive);
    read_into(wind.seed, table, "seed", seed_limits);
    return wind;
}

}  // namespace

SceneDescription read_scene_file(const std::filesystem::path& path, const LoadOptions& options) {
    const TomlTable root = TomlTable::read(path);
    root.allow_only({"camera", "sun", "environment", "wind", "lidar", "object"});
    SceneDescription scene{.lighting = read_lighting(root)};
    if (const auto camera = root.table("camera")) read_camera(*camera, scene);
    for (const TomlTable& lidar : root.tables("lidar")) read_lidar(lidar, path.parent_path(), scene);
    const auto wind = root.table("wind");
    ModelFiles models(path.parent_path(), options);
    scene.objects = read_objects(root.tables("object"), wind ? read_wind(*wind) : Wind{}, models);
    std::ranges::copy(models.paths(), std::back_inserter(scene.files));
    scene.files.push_back(path);
    return scene;
}

}  // namespace tetray
