// Cameras that measure, and lidars. Part of tetray::render.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tetray/render.h"

namespace tetray {

/// The most pixels, or slots for returns, in one call.
inline constexpr std::size_t max_readings = std::size_t{1} << 30;

inline constexpr std::uint32_t max_lidars = 65'536;  ///< In one call.
inline constexpr std::uint32_t max_beams = 65'536;
inline constexpr std::uint32_t max_subrays = 256;
inline constexpr std::uint32_t max_returns = 16;

/// A pinhole camera with one ray through the centre of each pixel, at the start of the frame.
struct CameraSensor {
    Camera camera;
    std::uint32_t width = 640;
    std::uint32_t height = 480;
    std::optional<Camera> end_camera = std::nullopt;  ///< At the end of the frame, if it moves.
    std::uint32_t mask = 0xFFFFFFFF;                  ///< See `Ray::mask`.

    std::size_t size() const { return std::size_t{width} * height; }
};

/// Where images go, in host or device memory: camera after camera, in rows from top to bottom. An empty one
/// is not made.
struct CameraImages {
    Span<float> depths{};  ///< Along the camera's axis; infinite for a miss.
    Span<float> ranges{};  ///< From the eye; infinite for a miss.
    Span<Vec3>
        normals{};  ///< The smooth unit normal in the world, on the side that is seen; zero for a miss.
    Span<std::uint32_t> instances{};  ///< `no_id` for a miss.
    Span<std::uint32_t> ids{};        ///< See `Hit::id`.
    /// Pixels to the right and down that the point moves until the frame ends; NaN if it ends behind the
    /// camera. A miss moves as the sky does. It is an error if the frame has no duration and a camera has no
    /// `end_camera`.
    Span<Vec2> motions{};
};

struct CameraChannels {
    bool depths = true;
    bool ranges = false;
    bool normals = false;
    bool instances = false;
    bool ids = false;
    bool motions = false;
};

/// `CameraImages` that own their pixels.
struct Capture {
    std::vector<float> depths, ranges;
    std::vector<Vec3> normals;
    std::vector<std::uint32_t> instances, ids;
    std::vector<Vec2> motions;
};

struct CaptureOptions {
    /// Called now and then, on the calling thread, with the fraction done. It may throw.
    std::function<void(double)> progress{};
};

/// Traces all the cameras together, on the scene's device.
void capture(const Queries& scene, Span<const CameraSensor> cameras, const CameraImages& images,
             const CaptureOptions& options = {});
Capture capture(const Queries& scene, const CameraSensor& camera, const CameraChannels& channels = {},
                const CaptureOptions& options = {});

/// Where a lidar is. Its own frame has x forward, y to the left and z up.
struct SensorPose {
    Vec3d position{0, 0, 0};  ///< In the world, and not relative to `Scene::origin`.
    Vec3 forward{0, 0, -1};
    /// Only its part across `forward` counts, so set it for a sensor that looks down. See `Camera::up`.
    Vec3 up{0, 1, 0};
    double time = 0;  ///< Seconds, on the clock of `ScanOptions::time`.
};

/// One row of a range image.
struct Beam {
    float elevation = 0;  ///< Degrees above the sensor's xy plane.
    float azimuth = 0;    ///< Degrees to the left of its column.
    float delay = 0;      ///< Seconds after its column.
};

/// Beams at even steps, from the highest down to the lowest elevation. A lone one lies midway.
std::vector<Beam> even_beams(std::uint32_t count, float lowest, float highest);

struct Pulse {
    Vec3 direction{1, 0, 0};  ///< In the sensor's frame, of any length.
    float time = 0;           ///< Seconds into the sweep.
};

/// The order in which pulses fire, evenly over `Lidar::period`.
enum class ScanPattern : std::uint8_t {
    spinning,  ///< Column by column, all beams at once.
    raster,    ///< Beam by beam.
    zigzag,    ///< The same, with every second beam going back.
};

/// The echoes that a pulse reports when it has more than `Lidar::returns`.
enum class KeptEchoes : std::uint8_t { first, strongest, last };

struct Lidar {
    /// One pose, or keys at ascending times that span the sweep. From key to key the sensor goes in a
    /// straight line and turns evenly, the short way.
    std::vector<SensorPose> poses = {SensorPose{}};
    Vec3d velocity{0, 0, 0};  ///< Moves a lone pose, from its time on: world units a second.
    Vec3d spin{0, 0, 0};      ///< Turns it: degrees a second, right-handed, about this axis of the world.

