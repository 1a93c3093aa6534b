// Cameras that measure, and lidars.
#include <numeric>

#include "animation.h"
#include "results.h"

namespace tetray::python {

enum class CameraChannel : std::uint8_t { depth, range, normal, instance, id, motion };
enum class LidarChannel : std::uint8_t { range, intensity, position, time, instance, id };

template <>
inline constexpr std::array words_of<CameraChannel>{"depth", "range", "normal", "instance", "id", "motion"};
template <>
inline constexpr std::array words_of<LidarChannel>{"range", "intensity", "position",
                                                   "time",  "instance",  "id"};
template <>
inline constexpr std::array words_of<ScanPattern>{"spinning", "raster", "zigzag"};
template <>
inline constexpr std::array words_of<KeptEchoes>{"first", "strongest", "last"};
template <>
inline constexpr std::array words_of<PointFrame>{"world", "sensor", "sweep"};

/// Rows of floats, of which the later ones may be left out.
template <class Row>
    requires std::same_as<Row, Beam> || std::same_as<Row, Pulse>
struct Codec<std::vector<Row>> {
    static constexpr std::size_t least = std::same_as<Row, Beam> ? 1 : 3, most = sizeof(Row) / sizeof(float);

    static std::string annotation(bool is_given) { return array_annotation(is_given); }
    static nb::object get(const std::vector<Row>& rows, nb::handle owner) {
        return host_array(rows.data(), {rows.size()}, {Number::float32, most}, owner);
    }
    static std::vector<Row> read(nb::handle value, Name name) {
        const Array array = Call().compact(value, name, Number::float32);
        const Shape shape = array.shape();
        if (shape == Shape{0}) return {};
        const std::size_t width = shape.size() == 1 ? 1 : shape.size() == 2 ? shape[1] : 0;
        if (width < least || width > most)
            array.refuse_shape(least == 1 ? "(N,), (N, 2) or (N, 3)" : "(N, 3) or (N, 4)");
        std::vector<Row> rows(shape[0]);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::array<float, most> numbers{};
            std::copy_n(&array.span<float>()[i * width], width, numbers.begin());
            rows[i] = std::bit_cast<Row>(numbers);
        }
        return rows;
    }
};

namespace {

struct WorldSensor : CameraSensor {
    WorldCamera world_camera;
    std::optional<WorldCamera> world_end_camera;
};

/// The images of one call, by `Channel`.
template <class Channel>
struct Images {
    Shape shape;
    std::array<nb::object, words_of<Channel>.size()> arrays;

    /// Makes room for a channel, if it is wanted.
    template <class T>
    void make(const Call& call, const std::vector<Channel>& wanted, Channel channel, Span<T>& span) {
        if (std::ranges::find(wanted, channel) == wanted.end()) return;
        const Block& block =
            blocks_.emplace_back(channel, element_of<T>, call.allocate(shape, sizeof(T))).block;
        span = block.template span<T>();
    }

    /// Only now, since a library without views copies.
    void finish() {
        for (const auto& [channel, element, block] : blocks_)
            arrays[static_cast<int>(channel)] = block.field(element);
        blocks_.clear();
    }

private:
    struct Part {
        Channel channel;
        Element element;
        Block block;
    };

