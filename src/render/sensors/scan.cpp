// Scans of one committed frame.
#include <numeric>

#include "render/sensors/channels.h"
#include "render/sensors/scanner.h"

namespace tetray {
namespace {

void check_within(const Sweep& sweep, double duration) {
    if (duration == 0 || sweep.last_time() <= duration + time_slack(duration)) return;
    fail(
        "the lidar's last pulse fires at {:.7g} s, but the frame's duration is {} s; commit a longer one, "
        "or one of 0 for a frozen scene",
        sweep.last_time(), duration);
}

Scanner::Exposure all_at_once(const Snapshot& frame, const ScanOptions& options) {
    return [&](Scanner& scanner) {
        std::vector<std::uint32_t> all(scanner.sweeps().size());
        std::iota(all.begin(), all.end(), 0);
        for (const std::uint32_t index : all)
            for_sensor("lidar", index, all.size(),
                       [&] { check_within(scanner.sweeps()[index], frame.duration()); });
        scanner.trace(frame, all, {.frame_start = options.time}, options.progress);
    };
}

}  // namespace

void scan(const Queries& scene, Span<const Lidar> lidars, const RangeImages& images,
          const ScanOptions& options) {
    const Snapshot frame = scene.current();
    Scanner(frame.device(), lidars, options).fill(images, all_at_once(frame, options));
}

std::vector<LidarPoint> scan_points(const Queries& scene, Span<const Lidar> lidars,
                                    const ScanOptions& options) {
    const Snapshot frame = scene.current();
    return Scanner(frame.device(), lidars, options).list_points(all_at_once(frame, options));
}

void scan_points(const Queries& scene, Span<const Lidar> lidars,
                 const std::function<Span<LidarPoint>(std::size_t)>& make_room, const ScanOptions& options) {
    const Snapshot frame = scene.current();
    Scanner(frame.device(), lidars, options).list_points(make_room, all_at_once(frame, options));
}

}  // namespace tetray