    ScanPattern pattern = ScanPattern::spinning;
    std::vector<Beam> beams = even_beams(64, -22.5F, 22.5F);
    std::uint32_t columns = 1024;
    /// Degrees to the left of forward. Column c lies c / `columns` of the way from the first to the second.
    float azimuth_from = 180;
    float azimuth_to = -180;
    double period = 0.1;  ///< The seconds that a sweep takes. At 0 all columns fire at once.
    /// If given, these are one row in place of the six settings above.
    std::vector<Pulse> pulses = {};
    double start = 0;  ///< Seconds into the frame at which the sweep begins.

    float min_range = 0;  ///< Nearer surfaces, such as the sensor's housing, let pulses through.
    float max_range = infinity;
    std::uint32_t mask = 0xFFFFFFFF;  ///< See `Ray::mask`.

    /// The full angle of a Gaussian beam at 1/e^2 of its peak, in degrees, up to 10. At 0 a pulse is one ray.
    float divergence = 0;
    std::uint32_t subrays = 16;     ///< Rays of equal power that stand for a divergent pulse.
    float range_resolution = 0.3F;  ///< A wider gap in range parts two echoes, unless one surface spans it.
    float threshold = 0;            ///< Echoes of a lower intensity are lost.
    std::uint32_t returns = 1;      ///< The most echoes that a pulse reports. They are listed nearest first.
    KeptEchoes keep = KeptEchoes::first;

    /// The shape of its range image is rows x row size x returns.
    std::size_t rows() const { return pulses.empty() ? beams.size() : 1; }
    std::size_t row_size() const { return pulses.empty() ? columns : pulses.size(); }
    std::size_t size() const { return rows() * row_size() * returns; }
};

/// Where range images go, in host or device memory: lidar after lidar, with `Lidar::size` slots for each. An
/// empty one is not made.
struct RangeImages {
    Span<float> ranges{};  ///< The mean over an echo's sub-rays; infinite without an echo.
    /// The sum over those of: share of the beam x reflectance x cosine of incidence / range^2. Reflectance is
    /// the luminance of the material's colour there, less its translucent share. It is 0 without an echo.
    Span<float> intensities{};
    Span<Vec3d> positions{};          ///< At that range on the pulse's axis; NaN without an echo.
    Span<float> times{};              ///< When the pulse fired, in seconds after `ScanOptions::time`.
    Span<std::uint32_t> instances{};  ///< Of the echo's middle sub-ray by range; `no_id` without an echo.
    Span<std::uint32_t> ids{};        ///< See `Hit::id`.
};

/// One echo, with the fields of `RangeImages`.
struct LidarPoint {
    Vec3d position{0, 0, 0};
    float range = 0;
    float intensity = 0;
    float time = 0;
    std::uint32_t instance = no_id;
    std::uint32_t id = no_id;
    std::uint32_t column = 0;
    std::uint16_t beam = 0;
    std::uint16_t lidar = 0;
    std::uint16_t return_number = 1;  ///< From 1, nearest first.
    std::uint16_t return_count = 1;   ///< How many its pulse reported.
};

enum class PointFrame : std::uint8_t {
    world,
    sensor,  ///< The sensor's as each pulse fires: what a real one reports, skewed by its motion.
    sweep,   ///< The sensor's as its sweep begins.
};

/// Keeps a scene's textures on its GPU from one scan to the next. It holds the assets of the last scan with
/// intensities. Copies of it share one store, and many threads may use it.
class TextureCache {
public:
    TextureCache();

    /// The library's own.
    class Store;
    Store& store() const { return *store_; }

private:
    std::shared_ptr<Store> store_;
};

struct ScanOptions {
    double time = 0;  ///< Seconds on the clock of the lidars' poses at which the frame begins.
    PointFrame frame = PointFrame::world;
    bool intensities = true;  ///< Whether `scan_points` finds them, or saves the work and leaves zeros.
    std::optional<TextureCache> textures = std::nullopt;
    /// Called now and then, on the calling thread, with the fraction done. It may throw.
    std::function<void(double)> progress{};
};

/// Traces all the lidars together, on the scene's device. Each pulse sees the scene at its own time, so it is
/// an error if one fires after the frame ends. A frame without a duration is a frozen scene, and takes any
/// sweep.
void scan(const Queries& scene, Span<const Lidar> lidars, const RangeImages& images,
          const ScanOptions& options = {});

/// The slots that hold an echo, in the same order.
std::vector<LidarPoint> scan_points(const Queries& scene, Span<const Lidar> lidars,
                                    const ScanOptions& options = {});
/// The same in host or device memory. `make_room` is called once, with the number of points.
void scan_points(const Queries& scene, Span<const Lidar> lidars,
                 const std::function<Span<LidarPoint>(std::size_t)>& make_room,
                 const ScanOptions& options = {});

}  // namespace tetray
