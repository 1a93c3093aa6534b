#include <tbb/global_control.h>
#include <tbb/info.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "core/fail.h"
#include "embree_contender.h"
#include "heat_map.h"
#include "io/files.h"
#include "io/scene_file/settings.h"
#include "report.h"
#include "wander.h"

namespace tetray::bench {
namespace {

struct Options {
    std::string name;
    WorkloadOptions workload;
    DeviceOptions device;
    std::optional<int> frames;
    double shutter = 0;
    std::string baselines = "all";
    std::filesystem::path heat_map;
    bool json = false;
};

constexpr const char* clip_group = "For crowd and creatures";

void describe_clip_options(CLI::App& app, WorkloadOptions& workload) {
    BakeOptions& bake = workload.bake;
    app.add_option("--clip", workload.clip, "A name or an index [the one that moves most]")
        ->group(clip_group);
    app.add_option_function<std::string>(
           "--deform", [&bake](const std::string& name) { bake.deform = deform_names().at(name); },
           "How Tetray bends the copies [auto]")
        ->transform(CLI::IsMember(deform_names(), CLI::ignore_case))
        ->group(clip_group);
    app.add_option("--tolerance", bake.tolerance, "The cage's error, as a fraction of the model's diagonal")
        ->check(CLI::Range(tolerance_limits.lowest, tolerance_limits.highest))
        ->capture_default_str()
        ->group(clip_group);
    app.add_option("--cage-resolution", bake.cage_resolution,
                   "The cage's cells, as XxYxZ; overrides --tolerance")
        ->delimiter('x')
        ->check(CLI::Range(1, max_cage_resolution))
        ->group(clip_group);
    app.add_flag_callback(
           "--nearest-weights", [&bake] { bake.weights = CageWeights::nearest_vertex; },
           "The published weights, in a cage of --cage-resolution")
        ->group(clip_group);
    app.add_flag("--lod", workload.has_levels, "Levels of detail, to one pixel")->group(clip_group);
}

/// Refuses options that the benchmark would ignore.
void check_usage(const CLI::App& app, const Options& options) {
    if (options.name == "crowd" || options.name == "creatures") {
        if (options.baselines == "instances")
            throw CLI::ValidationError("--baselines", options.name + " has only the refit baseline");
        return;
    }
    for (const CLI::Option* option : app.get_options()) {
        if (option->get_group() == clip_group && option->count() != 0)
            throw CLI::ValidationError(option->get_name(), "only crowd and creatures take it");
    }
}

void describe_options(CLI::App& app, Options& options) {
    constexpr std::uint32_t max_side = 16384;
    const std::map<std::string, DeviceKind> kinds{
        {"auto", DeviceKind::automatic}, {"cpu", DeviceKind::cpu}, {"cuda", DeviceKind::cuda}};
    WorkloadOptions& workload = options.workload;
    app.add_option("name", options.name, "The benchmark")->required()->check(CLI::IsMember(workload_names()));
    app.add_option_function<std::string>(
           "--device", [&options, kinds](const std::string& name) { options.device.kind = kinds.at(name); },
           "Where Tetray runs; Embree runs on the CPU")
        ->check(CLI::IsMember(kinds));
    app.add_option("--threads", options.device.threads, "CPU threads for all contenders; 0 uses every core")
        ->check(CLI::Range(0, 4096));
    app.add_option("--frames", options.frames, "Timed frames [7; 60 for swarm, 10000 for wander]")
        ->check(CLI::Range(1, 100000));
    app.add_option("--shutter", options.shutter, "Also runs Tetray with motion blur over so many seconds")
        ->check(CLI::Range(1e-6, 10.0));
    app.add_option_function<std::array<std::uint32_t, 2>>(
           "--size",
           [&workload](const auto& size) {
               std::tie(workload.width, workload.height) = std::tuple_cat(size);
           },
           "The picture, as WxH [1920x1080]")
        ->delimiter('x')
        ->check(CLI::Range(1U, max_side));
    app.add_option("--seed", workload.seed, "Places the copies and picks their phases")
        ->capture_default_str();
    app.add_option("--scale", workload.scale, "Multiplies the number of copies")
        ->check(CLI::Range(1e-6, 1e3));
    app.add_option("--spacing", workload.spacing, "Multiplies the distances between copies")
        ->check(CLI::Range(1e-3, 1e3));
    app.add_option("--eye", workload.eye, "Moves the camera: X,Y,Z")->delimiter(',');
    app.add_option("--target", workload.target, "Turns the camera: X,Y,Z")->delimiter(',');
    app.add_option("--model", workload.model,
                   "The model file of `static` and `crowd`, or one to stand in for a tree of `forest` or a "
                   "copy of `swarm`");
    app.add_option("--baselines", options.baselines, "Which to run")
        ->check(CLI::IsMember({"all", "instances", "refit", "none"}))
        ->capture_default_str();
    app.add_option("--heat-map", options.heat_map,
                   "Counts the work of each view ray, and saves it as a PNG file");
    app.add_flag("--json", options.json, "Print JSON instead of a table");
    describe_clip_options(app, workload);
}

std::vector<Baseline> make_variants(const Options& options, const Workload& workload, const Device& device) {
    std::vector<Baseline> variants;
    const auto add = [&](const char* name, Variant variant) {
        variants.push_back({name, std::make_unique<TetrayContender>(workload, device, variant), false, true});
    };
    if (options.shutter != 0) add("tetray_blurred", {.shutter = options.shutter});
    if (workload.flight) add("tetray_100_move", {.few_moves = 100});
    if (workload.flight && device.info().kind != DeviceKind::cpu)
        add("tetray_from_host", {.has_transforms_on_host = true});
    return variants;
}

std::vector<Baseline> make_baselines(const Options& options, const Workload& workload,
                                     TetrayContender& tetray) {
    const Scene& baked = tetray.scene();
    const std::string& wanted = options.baselines;
    std::vector<Baseline> baselines = make_variants(options, workload, baked.device());
    if (wanted == "none") return baselines;
    if (workload.flight) {
        baselines.push_back({"embree", make_embree_swarm(workload, *workload.flight)});
        return baselines;
    }
    if (workload.is_static) {
        baselines.push_back({"embree_robust", make_embree_robust(workload)});
        return baselines;
    }
    if (wanted != "refit" && !workload.plays_clip)
        baselines.push_back({"embree_instances", make_embree_instances(workload, baked)});
    if (wanted != "instances") {
        tetray.update({0});  // Takes Tetray's share of the memory first.
        if (auto refit = make_embree_refit(workload, baked)) {
            baselines.push_back({"embree_refit", std::move(refit), true});
        } else {
            fmt::println(stderr, "embree_refit is left out: it would not fit in memory");
        }
    }
    return baselines;
}

void run(const Options& options) {
    const int threads =
        options.device.threads > 0 ? options.device.threads : tbb::info::default_concurrency();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    if (!options.heat_map.empty()) check_writable(options.heat_map);
    const Device device(options.device);
    const Workload workload = make_workload(options.name, options.workload);
    if (const ObjectDescription& first = workload.scene.objects.front(); first.clip)
        fmt::println(stderr, "playing clip {}: {:?}", *first.clip, first.model->clips[*first.clip].name);
    if (options.name == "wander")
        return wander(workload, device, options.frames.value_or(10'000), options.json);
    TetrayContender tetray(workload, device);
    const std::vector<Baseline> baselines = make_baselines(options, workload, tetray);
    const std::vector<Result> results =
        race(workload, tetray, baselines, options.frames.value_or(workload.flight ? 60 : 7));
    (options.json ? print_json : print_table)(options.name, tetray, results);
    if (!options.heat_map.empty()) {
        tetray.prepare({0});
        tetray.update({0});
        save_heat_map(workload, tetray.scene(), options.heat_map);
    }
    for (const Result& result : results) {
        if (result.disagreement > max_disagreement) {
            fail("{} disagrees on {:.3f}% of rays, but the limit is {}%", result.name,
                 100 * result.disagreement, 100 * max_disagreement);
        }
    }
}

}  // namespace
}  // namespace tetray::bench

int main(int count, char** arguments) try {
    tetray::bench::Options options;
    CLI::App app("Times Tetray beside Embree, on the same frames.", "tetray-bench");
    tetray::bench::describe_options(app, options);
    try {
        app.parse(count, arguments);
        tetray::bench::check_usage(app, options);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    tetray::bench::run(options);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "tetray-bench: %s\n", error.what());
    return 1;
}
