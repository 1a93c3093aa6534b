#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <array>

#include "commands.h"
#include "io/files.h"
#include "io/scene_file/settings.h"
#include "io/tables/text_table.h"
#include "tetray/scene_description.h"

namespace tetray::cli {
namespace {

constexpr Limits time_limits{-1e12, 1e12};
constexpr Limits fps_limits{0.001, 1e6};
constexpr Limits frame_limits{0, 1e7, true};
constexpr Limits thread_limits{0, 1024, true};
constexpr Limits side_limits{1, max_picture_side, true};
constexpr Limits lod_limits{0, max_picture_side};
constexpr Limits sample_limits{1, max_samples, true};

/// CLI11's own conversion reads "010" as octal, and its ranges let NaN through.
double to_number(std::string_view option, std::string_view text, Limits limits) {
    const std::optional<double> value = parse_number(text);
    if (!value || !limits.admit(*value)) {
        throw UsageError(fmt::format("{}: {} is not a {}", option, excerpt(text), limits.describe("number")));
    }
    return *value;
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, Number& target, Limits limits,
                        const std::string& help) {
    const auto read = [=, &target](const std::string& text) { target = to_number(name, text, limits); };
    return app.add_option_function<std::string>(name, read, help)->type_name(limits.whole ? "N" : "X");
}

void read_size(std::string_view text, RenderOptions& options) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) {
        throw UsageError(fmt::format("--size: {} is not a size such as 1280x720", excerpt(text)));
    }
    options.width = static_cast<std::uint32_t>(to_number("--size", text.substr(0, cross), side_limits));
    options.height = static_cast<std::uint32_t>(to_number("--size", text.substr(cross + 1), side_limits));
}

FrameRange to_frames(std::string_view text) {
    const auto frame = [](std::string_view part) {
        return static_cast<std::uint32_t>(to_number("--frames", part, frame_limits));
    };
    const std::size_t dash = text.find('-', 1);
    const FrameRange frames{frame(text.substr(0, dash)),
                            frame(dash == std::string_view::npos ? text : text.substr(dash + 1))};
    if (frames.last < frames.first) throw UsageError(fmt::format("--frames: {} ends before it starts", text));
    return frames;
}

}  // namespace

void add_output(CLI::App& app, std::string& path, const std::array<std::string, 2>& extensions,
                const std::string& help) {
    const auto check = [=](const std::string& name) {
        if (std::ranges::count(extensions, lower_case_extension(name)) != 0) return std::string();
        return fmt::format("\"{}\" must end in {}", name, fmt::join(extensions, " or "));
    };
    app.add_option("-o,--output", path, help)->required()->type_name("FILE")->check(check);
}

void add_scene_options(CLI::App& app, SceneArguments& scene) {
    app.add_option(
           "SCENE", scene.scene,
           fmt::format("A scene file (.toml), a model (.glb, .gltf, .obj, .ply, .stl, .fbx, .tetray), a "
                       "numbered sequence such as 'walk_####.obj', or a built-in scene ({})",
                       fmt::join(builtin_scene_names(), ", ")))
        ->required()
        ->type_name("");
    add_number(app, "--time", scene.time, time_limits, "Seconds on the clock of all motion [0]");
    app.add_option("--device", scene.device, "Where to pose and trace; only auto falls back [auto]")
        ->transform(CLI::IsMember({"auto", "cpu", "cuda", "vulkan"}, CLI::ignore_case));
    add_number(app, "--threads", scene.threads, thread_limits, "CPU threads; 0 uses every core [0]");
    const auto read_deform = [&scene](const std::string& name) { scene.deform = deform_names().at(name); };
    app.add_option_function<std::string>("--deform", read_deform, "How every object is bent")
        ->transform(CLI::IsMember(deform_names(), CLI::ignore_case));
    add_number(app, "--tolerance", scene.tolerance, tolerance_limits,
               fmt::format("Every cage's error, as a fraction of its model's diagonal [{}]",
                           BakeOptions{}.tolerance));
    app.add_flag("--no-alpha", scene.no_alpha, "Treat alpha-masked materials as opaque");
    app.add_flag("--allow-outside-files", scene.load.allow_outside_files,
                 "Let a model read buffers and images outside its own folder");
}

