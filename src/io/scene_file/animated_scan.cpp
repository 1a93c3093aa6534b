// Lidars in a scene that the clock poses.
#include <tbb/parallel_sort.h>

#include <algorithm>

#include "io/scene_file/origin_groups.h"
#include "io/scene_file/time_slicer.h"
#include "render/sensors/scanner.h"

namespace tetray {
namespace {

/// The shape of the view that lidars without a pose are placed for.
constexpr float usual_aspect_ratio = 16.0F / 9;

Lidar lidar_over(const Camera& camera) {
    constexpr std::uint32_t rows = 288, columns = 512;
    const float half_width =
        std::atan(usual_aspect_ratio * std::tan(to_radians(camera.fov / 2))) / to_radians(1);
    return {.poses = {},
            .beams = even_beams(rows, -camera.fov / 2, camera.fov / 2),
            .columns = columns,
            .azimuth_from = half_width,
            .azimuth_to = -half_width};
}

/// Ascending and distinct.
std::vector<double> firing_times(const Scanner& scanner, Span<const std::uint32_t> lidars) {
    std::vector<double> all, previous;
    for (const std::uint32_t lidar : lidars) {
        std::vector<double> own = scanner.sweeps()[lidar].times();
        if (own != previous) all.insert(all.end(), own.begin(), own.end());
        previous = std::move(own);
    }
    tbb::parallel_sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

class Exposure {
public:
    Exposure(AnimatedScene& scene, const ScanOptions& options, const CommitWatcher& watch)
        : scene_(scene), options_(options), watch_(watch) {}

    void operator()(Scanner& scanner) {
        const std::vector<Sweep>& sweeps = scanner.sweeps();
        double length = 0;
        for (const Sweep& sweep : sweeps) length = std::max(length, sweep.last_time());
        TimeSlicer slicer(scene_, watch_);
        for (const auto& [origin, lidars] : group_by_origin(
                 scene_, options_.time, options_.time + length, static_cast<std::uint32_t>(sweeps.size()),
                 [&](std::uint32_t lidar) { return sweeps[lidar].position(); })) {
            scene_.set_origin(origin);
            scene_.moves() ? expose_in_windows(scanner, lidars, slicer) : expose_still(scanner, lidars);
        }
    }

private:
    void expose_still(Scanner& scanner, Span<const std::uint32_t> lidars) {
        const CommitStats stats = scene_.pose(options_.time);
        if (watch_) watch_(stats);
        trace(scanner, lidars, {.frame_start = options_.time}, 1);
    }

    void expose_in_windows(Scanner& scanner, Span<const std::uint32_t> lidars, TimeSlicer& slicer) {
        const std::vector<double> times =
            scene_.scene().device().backend().on_host([&] { return firing_times(scanner, lidars); });
        const auto time_count = static_cast<double>(times.size());
        double rays = 0;
        for (const std::uint32_t lidar : lidars) rays += static_cast<double>(scanner.sweeps()[lidar].rays());
        slicer.run(times, rays / time_count, [&](Span<const double> part) {
            trace(scanner, lidars, {part.front(), part.back(), part.front()},
                  static_cast<double>(part.size()) / time_count);
        });
    }

    /// `share` is the window's part of these lidars' work.
    void trace(Scanner& scanner, Span<const std::uint32_t> lidars, const TimeWindow& window, double share) {
        share *= static_cast<double>(lidars.size()) / static_cast<double>(scanner.sweeps().size());
        std::function<void(double)> progress;
        if (options_.progress)
            progress = [&](double done) { options_.progress(std::min(done_ + share * done, 1.0)); };
        scanner.trace(scene_.scene().current(), lidars, window, progress);
        done_ += share;
    }

    AnimatedScene& scene_;
    const ScanOptions& options_;
    const CommitWatcher& watch_;
    double done_ = 0;
};

ScanOptions with_textures(ScanOptions options, const TextureCache& textures) {
    if (!options.textures) options.textures = textures;
    return options;
}

}  // namespace

std::vector<Lidar> AnimatedScene::lidars() {
    std::vector<Lidar> all = lidars_;
    if (!all.empty() && std::ranges::none_of(all, [](const Lidar& lidar) { return lidar.poses.empty(); }))
        return all;
    const Camera view = camera(usual_aspect_ratio);
    if (all.empty()) all.push_back(lidar_over(view));
    for (Lidar& lidar : all) {
        if (lidar.poses.empty())
            lidar.poses = {{scene_.origin() + to_double(view.eye), view.target - view.eye, view.up}};
    }
    return all;
}

void AnimatedScene::scan(Span<const Lidar> lidars, const RangeImages& images, const ScanOptions& options,
                         const CommitWatcher& watch) {
    const ScanOptions own = with_textures(options, textures_);
    Scanner(scene_.device(), lidars, own).fill(images, Exposure(*this, own, watch));
}

std::vector<LidarPoint> AnimatedScene::scan_points(Span<const Lidar> lidars, const ScanOptions& options,
                                                   const CommitWatcher& watch) {
    const ScanOptions own = with_textures(options, textures_);
    return Scanner(scene_.device(), lidars, own).list_points(Exposure(*this, own, watch));
}

}  // namespace tetray
