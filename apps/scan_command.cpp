#include <fmt/format.h>

#include "progress.h"
#include "shots.h"
#include "summary.h"

namespace tetray::cli {

void ScanCommand::run() const {
    const Shots shots(*this);
    const Paths replaced = shots.check();
    const Device device = open_device(scene);
    OpenScene opened = open_scene(scene, device, replaced);
    const std::vector<Lidar> lidars = opened.animated.lidars();

    CommitTimes times;
    double scan_ms = 0;
    std::uint64_t point_count = 0, pulse_count = 0;
    const auto watch = [&](const CommitStats& stats) {
        times.add(stats);
        scan_ms -= stats.prepare_ms + stats.pose_ms + stats.refit_ms + stats.top_ms;
    };
    {
        Progress progress(fmt::format("Scanning on {}", name_of(device.info().kind)));
        for (std::size_t shot = 0; shot < shots.size(); ++shot) {
            const ScanOptions options{.time = shots.time(shot), .frame = frame, .progress = [&](double done) {
                                          progress.show(shots.fraction(shot, done));
                                      }};
            Stopwatch stopwatch;
            const std::vector<LidarPoint> points = opened.animated.scan_points(lidars, options, watch);
            scan_ms += stopwatch.lap();
            save_points(points, shots.path(shot));
            point_count += points.size();
        }
    }
    times.print(scene, opened, "scan", scan_ms);
    for (const Lidar& lidar : lidars) pulse_count += shots.size() * lidar.rows() * lidar.row_size();
    print_line(stderr, "points",
               fmt::format("{} from {} pulses", grouped(point_count), grouped(pulse_count)));
    shots.print_where("cloud");
}

}  // namespace tetray::cli
