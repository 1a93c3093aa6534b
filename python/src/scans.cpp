// What lidars see.
#include "animation.h"
#include "images.h"
#include "results.h"
#include "sensors.h"

namespace tetray::python {

enum class LidarChannel : std::uint8_t { range, intensity, position, time, instance, id };

template <>
inline constexpr std::array words_of<LidarChannel>{"range", "intensity", "position",
                                                   "time",  "instance",  "id"};
template <>
inline constexpr std::array words_of<PointFrame>{"world", "sensor", "sweep"};

namespace {

using LidarChannelNames = Any<
    "collections.abc.Sequence[typing.Literal['range', 'intensity', 'position', 'time', 'instance', 'id']]">;
using Lidars = Any<"Lidar | collections.abc.Sequence[Lidar]">;
using FrameName = Any<"typing.Literal['world', 'sensor', 'sweep']">;

ScanOptions scan_options(Source& scene, double time, nb::handle frame, nb::handle progress) {
    if (!scene.textures) scene.textures.emplace();
    return {.time = time,
            .frame = read<PointFrame>(frame, "frame"),
            .textures = scene.textures,
            .progress = watch_progress(progress)};
}

void fill(Source& scene, const Call& call, Span<const Lidar> lidars, const RangeImages& images,
          const ScanOptions& options) {
    call.run([&, frame = scene.current()] { scan(frame, lidars, images, options); });
}

void fill(HeldAnimation& scene, const Call& call, Span<const Lidar> lidars, const RangeImages& images,
          const ScanOptions& options) {
    scene.scan(call, options.time, [&](AnimatedScene& animated) { animated.scan(lidars, images, options); });
}

using MakeRoom = std::function<Span<LidarPoint>(std::size_t)>;

void fill(Source& scene, const Call& call, Span<const Lidar> lidars, const MakeRoom& make_room,
          const ScanOptions& options) {
    call.run([&, frame = scene.current()] { scan_points(frame, lidars, make_room, options); });
}

void fill(HeldAnimation& scene, const Call& call, Span<const Lidar> lidars, const MakeRoom& make_room,
          const ScanOptions& options) {
    scene.scan(call, options.time, [&](AnimatedScene& animated) {
        const std::vector<LidarPoint> points = animated.scan_points(lidars, options);
        scene.device.copy(make_room(points.size()).data(), points.data(), points.size() * sizeof(LidarPoint));
    });
}

template <class Held>
Images<LidarChannel> scan_images(Held& scene, const Lidars& given, const LidarChannelNames& channels,
                                 double time, const FrameName& point_frame, const ArrayLike& like,
                                 const ProgressCallback& progress) {
    const auto lidars = read_sensors<Lidar>(given, "lidars");
    const ScanOptions options = scan_options(scene, time, point_frame, progress);
    const Shape shape = shape_of<Lidar>(lidars, given, "lidars", [](const Lidar& own) {
        return Shape{own.rows(), own.row_size(), own.returns};
    });
    RangeImages spans;
    return make_images<LidarChannel>(
        scene.device, shape, channels, like,
        [&](const Call& call) { fill(scene, call, lidars, spans, options); }, spans.ranges, spans.intensities,
        spans.positions, spans.times, spans.instances, spans.ids);
}

struct PointCloud {
    Block block;
};

template <class Held>
PointCloud scan_cloud(Held& scene, const Lidars& given, double time, const FrameName& point_frame,
                      bool intensities, const ArrayLike& like, const ProgressCallback& progress) {
    const auto lidars = read_sensors<Lidar>(given, "lidars");
    ScanOptions options = scan_options(scene, time, point_frame, progress);
    options.intensities = intensities;
    Call call(scene.device);
    call.follow(like);
    PointCloud cloud;
    const auto make_room = [&](std::size_t count) {
        const Locked locked;
        cloud.block = call.allocate({count}, sizeof(LidarPoint));
        return cloud.block.span<LidarPoint>();
    };
    fill(scene, call, lidars, make_room, options);
    return cloud;
}

void save_cloud(const PointCloud& cloud, const Path& path) {
    const Array words = Call().compact(get(cloud.block), "the points", Number::int32);
    Call().run([&, file = read<std::filesystem::path>(path, "path")] {
        save_points(words.span<LidarPoint>(), file);
    });
}

/// `scope` is the module, whose functions take the scene as `first`, or a class.
template <class Held, class Scope, class... First>
void define_scans_in(Scope& scope, const char* images_doc, const char* points_doc, const First&... first) {
    define(scope, "scan", scan_images<Held>, first..., "lidars"_a,
           "channels"_a = nb::make_tuple("range", "intensity", "position", "instance"), nb::kw_only(),
           "time"_a = 0.0, "frame"_a = "world", "like"_a = nb::none(), "progress"_a = nb::none(), images_doc);
    define(scope, "scan_points", scan_cloud<Held>, first..., "lidars"_a, nb::kw_only(), "time"_a = 0.0,
           "frame"_a = "world", "intensities"_a = true, "like"_a = nb::none(), "progress"_a = nb::none(),
           points_doc);
}

}  // namespace

void bind_scans(nb::module_& module) {
    bind_images<LidarChannel>(
        module, "RangeImages",
        "What `scan` gives: (beams, columns, returns) images, or (lidars, beams, columns, returns).",
        {"Infinite without an echo.",
         "Share of the beam x reflectance x cosine of incidence / range^2; 0 without an echo.",
         "(..., 3) float64; NaN without an echo.", "When the pulse fired, in seconds into the frame.",
         "The copy; -1 without an echo.", "See `Hits.id`."});
    ResultClass<PointCloud, LidarPoint>(module, "PointCloud",
                                        "What `scan_points` gives: one item for each echo.")
        .pickled()
        .field("position", &LidarPoint::position, "(N, 3) float64.")
        .field("range", &LidarPoint::range, "From the sensor.")
        .field("intensity", &LidarPoint::intensity, "See `RangeImages.intensity`.")
        .field("time", &LidarPoint::time, "When the pulse fired, in seconds into the frame.")
        .field("instance", &LidarPoint::instance, "The copy.")
        .field("id", &LidarPoint::id, "See `Hits.id`.")
        .field("column", &LidarPoint::column, "Of the range image.")
        .field("beam", &LidarPoint::beam, "The row of the range image, as uint16.")
        .field("lidar", &LidarPoint::lidar, "Index into the lidars, as uint16.")
        .field("return_number", {Number::int16}, offsetof(LidarPoint, return_number),
               "From 1, nearest first.")
        .field("return_count", {Number::int16}, offsetof(LidarPoint, return_count),
               "How many its pulse reported.")
        .def(checked("save", save_cloud, "path"_a,
                     "Writes .ply or .npy, as `tetray scan` does: whole or not at all."));
    define_scans_in<Source>(
        module,
        "The range images of one lidar, or of many of one shape together.\n\n"
        "`time` is when the frame begins, on the clock of the poses. Each pulse sees the scene at its own "
        "time if\n"
        "the commit had a duration, which must then cover the sweep. Positions are in the \"world\", in the\n"
        "\"sensor\" as each pulse fires, or in the sensor as its \"sweep\" begins. For `like`, see "
        "`capture`.",
        "The echoes of `scan` as a point cloud. The lidars may differ in shape.\n\nWithout `intensities`, "
        "those are zero.",
        "scene"_a);
}

void define_scans(nb::class_<HeldAnimation, HeldScene>& type) {
    define_scans_in<HeldAnimation>(
        type,
        "As `tetray.scan`, for sweeps that begin at `time`. Call `pose` afterwards.\n\n"
        "It commits as often as it takes for each pulse to see the pose at its own time.",
        "The same as a point cloud. See `tetray.scan_points`.");
}

}  // namespace tetray::python
