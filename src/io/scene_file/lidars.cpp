#include "io/scene_file/lidars.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/files.h"
#include "io/scene_file/values.h"
#include "render/sensors/sweep.h"
#include "tetray/error.h"

namespace tetray {
namespace {

constexpr Limits elevation_limits{-90, 90};
constexpr Limits azimuth_limits{-max_azimuth, max_azimuth};
constexpr Limits seconds{0, longest_sweep};

/// `names` are in the order of the enumerators.
template <class Choice>
void read_choice(Choice& value, const TomlTable& table, std::string_view key,
                 std::initializer_list<std::string_view> names) {
    const auto text = table.text(key);
    if (!text) return;
    const auto* const found = std::ranges::find(names, lower_case(*text));
    if (found == names.end())
        table.reject(key, fmt::format("must be one of {:?}", fmt::join(names.begin(), names.end(), ", ")));
    value = static_cast<Choice>(found - names.begin());
}

void forbid(const TomlTable& table, std::initializer_list<std::string_view> keys,
            std::string_view complaint) {
    for (const std::string_view key : keys) {
        if (table.type(key) != TomlTable::Type::absent) table.reject(key, complaint);
    }
}

/// What the table leaves out stays as in `pose`.
SensorPose read_pose(const TomlTable& table, SensorPose pose) {
    pose.position = read_precise_vector(table, "position").value_or(pose.position);
    pose.forward = read_direction(table, "forward").value_or(pose.forward);
    pose.up = read_direction(table, "up").value_or(pose.up);
    if (const auto target = read_precise_vector(table, "target")) {
        forbid(table, {"forward"}, "cannot be given with a target");
        pose.forward = to_float(*target - pose.position);
        if (max_abs(pose.forward) == 0) table.reject("target", "must differ from the position");
    }
    return pose;
}

std::vector<SensorPose> read_poses(const TomlTable& table) {
    const std::vector<TomlTable> path = table.tables("path");
    if (path.empty()) {
        if (table.type("position") != TomlTable::Type::absent) return {read_pose(table, {})};
        forbid(table, {"forward", "target", "up"},
               "needs a position; without one the lidar stands at the camera");
        return {};
    }
    forbid(table, {"position", "target", "velocity", "spin"}, "cannot be given with a path");
    if (path.size() < 2) table.reject("path", "must have at least two keys");
    std::vector<SensorPose> poses;
    for (const TomlTable& key : path) {
        key.allow_only({"time", "position", "forward", "target", "up"});
        SensorPose pose = read_pose(key, poses.empty() ? read_pose(table, {}) : poses.back());
        const auto time = key.number("time", any_coordinate);
        if (!time) key.fail_at("time", "each key of a lidar's path needs a time");
        if (!poses.empty() && *time <= pose.time)
            key.reject("time", fmt::format("must be above {}", pose.time));
        pose.time = *time;
        poses.push_back(pose);
    }
    return poses;
}

std::vector<Beam> read_listed_beams(const TomlTable& table) {
    std::vector<Beam> beams;
    if (!table.holds_tables("beams")) {
        const std::size_t count = table.list_size("beams");
        if (count == 0)
            table.reject("beams", "must be a count, a list of elevations or of tables, or a file's name");
        for (const double elevation :
             table.numbers("beams", count, elevation_limits).value_or(std::vector<double>()))
            beams.push_back({static_cast<float>(elevation)});
        return beams;
    }
    for (const TomlTable& row : table.tables("beams")) {
        row.allow_only({"elevation", "azimuth", "delay"});
        Beam& beam = beams.emplace_back();
        read_into(beam.elevation, row, "elevation", elevation_limits);
        read_into(beam.azimuth, row, "azimuth", azimuth_limits);
        read_into(beam.delay, row, "delay", seconds);
    }
    return beams;
}

void read_beams(const TomlTable& table, const std::filesystem::path& folder, Lidar& lidar,
                SceneDescription& scene) {
    const TomlTable::Type type = table.type("beams");
    if (type == TomlTable::Type::absent || type == TomlTable::Type::number) {
        auto count = static_cast<std::uint32_t>(lidar.beams.size());
        read_into(count, table, "beams", {1, max_beams, true});
        const std::vector<double> usual{lidar.beams.back().elevation, lidar.beams.front().elevation};
        const auto [lowest, highest] =
            std::ranges::minmax(table.numbers("elevation", 2, elevation_limits).value_or(usual));
        lidar.beams = even_beams(count, static_cast<float>(lowest), static_cast<float>(highest));
        return;
    }
    forbid(table, {"elevation"}, "is only for a count of beams");
    if (type != TomlTable::Type::text) {
        lidar.beams = read_listed_beams(table);
        return;
    }
    lidar.beams = load_beams(scene.files.emplace_back(folder / table.text("beams").value_or("")));
}

}  // namespace

void read_lidar(const TomlTable& table, const std::filesystem::path& folder, SceneDescription& scene) {
    table.allow_only(
        {"position",  "forward",   "target",     "up",      "velocity",         "spin",      "path",
         "pattern",   "beams",     "elevation",  "columns", "azimuth",          "period",    "start",
         "min_range", "max_range", "divergence", "subrays", "range_resolution", "threshold", "returns",
         "keep"});
    Lidar lidar{.poses = read_poses(table)};
    lidar.velocity = read_precise_vector(table, "velocity").value_or(lidar.velocity);
    lidar.spin = read_precise_vector(table, "spin").value_or(lidar.spin);
    read_choice(lidar.pattern, table, "pattern", {"spinning", "raster", "zigzag"});
    read_beams(table, folder, lidar, scene);
    read_into(lidar.columns, table, "columns", {1, max_readings, true});
    if (const auto azimuths = table.numbers("azimuth", 2, azimuth_limits)) {
        lidar.azimuth_from = static_cast<float>(azimuths->front());
        lidar.azimuth_to = static_cast<float>(azimuths->back());
    }
    read_into(lidar.period, table, "period", seconds);
    read_into(lidar.start, table, "start", seconds);
    read_into(lidar.min_range, table, "min_range", not_negative);
    read_into(lidar.max_range, table, "max_range", positive);
    read_into(lidar.divergence, table, "divergence", {0, max_divergence});
    read_into(lidar.subrays, table, "subrays", {1, max_subrays, true});
    read_into(lidar.range_resolution, table, "range_resolution", not_negative);
    read_into(lidar.threshold, table, "threshold", not_negative);
    read_into(lidar.returns, table, "returns", {1, max_returns, true});
    read_choice(lidar.keep, table, "keep", {"first", "strongest", "last"});
    try {
        check_lidar(lidar);
    } catch (const Error& error) {
        table.fail_at("", error.what());
    }
    scene.lidars.push_back(std::move(lidar));
}

}  // namespace tetray
