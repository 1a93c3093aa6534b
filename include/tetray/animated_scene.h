// A described scene, baked onto a device and posed by the clock. Part of tetray::io.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tetray/scene.h"
#include "tetray/scene_description.h"

namespace tetray {

/// Bakes a description once, and then commits it at any time asked for. It keeps no reference to the
/// description. `scene().copies()[i]` holds the copies of the description's object `i`.
class AnimatedScene {
public:
    /// Objects with the same model and options share one bake. Nothing is committed yet.
    explicit AnimatedScene(const SceneDescription& description, const Device& device = Device());

    /// Sets every wind and clip to `time` seconds, and commits: with a viewpoint, at levels of detail.
    CommitStats pose(double time, const std::optional<Viewpoint>& viewpoint = {});

    /// Whether any object has a wind or a clip.
    bool moves() const { return !motions_.empty(); }

    /// Whether wind bends the description's object of this index.
    bool has_wind(std::size_t object) const;

    /// The description's camera, or else one that frames the scene over the whole of its clips, and so
    /// suits every time. Framing poses the scene: call `pose` afterwards.
    Camera camera(float aspect_ratio);

    const Scene& scene() const { return scene_; }

    /// Milliseconds of baking so far, including what commits reported as `prepare_ms`.
    double bake_ms() const { return bake_ms_; }

private:
    struct Motion {
        std::size_t object;
        Copies copies;
        std::optional<Wind> wind;
        std::vector<Playback> playbacks;

        void set_time(double time);
    };

    CommitStats pose(Span<Motion> motions, double time, const std::optional<Viewpoint>& viewpoint = {});
    Box swept_bounds();

    Scene scene_;
    std::vector<Motion> motions_;  ///< By ascending object.
    std::optional<Camera> camera_;
    FramingHints framing_;
    double bake_ms_ = 0;
};

}  // namespace tetray
