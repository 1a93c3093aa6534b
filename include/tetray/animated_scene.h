// A described scene, baked onto a device and posed by the clock. Part of tetray::io.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tetray/scene.h"
#include "tetray/scene_description.h"

namespace tetray {

class RigidMotion;

/// Hears of each commit that a call makes.
using CommitWatcher = std::function<void(const CommitStats&)>;

/// Bakes a description once, and then commits it at any time asked for. It keeps no reference to the
/// description. `scene().copies()[i]` holds the copies of the description's object `i`.
class AnimatedScene {
public:
    /// Objects with the same model and options share one bake. Nothing is committed yet.
    explicit AnimatedScene(const SceneDescription& description, const Device& device = Device());

    /// Sets every wind, clip, velocity and spin to `time` seconds, and commits. With a duration they all go
    /// on from there; it is an error if `max_keys` cannot hold a spin in quarter turns.
    CommitStats pose(double time, const CommitOptions& options = {});

    /// Up to this duration, velocities and spins keep copies within their tolerance of a still frame, and do
    /// not slow rays much. It is infinite without them.
    double longest_duration() const;

    /// When, between two times, some copy's clip starts over in another pose than it ended in. No keys can
    /// follow that. The times ascend, and hold at most the first 16 for one copy and clip.
    std::vector<double> clip_jumps(double first_time, double last_time) const;

    /// Whether any object has a wind, a clip, a velocity or a spin.
    bool moves() const { return !motions_.empty(); }

    /// Whether wind bends the description's object of this index.
    bool has_wind(std::size_t object) const;

    /// The description's camera, or else one that frames the scene over the whole of its clips and spins,
    /// where it stands at time 0. It may move the scene's origin, to which the camera is relative, and pose
    /// the scene: call `pose` afterwards.
    Camera camera(float aspect_ratio);

    /// The description's lidars, or else one that sweeps the camera's view. Those without poses stand at the
    /// camera. It may move the origin and pose the scene, as `camera` does.
    std::vector<Lidar> lidars();

    /// As `tetray::scan` and `tetray::scan_points`, for sweeps that begin at `ScanOptions::time`. They move
    /// the origin to the lidars, and commit as often as it takes for each pulse to see the pose at its own
    /// time, however long the sweep and wherever clips jump. Call `pose` afterwards.
    void scan(Span<const Lidar> lidars, const RangeImages& images, const ScanOptions& options = {},
              const CommitWatcher& watch = {});
    std::vector<LidarPoint> scan_points(Span<const Lidar> lidars, const ScanOptions& options = {},
                                        const CommitWatcher& watch = {});

    /// The origin that best serves rays from a point of the world, between two times: one among the nearest
    /// copies. It is zero for copies near zero.
    Vec3d origin_for(Vec3d point, double first_time, double last_time) const;

    /// See `Scene::origin`. At first it lies at the first object. Call `pose` afterwards.
    void set_origin(Vec3d origin);

    /// Sets the origin only if it is far from where that object is at that time, and says whether it did.
    bool move_origin_to(std::size_t object, double time);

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

    CommitStats commit(const CommitOptions& options);
    Box swept_bounds();

    Scene scene_;
    std::vector<Motion> motions_;                                    ///< By ascending object.
    std::vector<std::shared_ptr<const RigidMotion>> rigid_motions_;  ///< One for each object.
    std::optional<Camera> camera_;
    Vec3d camera_origin_;
    FramingHints framing_;
    std::vector<Lidar> lidars_;
    TextureCache textures_;
    double bake_ms_ = 0;
};

}  // namespace tetray
