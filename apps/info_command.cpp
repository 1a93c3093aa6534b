// The commands that only describe: info and devices.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "summary.h"

namespace tetray::cli {
namespace {

using Json = nlohmann::ordered_json;

/// The lower and the upper corner, in the world.
using Corners = std::array<std::array<double, 3>, 2>;

/// Each coordinate comes from the commit whose origin lies nearest to it. `bounds` is the last commit's.
std::optional<Corners> world_bounds(AnimatedScene& animated, double time, const Box& bounds) {
    if (bounds.is_empty()) return std::nullopt;
    Corners corners{};
    std::array<std::array<float, 3>, 2> distances{
        {{infinity, infinity, infinity}, {infinity, infinity, infinity}}};
    const auto add = [&](const Box& box) {
        const Vec3d origin = animated.scene().origin();
        for (int side = 0; side < 2; ++side) {
            for (int axis = 0; axis < 3; ++axis) {
                const float offset = (side == 0 ? box.lower : box.upper)[axis];
                if (abs(offset) >= distances[side][axis]) continue;
                distances[side][axis] = abs(offset);
                corners[side][axis] = origin[axis] + offset;
            }
        }
    };
    add(bounds);
    const std::size_t objects = animated.scene().copies().size();
    for (std::size_t object = 0; object < objects; ++object) {
        if (animated.move_origin_to(object, time)) add(animated.pose(time).bounds);
    }
    return corners;
}

/// Six digits, or as many as show thousandths.
std::string to_text(const std::array<double, 3>& corner) {
    std::vector<std::string> texts;
    texts.reserve(corner.size());
    for (const double value : corner)
        texts.push_back(std::abs(value) < 1000 ? fmt::format("{:g}", value) : fmt::format("{:.3f}", value));
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

Json to_json(const Copies& copies) {
    const Asset asset = copies.asset();
    Json clips = Json::array();
    for (const Clip& clip : asset.model().clips)
        clips.push_back({{"name", clip.name}, {"duration", clip.duration()}});
    return {{"model", asset.model().name},
            {"copies", copies.size()},
            {"first_instance", copies.first_instance()},
            {"form", name_of(copies.form())},
            {"triangles", asset.model().mesh.triangles.size()},
            {"tetrahedra", copies.tetrahedra()},
            {"max_error", copies.max_error()},
            {"clips", clips}};
}

void print_json(const Scene& scene, const CommitStats& stats, const std::optional<Corners>& bounds) {
    Json objects = Json::array();
    for (const Copies& copies : scene.copies()) objects.push_back(to_json(copies));
    const Json info{{"device", name_of(scene.device().info().kind)},
                    {"triangles", stats.triangles},
                    {"instances", stats.instances},
                    {"tetrahedra", stats.tetrahedra},
                    {"bytes", stats.bytes},
                    {"shading_bytes", stats.shading_bytes},
                    {"bounds", bounds ? Json(*bounds) : Json()},
                    {"objects", objects}};
    fmt::print("{}\n", info.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_object(std::size_t index, const Copies& copies) {
    const Asset asset = copies.asset();
    const Model& model = asset.model();
    fmt::print("\n");
    print_line(stdout, fmt::format("object {}", index), model.name);
    print_line(stdout, "  copies",
               fmt::format("{}, from instance {}", grouped(copies.size()), copies.first_instance()));
    print_line(stdout, "  each",
               fmt::format("{} triangles, {} tetrahedra", grouped(model.mesh.triangles.size()),
                           grouped(copies.tetrahedra())));
    print_line(stdout, "  form", name_of(copies.form()));
    if (copies.form() != Form::rigid)
        print_line(stdout, "  max_error", fmt::format("{:.3g}", copies.max_error()));
    for (std::size_t i = 0; i < model.clips.size(); ++i) {
        print_line(stdout, fmt::format("  clip {}", i),
                   fmt::format("{:?}, {:g} s", model.clips[i].name, model.clips[i].duration()));
    }
}

void print_text(const Scene& scene, const CommitStats& stats, const std::optional<Corners>& bounds) {
    print_sizes(stdout, stats);
    print_line(stdout, "bounds",
               bounds ? to_text(bounds->front()) + " to " + to_text(bounds->back()) : "empty");
    const std::vector<Copies> objects = scene.copies();
    for (std::size_t index = 0; index < objects.size(); ++index) print_object(index, objects[index]);
}

}  // namespace

void InfoCommand::run() const {
    const Device device = open_device(scene);
    OpenScene opened = open_scene(scene, device);
    const double time = scene.time.value_or(0);
    const CommitStats stats = opened.animated.pose(time);
    const std::optional<Corners> bounds = world_bounds(opened.animated, time, stats.bounds);
    print_device(stderr, scene, device);
    (json ? print_json : print_text)(opened.animated.scene(), stats, bounds);
}

void DevicesCommand::run() const {
    for (const DeviceInfo& info : list_devices()) {
        print_line(stdout, name_of(info.kind), (info.available ? "" : "not available: ") + info.description);
    }
}

}  // namespace tetray::cli
