#include <fmt/ranges.h>

#include <algorithm>

#include "device/backend.h"
#include "io/files.h"
#include "io/tables/npy.h"
#include "progress.h"
#include "summary.h"
#include "tetray/io.h"

namespace tetray::cli {
namespace {

/// A shorter shutter blurs nothing.
constexpr double least_duration = 1e-9;

/// The pictures that a command makes: one, or a numbered sequence.
class Shots {
public:
    explicit Shots(const RenderCommand& command)
        : command_(command), name_(std::filesystem::path(command.output).filename().string()) {
        if (!command.frames && name_.find("##") != std::string::npos) {
            throw UsageError(fmt::format("{}: a numbered output needs --frames", command.output));
        }
        if (size() > 1 && name_.find('#') == std::string::npos) {
            throw UsageError(
                fmt::format("{}: --frames needs a numbered output, such as frame_####.png", command.output));
        }
    }

    std::size_t size() const {
        return command_.frames ? command_.frames->last - command_.frames->first + 1 : 1;
    }

    double time(std::size_t shot) const {
        if (!command_.frames) return command_.scene.time.value_or(0);
        return (static_cast<double>(command_.frames->first + shot) - 1) / command_.fps;
    }

    /// The frame's number takes the place of the last run of # in the file's name.
    std::filesystem::path path(std::size_t shot) const {
        const std::size_t last = name_.rfind('#');
        if (!command_.frames || last == std::string::npos) return command_.output;
        const std::size_t first = name_.find_last_not_of('#', last) + 1;
        return std::filesystem::path(command_.output)
            .replace_filename(fmt::format("{}{:0{}}{}", name_.substr(0, first), command_.frames->first + shot,
                                          last + 1 - first, name_.substr(last + 1)));
    }

    /// Throws if a picture could not be written. Returns the files that would be replaced.
    Paths check() const {
        check_writable(path(size() - 1));
        Paths replaced;
        for (std::size_t shot = 0; shot < size(); ++shot) {
            if (std::filesystem::exists(path(shot))) check_writable(replaced.emplace_back(path(shot)));
        }
        return replaced;
    }

    void print_where() const {
        const auto absolute = [&](std::size_t shot) {
            return std::filesystem::canonical(path(shot)).string();
        };
        if (size() == 1) return print_line(stderr, "picture", absolute(0));
        print_line(stderr, "pictures",
                   fmt::format("{} to {}", absolute(0), path(size() - 1).filename().string()));
    }

private:
    const RenderCommand& command_;
    std::string name_;
};

void save(const Picture& picture, const std::filesystem::path& path) {
    if (lower_case_extension(path) == ".npy") {
        save_npy(picture.pixels, picture.width, picture.height, path);
    } else {
        save_png(picture.to_image(), path);
    }
}

/// Of the last picture.
void print_levels(const Scene& scene) {
    std::vector<std::uint64_t> counts(1);
    for (const Copies& copies : scene.copies()) {
        for (const std::size_t level : copies.levels()) {
            counts.resize(std::max(counts.size(), level + 1));
            ++counts[level];
        }
    }
    print_line(stderr, "levels", fmt::format("{} copies, from full detail down", fmt::join(counts, " + ")));
}

void print_error_scale(float largest) {
    print_line(stderr, "error",
               largest > 0
                   ? fmt::format("0 (dark blue) to {:.3g} (yellow), of each model's diagonal", largest)
                   : "0 everywhere; only a moving cage errs (see --deform cage)");
}

}  // namespace

void RenderCommand::run() const {
    const Shots shots(*this);
    const Paths replaced = shots.check();
    const Device device = open_device(scene);
    OpenScene opened = open_scene(scene, device, replaced);
    const Camera camera =
        opened.animated.camera(static_cast<float>(options.width) / static_cast<float>(options.height));

    CommitOptions frame{.duration = shutter.value_or(opened.shutter)};
    if (frame.duration < least_duration) frame.duration = 0;
    if (lod_pixels) {
        frame.viewpoint = camera.viewpoint(options.width, options.height);
        frame.viewpoint->max_pixels = *lod_pixels;
    }
    std::optional<ErrorView> errors;
    if (shows_error) errors.emplace(opened.animated.scene(), camera);
    const Lighting& lighting = errors ? errors->lighting : opened.lighting;

    CommitTimes times;
    double render_ms = 0;
    {
        Progress progress(fmt::format("Rendering on {}", name_of(device.info().kind)));
        for (std::size_t shot = 0; shot < shots.size(); ++shot) {
            times.add(opened.animated.pose(shots.time(shot), frame));
            RenderOptions watched = options;
            watched.progress = [&](double done) {
                progress.show((static_cast<double>(shot) + done) / static_cast<double>(shots.size()));
            };
            Stopwatch stopwatch;
            Picture picture = render(opened.animated.scene(), camera, lighting, watched);
            if (errors) ErrorView::draw_legend(picture);
            render_ms += stopwatch.lap();
            device.backend().on_host([&] { save(picture, shots.path(shot)); });
        }
    }
    times.print(scene, opened, "render", render_ms);
    if (times.lacking_keys() != 0) {
        print_line(
            stderr, "blur",
            fmt::format("beyond the tolerance in {} of {} frames: a clip jumps, or {} keys are too few",
                        grouped(times.lacking_keys()), grouped(shots.size()), max_keys));
    }
    if (lod_pixels) print_levels(opened.animated.scene());
    if (errors) print_error_scale(errors->largest);
    shots.print_where();
}

}  // namespace tetray::cli
