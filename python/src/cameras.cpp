// Cameras that measure.
#include "images.h"
#include "scenes.h"
#include "sensors.h"

namespace tetray::python {

enum class CameraChannel : std::uint8_t { depth, range, normal, instance, id, motion };

template <>
inline constexpr std::array words_of<CameraChannel>{"depth", "range", "normal", "instance", "id", "motion"};

namespace {

struct WorldSensor : CameraSensor {
    WorldCamera world_camera;
    std::optional<WorldCamera> world_end_camera;
};

using CameraChannelNames =
    Any<"collections.abc.Sequence[typing.Literal['depth', 'range', 'normal', 'instance', 'id', 'motion']]">;

Images<CameraChannel> take_images(Source& scene,
                                  const Any<"CameraSensor | collections.abc.Sequence[CameraSensor]">& given,
                                  const CameraChannelNames& channels, const ArrayLike& like,
                                  const ProgressCallback& progress) {
    const auto sensors = read_sensors<WorldSensor>(given, "cameras");
    const Shape shape = shape_of<WorldSensor>(
        sensors, given, "cameras", [](const WorldSensor& own) { return Shape{own.height, own.width}; });
    CameraImages spans;
    const auto trace_all = [&](const Call& call) {
        const Snapshot frame = scene.current();
        std::vector<CameraSensor> cameras;
        for (const WorldSensor& sensor : sensors) {
            CameraSensor& own = cameras.emplace_back(sensor);
            own.camera = sensor.world_camera.relative_to(frame.origin());
            if (sensor.world_end_camera)
                own.end_camera = sensor.world_end_camera->relative_to(frame.origin());
        }
        call.run([&, options = CaptureOptions{watch_progress(progress)}] {
            capture(frame, cameras, spans, options);
        });
    };
    return make_images<CameraChannel>(scene.device, shape, channels, like, trace_all, spans.depths,
                                      spans.ranges, spans.normals, spans.instances, spans.ids, spans.motions);
}

}  // namespace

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
    define(module, "capture", take_images, "scene"_a, "cameras"_a,
           "channels"_a = nb::make_tuple("depth", "normal", "instance"), nb::kw_only(), "like"_a = nb::none(),
           "progress"_a = nb::none(),
           "Traces one camera, or many of one size together.\n\n"
           "\"motion\" needs a commit with a duration, or an `end_camera`. The images are NumPy arrays, "
           "or else in the\n"
           "library and on the device of the array `like`.");
}

}  // namespace tetray::python