    std::vector<Part> blocks_;
};

template <class Channel>
void bind_images(nb::module_& module, const char* name, const char* doc,
                 std::array<const char*, words_of<Channel>.size()> docs) {
    using Own = Images<Channel>;
    nb::class_<Own> type(module, name, doc, nb::is_final());
    for (std::size_t i = 0; i < docs.size(); ++i) {
        const auto get_channel = [i](const Own& images) -> AnyArray {
            if (images.arrays[i]) return images.arrays[i];
            throw nb::attribute_error(
                fmt::format("'{}' was not among the channels that were asked for", words_of<Channel>[i])
                    .c_str());
        };
        type.def_prop_ro(words_of<Channel>[i], get_channel, docs[i]);
    }
    type.def_prop_ro(
        "shape", [](const Own& images)->Any<"tuple[int, ...]"> { return to_tuple(images.shape); },
        "That of a channel of numbers.");
    type.def("__repr__", [name](const Own& images) {
        std::string text = fmt::format("<{} of shape {}:", name, to_text(images.shape));
        for (std::size_t i = 0; i < images.arrays.size(); ++i)
            text += images.arrays[i] ? fmt::format(" {}", words_of<Channel>[i]) : "";
        return text + ">";
    });
}

template <class Sensor>
std::vector<Sensor> read_sensors(nb::handle value, Name name) {
    if (nb::isinstance<Sensor>(value)) return {read<Sensor>(value, name)};
    if (!nb::isinstance<nb::iterable>(value))
        refuse(value, name, fmt::format("a tetray.{} or a sequence of them", class_name(nb::type<Sensor>())));
    return read<std::vector<Sensor>>(value, name);
}

/// The one shape of their images, after an axis over the sensors if a sequence was `given`.
template <class Sensor>
Shape shape_of(const std::vector<Sensor>& sensors, nb::handle given, Name name, Shape (*own)(const Sensor&)) {
    Shape shape = own(sensors.empty() ? Sensor{} : sensors.front());
    for (const Sensor& sensor : sensors) {
        if (own(sensor) != shape)
            wrong_value("{} must have one shape, but have {} and {}", name, to_text(shape),
                        to_text(own(sensor)));
    }
    if (!nb::isinstance<Sensor>(given)) shape.insert(shape.begin(), sensors.size());
    const auto size = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    if (size > max_readings)
        wrong_value("{} have {} readings, but the limit is {}", name, size, max_readings);
    return shape;
}

using Like = ArrayLike;
using CameraChannelNames =
    Any<"collections.abc.Sequence[typing.Literal['depth', 'range', 'normal', 'instance', 'id', 'motion']]">;
using LidarChannelNames = Any<
    "collections.abc.Sequence[typing.Literal['range', 'intensity', 'position', 'time', 'instance', 'id']]">;
using Lidars = Any<"Lidar | collections.abc.Sequence[Lidar]">;
using FrameName = Any<"typing.Literal['world', 'sensor', 'sweep']">;

Images<CameraChannel> take_images(Source& scene,
                                  const Any<"CameraSensor | collections.abc.Sequence[CameraSensor]">& given,
                                  const CameraChannelNames& channels, const Like& like,
                                  const ProgressCallback& progress) {
    const auto sensors = read_sensors<WorldSensor>(given, "cameras");
    const auto wanted = read<std::vector<CameraChannel>>(channels, "channels");
    Call call(scene.device);
    call.follow(like);
    Images<CameraChannel> images;
    images.shape = shape_of<WorldSensor>(sensors, given, "cameras",
                                         [](const WorldSensor& own) { return Shape{own.height, own.width}; });
    CameraImages spans;
    images.make(call, wanted, CameraChannel::depth, spans.depths);
    images.make(call, wanted, CameraChannel::range, spans.ranges);
    images.make(call, wanted, CameraChannel::normal, spans.normals);
    images.make(call, wanted, CameraChannel::instance, spans.instances);
    images.make(call, wanted, CameraChannel::id, spans.ids);
    images.make(call, wanted, CameraChannel::motion, spans.motions);

    const Snapshot frame = scene.current();
    std::vector<CameraSensor> cameras;
    for (const WorldSensor& sensor : sensors) {
        CameraSensor& own = cameras.emplace_back(sensor);
        own.camera = sensor.world_camera.relative_to(frame.origin());
        if (sensor.world_end_camera) own.end_camera = sensor.world_end_camera->relative_to(frame.origin());
    }
    call.run(
        [&, options = CaptureOptions{watch_progress(progress)}] { capture(frame, cameras, spans, options); });
    images.finish();
    return images;
}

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
                                 double time, const FrameName& point_frame, const Like& like,
                                 const ProgressCallback& progress) {
    const auto lidars = read_sensors<Lidar>(given, "lidars");
    const auto wanted = read<std::vector<LidarChannel>>(channels, "channels");
    const ScanOptions options = scan_options(scene, time, point_frame, progress);
    Call call(scene.device);
    call.follow(like);
    Images<LidarChannel> images;
    images.shape = shape_of<Lidar>(lidars, given, "lidars", [](const Lidar& own) {
        return Shape{own.rows(), own.row_size(), own.returns};
    });
    RangeImages spans;
    images.make(call, wanted, LidarChannel::range, spans.ranges);
    images.make(call, wanted, LidarChannel::intensity, spans.intensities);
    images.make(call, wanted, LidarChannel::position, spans.positions);
    images.make(call, wanted, LidarChannel::time, spans.times);
    images.make(call, wanted, LidarChannel::instance, spans.instances);
    images.make(call, wanted, LidarChannel::id, spans.ids);
    fill(scene, call, lidars, spans, options);
    images.finish();
    return images;
}