namespace {

void add_frames(CLI::App& app, SequenceCommand& command) {
    const auto read_frames = [&command](const std::string& text) { command.frames = to_frames(text); };
    CLI::Option* frames =
        app.add_option_function<std::string>("--frames", read_frames, "Frame N shows the time (N - 1) / fps")
            ->type_name("A-B")
            ->excludes("--time");
    add_number(app, "--fps", command.fps, fps_limits, fmt::format("Frames per second [{}]", command.fps))
        ->needs(frames);
}

void add_options(CLI::App& app, RenderCommand& command) {
    RenderOptions& options = command.options;
    add_scene_options(app, command.scene);
    add_output(app, command.output, {".png", ".npy"},
               "A .png, or a .npy of linear float32; with --frames, a name such as frame_####.png");
    add_frames(app, command);
    add_number(app, "--shutter", command.shutter, shutter_limits,
               "Seconds of motion blur, from the frame's time on [the scene's, or 0]");
    app.add_option_function<std::string>(
           "--size", [&options](const std::string& text) { read_size(text, options); },
           fmt::format("In pixels [{}x{}]", options.width, options.height))
        ->type_name("WxH");
    add_number(app, "--samples", options.samples, sample_limits,
               fmt::format("Per pixel [{}]", options.samples));
    add_number(app, "--seed", options.seed, seed_limits, "Picks the samples [0]");
    app.add_option("--integrator", "How light is gathered [direct]")->check(CLI::IsMember({"direct"}));
    CLI::Option* lod = add_number(app, "--lod", command.lod_pixels, lod_limits,
                                  "Simplify far copies, moving no surface by more than this many pixels")
                           ->type_name("[PIXELS]")
                           ->expected(0, 1)
                           ->default_str("1")
                           ->check(CLI::Number.description(""));
    app.validate_optional_arguments();  // So that --lod leaves a SCENE that follows it alone.
    app.add_option_function<std::string>(
           "--show", [&command](const std::string& /*what*/) { command.shows_error = true; },
           "Colour each triangle by its cage's error")
        ->transform(CLI::IsMember({"error"}, CLI::ignore_case))
        ->excludes(lod);
    const auto read_channel = [&command](const std::string& name) {
        command.channel = {.depths = name == "depth",
                           .ranges = name == "range",
                           .normals = name == "normal",
                           .instances = name == "instance",
                           .motions = name == "motion"};
    };
    app.add_option_function<std::string>("--channel", read_channel, "Measure this in each pixel, into a .npy")
        ->transform(CLI::IsMember({"depth", "range", "normal", "instance", "motion"}, CLI::ignore_case))
        ->excludes("--show");
}

void add_options(CLI::App& app, ScanCommand& command) {
    add_scene_options(app, command.scene);
    add_output(app, command.output, {".ply", ".npy"},
               "A binary .ply, or a .npy of float64; with --frames, a name such as cloud_####.ply");
    add_frames(app, command);
    static const std::map<std::string, PointFrame> frames{
        {"world", PointFrame::world}, {"sensor", PointFrame::sensor}, {"sweep", PointFrame::sweep}};
    app.add_option_function<std::string>(
           "--coordinates", [&command](const std::string& name) { command.frame = frames.at(name); },
           "The world's, or the sensor's as each pulse fires or as its sweep begins [world]")
        ->transform(CLI::IsMember(frames, CLI::ignore_case));
}

void add_options(CLI::App& app, CastCommand& command) {
    add_scene_options(app, command.scene);
    app.add_option("--rays", command.rays,
                   "CSV or .npy with the columns ox,oy,oz,dx,dy,dz and, optionally, time")
        ->required()
        ->type_name("FILE");
    add_output(app, command.output, {".csv", ".npy"},
               "A .csv or .npy with the columns ray,t,instance,triangle,u,v");
    app.add_flag("--all", command.all, "A row for each crossing, nearest first, and none for a miss");
}

void add_options(CLI::App& app, BakeCommand& command) {
    add_scene_options(app, command.scene);
    add_number(app, "--sway", command.sway, {0, 1}, "Also fit a cage to the default wind of this sway");
    add_bake_options(app, command);
}

void add_options(CLI::App& app, InfoCommand& command) {
    add_scene_options(app, command.scene);
    app.add_flag("--json", command.json, "Print JSON");
}

void add_options(CLI::App& /*app*/, DevicesCommand& /*command*/) {}

/// CLI11 would only say that a command is required.
void check_command_name(const CLI::App& app, std::string_view word) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    if (word.starts_with('-') || std::ranges::count(names, word) != 0) return;
    throw UsageError(
        fmt::format("unknown command {}; the commands are {}", excerpt(word), fmt::join(names, ", ")));
}

}  // namespace

std::optional<Command> parse_arguments(int count, const char* const* arguments) {
    CLI::App app("Ray tracing for massive animated geometry.", "tetray");
    app.set_version_flag("--version", "tetray " TETRAY_VERSION);
    app.require_subcommand(1);
    app.option_defaults()->take_last();

    std::optional<Command> chosen;
    const auto add_command = [&]<class Kind>(Kind defaults, const char* name, const char* help) {
        const auto command = std::make_shared<Kind>(std::move(defaults));
        add_options(*app.add_subcommand(name, help)->callback([&chosen, command] { chosen = *command; }),
                    *command);
    };
    add_command(RenderCommand{}, "render", "Make a picture, or numbered frames");
    add_command(CastCommand{}, "cast", "Trace a table of rays");
    add_command(ScanCommand{}, "scan", "Sweep the scene's lidars into a point cloud");
    add_command(ExportCommand{}, "export", "Write the posed geometry that rays see");
    add_command(BakeCommand{}, "bake", "Bake a model once, into a file that loads quickly");
    add_command(InfoCommand{}, "info", "Count a scene's triangles, tetrahedra and memory");
    add_command(DevicesCommand{}, "devices", "List the devices that can trace");

    if (count > 1) check_command_name(app, arguments[1]);
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto commands = app.get_subcommands();
        throw UsageError(fmt::format("{} (see tetray {}--help)", error.what(),
                                     commands.empty() ? "" : commands[0]->get_name() + " "));
    }
    return chosen;
}

}  // namespace tetray::cli
