// One scan by many lidars, which may take several commits.
#pragma once

#include <functional>
#include <vector>

#include "render/sensors/lidar_stages.h"
#include "render/sensors/sweep.h"

namespace tetray {

class Scanner {
public:
    /// Calls `trace` so that each pulse of each lidar is in one window.
    using Exposure = std::function<void(Scanner&)>;

    /// Checks the lidars. They and the options must outlive it.
    Scanner(const Device& device, Span<const Lidar> lidars, const ScanOptions& options);

    void fill(const RangeImages& images, const Exposure& expose);
    void list_points(const std::function<Span<LidarPoint>(std::size_t)>& make_room, const Exposure& expose);
    std::vector<LidarPoint> list_points(const Exposure& expose);

    const std::vector<Sweep>& sweeps() const { return sweeps_; }

    /// Fires the window's pulses of the lidars with these indices.
    void trace(const Snapshot& scene, Span<const std::uint32_t> lidars, const TimeWindow& window,
               const std::function<void(double)>& progress);

private:
    void upload();
    void make_room_for(std::size_t rays);

    Device device_;
    const ScanOptions& options_;
    TextureCache textures_;
    Storage storage_;
    std::vector<Sweep> sweeps_;
    std::vector<LidarView> views_;
    std::size_t slot_count_ = 0;
    bool needs_intensities_ = false;
    bool has_subrays_ = false;
    Storage scratch_;
    PulseBatch batch_{};
    ReturnSlots slots_{};
};

}  // namespace tetray