struct PointCloud {
    Block block;
};

template <class Held>
PointCloud scan_cloud(Held& scene, const Lidars& given, double time, const FrameName& point_frame,
                      bool intensities, const Like& like, const ProgressCallback& progress) {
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
    const Array words =
        Call().compact(cloud.block.field({Number::int32, sizeof(LidarPoint) / sizeof(std::int32_t)}),
                       "the points", Number::int32);
    Call().run([&, file = read<std::filesystem::path>(path, "path")] {
        save_points(words.span<LidarPoint>(), file);
    });
}

/// `scope` is the module, whose functions take the scene as `first`, or a class.
template <class Held, class Scope, class... First>
void define_scans_in(Scope& scope, const char* images_doc, const char* points_doc, const First&... first) {
    scope.def("scan", scan_images<Held>, first..., "lidars"_a,
              "channels"_a = nb::make_tuple("range", "intensity", "position", "instance"), nb::kw_only(),
              "time"_a = 0.0, "frame"_a = "world", "like"_a = nb::none(), "progress"_a = nb::none(),
              images_doc);
    scope.def("scan_points", scan_cloud<Held>, first..., "lidars"_a, nb::kw_only(), "time"_a = 0.0,
              "frame"_a = "world", "intensities"_a = true, "like"_a = nb::none(), "progress"_a = nb::none(),
              points_doc);
}

template <class Sensor>
Record<Sensor>& mask_field(Record<Sensor>& record) {
    return record.field(
        "mask", "int", "int",
        [](const Sensor& sensor, nb::handle) { return get(static_cast<std::int32_t>(sensor.mask)); },
        [](Sensor& sensor, nb::handle value, Name name) { sensor.mask = read_mask(value, name); },
        "It sees the copies whose mask shares a bit with this.");
}

void bind_cameras(nb::module_& module) {
    mask_field(
        Record<WorldSensor>(module, "CameraSensor",
                            "A camera with a ray through the centre of each pixel, as the frame starts.")
            .field("camera", &WorldSensor::world_camera, "Where it is.")
            .required()
            .field("width", &CameraSensor::width, "In pixels.")
            .field("height", &CameraSensor::height, "In pixels.")
            .positional()
            .field("end_camera", &WorldSensor::world_end_camera,
                   "Where it is as the frame ends, if it moves."))
        .finish();
    bind_images<CameraChannel>(
        module, "Capture", "What `capture` gives: (height, width) images, or (cameras, height, width).",
        {"Along the camera's axis; infinite for a miss.", "From the eye; infinite for a miss.",
         "(..., 3): the smooth unit normal in the world, on the side that is seen; zero for a miss.",
         "The copy; -1 for a miss.", "See `Hits.id`.",
         "(..., 2): the pixels to the right and down that the point moves until the frame ends."});
    module.def("capture", take_images, "scene"_a, "cameras"_a,
               "channels"_a = nb::make_tuple("depth", "normal", "instance"), nb::kw_only(),
               "like"_a = nb::none(), "progress"_a = nb::none(),
               "Traces one camera, or many of one size together.\n\n"
               "\"motion\" needs a commit with a duration, or an `end_camera`. The images are NumPy arrays, "
               "or else in the\n"
               "library and on the device of the array `like`.");
}

