#include <fmt/ranges.h>

#include <algorithm>

#include "device/backend.h"
#include "io/files.h"
#include "io/tables/npy.h"
#include "progress.h"
#include "shots.h"
#include "summary.h"
#include "tetray/io.h"

namespace tetray::cli {
namespace {

/// A shorter shutter blurs nothing.
constexpr double least_duration = 1e-9;

void save(const Picture& picture, const std::filesystem::path& path) {
    if (lower_case_extension(path) == ".npy") {
        save_npy(picture.pixels, picture.width, picture.height, path);
    } else {
        save_png(picture.to_image(), path);
    }
}

/// An image has the one channel that was captured.
void save(const Capture& image, const RenderOptions& size, const std::filesystem::path& path) {
    const auto save_if_made = [&](const auto& values, std::string_view type, std::size_t parts) {
        std::vector<std::size_t> shape{size.height, size.width};
        if (parts > 1) shape.push_back(parts);
        if (!values.empty()) save_npy(std::as_bytes(Span(values)), type, shape, path);
    };
    save_if_made(image.depths, "<f4", 1);
    save_if_made(image.ranges, "<f4", 1);
    save_if_made(image.normals, "<f4", 3);
    save_if_made(image.instances, "<i4", 1);
    save_if_made(image.motions, "<f4", 2);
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
    if (channel && lower_case_extension(output) != ".npy")
        throw UsageError(fmt::format("{}: --channel needs a .npy output", output));
    const Shots shots(*this);
    const Paths replaced = shots.check();
    const Device device = open_device(scene);
    OpenScene opened = open_scene(scene, device, replaced);
    const Camera camera =
        opened.animated.camera(static_cast<float>(options.width) / static_cast<float>(options.height));

    CommitOptions frame{.duration = shutter.value_or(opened.shutter)};
    if (frame.duration < least_duration) frame.duration = 0;
    // Without a shutter, motion is over the time from one frame to the next.
    if (channel && channel->motions && frame.duration == 0) frame.duration = 1 / fps;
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
            watched.progress = [&](double done) { progress.show(shots.fraction(shot, done)); };
            Stopwatch stopwatch;
            if (channel) {
                const Capture image =
                    capture(opened.animated.scene(), {camera, options.width, options.height}, *channel,
                            {watched.progress});
                render_ms += stopwatch.lap();
                save(image, options, shots.path(shot));
                continue;
            }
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
    shots.print_where("picture");
}

}  // namespace tetray::cli
