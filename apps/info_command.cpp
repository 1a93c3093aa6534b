// The commands that only describe: info and devices.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "summary.h"

namespace tetray::cli {
namespace {

using Json = nlohmann::ordered_json;

std::array<float, 3> to_array(Vec3 v) {
    return {v.x, v.y, v.z};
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

void print_json(const Scene& scene, const CommitStats& stats) {
    Json objects = Json::array();
    for (const Copies& copies : scene.copies()) objects.push_back(to_json(copies));
    const Box& box = stats.bounds;
    const Json info{{"device", name_of(scene.device().info().kind)},
                    {"triangles", stats.triangles},
                    {"instances", stats.instances},
                    {"tetrahedra", stats.tetrahedra},
                    {"bytes", stats.bytes},
                    {"shading_bytes", stats.shading_bytes},
                    {"bounds", box.is_empty() ? Json() : Json{to_array(box.lower), to_array(box.upper)}},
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

void print_text(const Scene& scene, const CommitStats& stats) {
    print_sizes(stdout, stats);
    const Box& box = stats.bounds;
    print_line(
        stdout, "bounds",
        box.is_empty() ? "empty" : fmt::format("{::g} to {::g}", to_array(box.lower), to_array(box.upper)));
    const std::vector<Copies> objects = scene.copies();
    for (std::size_t index = 0; index < objects.size(); ++index) print_object(index, objects[index]);
}

}  // namespace

void InfoCommand::run() const {
    const Device device = open_device(scene);
    OpenScene opened = open_scene(scene, device);
    const CommitStats stats = opened.animated.pose(scene.time.value_or(0));
    print_device(stderr, scene, device);
    (json ? print_json : print_text)(opened.animated.scene(), stats);
}

void DevicesCommand::run() const {
    for (const DeviceInfo& info : list_devices()) {
        print_line(stdout, name_of(info.kind), (info.available ? "" : "not available: ") + info.description);
    }
}

}  // namespace tetray::cli