void bind_lidar(nb::module_& module) {
    Record<SensorPose>(module, "SensorPose",
                       "Where a lidar is. Its own frame has x forward, y to the left and z up.")
        .field("position", &SensorPose::position, "In the world.")
        .field("forward", &SensorPose::forward, "Its x axis.")
        .field("up", &SensorPose::up, "Only its part across `forward` counts.")
        .positional()
        .field("time", &SensorPose::time, "Seconds, on the clock of `scan`.")
        .finish();
    mask_field(
        Record<Lidar>(module, "Lidar", "A spinning or scanning lidar.")
            .field(
                "poses", "SensorPose | collections.abc.Sequence[SensorPose]", "tuple[SensorPose, ...]",
                [](const Lidar& lidar, nb::handle owner) { return get(lidar.poses, owner); },
                [](Lidar& lidar, nb::handle value, Name name) {
                    lidar.poses = read_sensors<SensorPose>(value, name);
                },
                "One pose, or keys at ascending times that span the sweep.")
            .positional()
            .field("velocity", &Lidar::velocity, "Moves a lone pose, from its time on: world units a second.")
            .field("spin", &Lidar::spin,
                   "Turns it: degrees a second, right-handed, about this axis of the world.")
            .field("pattern", &Lidar::pattern,
                   "Pulses fire column by column, beam by beam, or so with every second beam going back.")
            .field(
                "beams", &Lidar::beams,
                "A row for each: degrees up and, if given, degrees left of its column and seconds after it.")
            .field("columns", &Lidar::columns, "The pulses of each beam.")
            .field("azimuth_from", &Lidar::azimuth_from,
                   "Degrees to the left of forward, of the first column.")
            .field("azimuth_to", &Lidar::azimuth_to, "The same for one past the last.")
            .field("period", &Lidar::period, "The seconds that a sweep takes. At 0 all columns fire at once.")
            .field("pulses", &Lidar::pulses,
                   "In place of beams and columns: directions in its own frame and, if given, seconds into "
                   "the sweep.")
            .field("start", &Lidar::start, "Seconds into the frame at which the sweep begins.")
            .field("min_range", &Lidar::min_range, "Nearer surfaces let pulses through.")
            .field("max_range", &Lidar::max_range, "Farther surfaces give no echo.")
            .field("divergence", &Lidar::divergence,
                   "The full angle of a Gaussian beam at 1/e^2, in degrees. At 0 a pulse is one ray.")
            .field("subrays", &Lidar::subrays, "Rays of equal power that stand for a divergent pulse.")
            .field("range_resolution", &Lidar::range_resolution,
                   "Sub-rays make one echo while their gaps are no more than this.")
            .field("threshold", &Lidar::threshold, "Echoes of a lower intensity are lost.")
            .field("returns", &Lidar::returns, "The most echoes that a pulse reports, nearest first.")
            .field("keep", &Lidar::keep, "Which those are, if it has more."))
        .finish();
    module.def(
        "even_beams",
        [](std::uint32_t count, float lowest, float highest) -> HostArray {
            return get(even_beams(count, lowest, highest));
        },
        "count"_a, "lowest"_a, "highest"_a,
        "`Lidar.beams` at even steps, from the highest elevation down, in degrees.");
    module.def(
        "load_beams",
        [](const Path& path) -> HostArray {
            return get(interruptibly(
                [file = read<std::filesystem::path>(path, "path")] { return load_beams(file); }));
        },
        "path"_a,
        "Reads `Lidar.beams` from a table with the columns elevation and, optionally, azimuth and delay.");
}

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
        .def("save", save_cloud, "path"_a,
             "Writes .ply or .npy, as `tetray scan` does: whole or not at all.");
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

}  // namespace

void define_scans(nb::class_<HeldAnimation, HeldScene>& type) {
    define_scans_in<HeldAnimation>(
        type,
        "As `tetray.scan`, for sweeps that begin at `time`. Call `pose` afterwards.\n\n"
        "It commits as often as it takes for each pulse to see the pose at its own time.",
        "The same as a point cloud. See `tetray.scan_points`.");
}

void bind_sensors(nb::module_& module) {
    bind_cameras(module);
    bind_lidar(module);
    bind_scans(module);
}

}  // namespace tetray::python
