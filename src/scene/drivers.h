// The sways, joints, morph weights and frames that bend one run's copies, on the device.
#pragma once

#include "scene/chosen.h"
#include "scene/contents.h"
#include "scene/pose_stages.h"

namespace tetray {

class Drivers {
public:
    explicit Drivers(const Backend& backend);

    /// Makes room for all of the run's copies. Returns whether what it held is lost.
    bool prepare(const Run& run, const SceneAsset& asset, std::uint32_t keys);

    void aim(Contents& contents, const Run& run, const Chosen& copies, KeyTimes times, double duration);

    const DriversView& view() const { return view_; }
    std::size_t bytes() const;

private:
    void sample_clips(const Run& run, SceneAsset& asset, const Chosen& copies, KeyTimes times);
    void take_joints(const Run& run, const Chosen& copies);

    const Backend* backend_;
    DriversView view_;
    DeviceArray<Sway> sways_;
    DeviceArray<Play> plays_;
    DeviceArray<Transform> nodes_, joints_;
    DeviceArray<float> morph_weights_;
    DeviceArray<FrameShare> frames_;
};

}  // namespace tetray
