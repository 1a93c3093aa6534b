#include "bake_command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "commands.h"
#include "core/stopwatch.h"
#include "device/backend.h"
#include "io/baked/is_baked_file.h"
#include "io/scene_file/model_files.h"
#include "io/scene_file/settings.h"
#include "io/tables/text_table.h"
#include "scene/motion.h"
#include "summary.h"

namespace tetray::cli {
namespace {

std::array<int, 3> to_resolution(const std::string& text) {
    constexpr Limits limits{1, max_cage_resolution, true};
    const std::vector<std::string> parts = CLI::detail::split(lower_case(text), 'x');
    std::array<int, 3> cells{};
    for (std::size_t axis = 0; axis < cells.size(); ++axis) {
        const double count = parts.size() == cells.size() ? parse_number(parts[axis]).value_or(0) : 0;
        if (!limits.admit(count)) {
            throw UsageError(fmt::format("--cage-resolution: {} is not three {}, such as 4x8x4",
                                         excerpt(text), limits.describe("numbers")));
        }
        cells[axis] = static_cast<int>(count);
    }
    return cells;
}

/// What very many moving copies get.
struct Report {
    std::size_t triangles = 0;
    std::size_t tetrahedra = 0;
    float max_error = 0;
    std::string_view deform;
    std::optional<std::size_t> cage_pays_from;
    std::uint64_t bytes = 0;
    double load_ms = 0, bake_ms = 0, save_ms = 0;
};

std::optional<std::size_t> fewest_copies_that_pay(std::size_t triangles, std::size_t tetrahedra) {
    if (!cage_pays(max_instances, triangles, tetrahedra)) return std::nullopt;
    return *std::ranges::partition_point(std::views::iota(std::size_t{1}, max_instances + 1),
                                         [&](std::size_t n) { return !cage_pays(n, triangles, tetrahedra); });
}

/// Bakes the cages for the rig alone and then for the wind as well, and reports on the last.
Report bake_cages(const AssetData& asset, float sway) {
    const bool has_clips = !asset.model().clips.empty();
    Motion motion;
    if (asset.mesh().has_rig()) motion.rig = has_clips ? RigSource::clips : RigSource::joints;
    Layout layout = choose_layout(asset, motion, max_instances);
    if (sway > 0) {
        const Wind wind{.sway = sway};
        if (!has_clips) motion.rig = RigSource::none;
        motion.wind = {wind, 0};
        motion.wind_class = classify(wind, {});
        layout = choose_layout(asset, motion, max_instances);
    }
    const bool has_lattice = asset.options().cage_resolution.has_value();
    // A lattice serves any wind, so it is of use even if none is named.
    if (has_lattice && layout.form == Form::rigid) layout.cage = &asset.base_cage();

    Report report{.triangles = asset.model().mesh.triangles.size(), .deform = name_of(layout.form)};
    if (layout.cage == nullptr) return report;
    // A lattice is not fitted to the wind, so its own error leaves that out.
    const float error = has_lattice && motion.wind
                            ? std::ranges::max(asset.triangle_errors(*layout.cage, motion.need()))
                            : layout.cage->max_error;
    report.max_error = error > 0 ? error / asset.mesh().diagonal() : 0;
    report.tetrahedra = layout.cage->tetrahedra.size();
    report.cage_pays_from = fewest_copies_that_pay(report.triangles, report.tetrahedra);
    return report;
}

Report bake_file(const BakeCommand& command) {
    Stopwatch stopwatch;
    ObjectDescription object = load_object(command.scene.scene, command.scene.load);
    check_distinct({command.output}, object.model->files);
    const double load_ms = stopwatch.lap();

    BakeOptions& options = object.bake;
    override_options(command.scene, options);
    if (command.cage_resolution) options.cage_resolution = command.cage_resolution;
    options.weights = command.weights.value_or(options.weights);
    const Asset asset = bake(*object.model, options);
    if (options.deform != Deform::cage) asset.data().mesh_tree();
    Report report = bake_cages(asset.data(), command.sway.value_or(0));
    report.load_ms = load_ms;
    report.bake_ms = stopwatch.lap();

    save(asset, command.output);
    report.save_ms = stopwatch.lap();
    report.bytes = std::filesystem::file_size(command.output);
    return report;
}

void print_json(const Report& report) {
    using Json = nlohmann::ordered_json;
    const Json json{{"triangles", report.triangles},
                    {"tetrahedra", report.tetrahedra},
                    {"max_error", report.max_error},
                    {"deform", report.deform},
                    {"bytes", report.bytes},
                    {"cage_pays_from", report.cage_pays_from ? Json(*report.cage_pays_from) : Json()}};
    fmt::print("{}\n", json.dump(2));
}

void print_text(const Report& report) {
    print_line(stdout, "triangles", grouped(report.triangles));
    print_line(stdout, "tetrahedra", grouped(report.tetrahedra));
    print_line(stdout, "max_error", fmt::format("{:.3g} of the diagonal", report.max_error));
    print_line(stdout, "deform", report.deform);
    print_line(stdout, "bytes", grouped(report.bytes));
    print_line(stdout, "cage pays",
               report.cage_pays_from ? fmt::format("from {} moving copies", grouped(*report.cage_pays_from))
                                     : "never");
}

}  // namespace

void add_bake_options(CLI::App& app, BakeCommand& command) {
    for (const char* name : {"SCENE", "--time"}) app.remove_option(app.get_option(name));
    app.get_option("--device")->description("Has no effect: baking runs on the CPU, for every device");
    app.add_option("MODEL", command.scene.scene, "A model file")->required()->type_name("");
    const auto check_name = [](const std::string& name) {
        return baked::is_baked_file(name) ? std::string() : fmt::format("\"{}\" must end in .tetray", name);
    };
    app.add_option("-o,--output", command.output, "A .tetray")
        ->required()
        ->type_name("FILE")
        ->check(check_name);
    app.add_option_function<std::string>(
           "--cage-resolution",
           [&](const std::string& text) { command.cage_resolution = to_resolution(text); },
           "Use this lattice, whatever its error")
        ->type_name("XxYxZ");
    const auto read_weights = [&](const std::string& name) {
        command.weights = name == "fitted" ? CageWeights::fitted : CageWeights::nearest_vertex;
    };
    app.add_option_function<std::string>("--weights", read_weights, "How a lattice follows the rig [fitted]")
        ->transform(CLI::IsMember({"fitted", "nearest-vertex"}, CLI::ignore_case));
    app.add_flag("--json", command.json, "Print JSON");
}

void BakeCommand::run() const {
    if (weights == CageWeights::nearest_vertex && !cage_resolution)
        throw UsageError("--weights nearest-vertex needs --cage-resolution");
    if (cage_resolution && scene.deform == Deform::exact)
        throw UsageError("--cage-resolution asks for a cage, but --deform exact has none");
    check_writable(output);
    const Device host(DeviceOptions{.kind = DeviceKind::cpu, .threads = scene.threads});
    const Report report = host.backend().on_host([&] { return bake_file(*this); });
    (json ? print_json : print_text)(report);
    print_line(stderr, "load", fmt::format("{:.2f} ms", report.load_ms));
    print_line(stderr, "bake", fmt::format("{:.2f} ms", report.bake_ms));
    print_line(stderr, "save", fmt::format("{:.2f} ms", report.save_ms));
}

}  // namespace tetray::cli
