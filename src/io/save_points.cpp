#include <algorithm>

#include "core/fail.h"
#include "io/parts/origin.h"
#include "io/scene_file/origins.h"
#include "io/tables/npy.h"
#include "io/writer.h"
#include "tetray/io.h"

namespace tetray {
namespace {

/// Calls `visit(name, value)` for each field after the position.
template <class Visit>
void for_each_field(const LidarPoint& point, const Visit& visit) {
    visit("float intensity", point.intensity);
    visit("float range", point.range);
    visit("float time", point.time);
    visit("ushort ring", point.beam);
    visit("uint column", point.column);
    visit("uchar return_number", static_cast<std::uint8_t>(point.return_number));
    visit("uchar return_count", static_cast<std::uint8_t>(point.return_count));
    visit("uint instance", point.instance);
    visit("uint id", point.id);
    visit("ushort lidar", point.lidar);
}

void write_ply(Span<const LidarPoint> points, Writer& out) {
    const bool needs_doubles = std::ranges::any_of(
        points, [](const LidarPoint& point) { return reach(point.position) > precise_distance; });
    fmt::format_to(out.text(),
                   "ply\nformat binary_little_endian 1.0\n"
                   "element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n",
                   points.size(), needs_doubles ? "double" : "float");
    for_each_field({}, [&](std::string_view name, auto /*value*/) {
        fmt::format_to(out.text(), "property {}\n", name);
    });
    fmt::format_to(out.text(), "end_header\n");
    for (const LidarPoint& point : points) {
        needs_doubles ? out.bytes(point.position) : out.bytes(to_float(point.position));
        for_each_field(point, [&](std::string_view /*name*/, auto value) { out.bytes(value); });
    }
}

void write_npy(Span<const LidarPoint> points, Writer& out) {
    std::size_t columns = 3;
    for_each_field({}, [&](std::string_view /*name*/, auto /*value*/) { ++columns; });
    write_npy_header(out.stream(), "<f8", {points.size(), columns});
    for (const LidarPoint& point : points) {
        out.bytes(point.position);
        for_each_field(point, [&](std::string_view /*name*/, double value) { out.bytes(value); });
    }
}

}  // namespace

void save_points(Span<const LidarPoint> points, const std::filesystem::path& path) {
    const std::string extension = lower_case_extension(path);
    if (extension != ".ply" && extension != ".npy")
        fail("{}: points are saved as .ply or .npy", path.string());
    Writer out(path);
    extension == ".ply" ? write_ply(points, out) : write_npy(points, out);
    out.finish();
}

}  // namespace tetray
