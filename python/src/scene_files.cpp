// Scene files, built-in scenes, and the clock that poses them.
#include <nanobind/stl/shared_ptr.h>

#include "animation.h"

namespace tetray::python {
namespace {

void bind_objects(nb::module_& module) {
    Record<ClipShare>(module, "ClipShare", "One clip's part in a blend.")
        .field("clip", &ClipShare::clip, "Index into `Model.clips`.")
        .required()
        .field("weight", &ClipShare::weight, "Against the others.")
        .positional()
        .finish();
    using Object = ObjectDescription;
    Record<Object>(module, "ObjectDescription", "Copies of one model, and how they move.")
        .field(
            "model", "Model", "Model",
            [](const Object& object, nb::handle owner) {
                return object.model ? get(*object.model, owner) : nb::none();
            },
            [](Object& object, nb::handle value, Name name) {
                bound<Model>(value, name);
                object.model = nb::cast<std::shared_ptr<Model>>(value);
            },
            "Objects that share a model and its options share one bake.")
        .field("transforms", &Object::transforms, "(N, 3, 4), at time 0.")
        .required()
        .field("bake", &Object::bake, "How the model is baked.")
        .field("wind", &Object::wind, "What bends the copies.")
        .field("clip", &Object::clip, "Index into `Model.clips`.")
        .field("clip_offsets", &Object::clip_offsets,
               "Seconds added to the clip's time: none, or one for each copy.")
        .field("clip_speeds", &Object::clip_speeds,
               "Seconds of the clip to one of the clock: none, or one for each copy.")
        .field("blend", &Object::blend, "If given, these all play in place of `clip`.")
        .field("origin", &Object::origin,
               "If given, the transforms act about `Model.origin`, and place that relative to this.")
        .field("velocity", &Object::velocity, "Units a second.")
        .field("spin", &Object::spin, "Degrees a second, right-handed, about this axis of the world.")
        .finish();
}

void bind_description(nb::module_& module) {
    Record<FramingHints>(module, "FramingHints",
                         "The parts of a camera that are known when the rest is left to framing.")
        .field("eye", &FramingHints::eye, "See `Camera`.")
        .field("target", &FramingHints::target, "See `Camera`.")
        .field("up", &FramingHints::up, "See `Camera`.")
        .field("fov", &FramingHints::fov, "See `Camera`.")
        .finish();
    using Description = SceneDescription;
    Record<Description>(module, "SceneDescription", "A scene as a file describes it, before it is baked.")
        .field("objects", &Description::objects, "In the order of `AnimatedScene.copies`.")
        .positional()
        .field(
            "camera", "Camera | None", "Camera | None",
            [](const Description& self, nb::handle) {
                return self.camera ? get(WorldCamera::of(*self.camera, self.camera_origin)) : nb::none();
            },
            [](Description& self, nb::handle value, Name name) {
                const auto camera = read<std::optional<WorldCamera>>(value, name);
                self.camera_origin = camera ? camera->eye : Vec3d{0, 0, 0};
                self.camera = camera ? std::optional(camera->relative_to(camera->eye)) : std::nullopt;
            },
            "If it is None, the scene is framed.")
        .field("framing", &Description::framing, "Used only without `camera`.")
        .field("lighting", &Description::lighting, "What `render` uses for this scene.")
        .field("lidars", &Description::lidars, "One without poses is placed by `AnimatedScene.lidars`.")
        .field("shutter", &Description::shutter,
               "The seconds that a picture lasts: the `duration` to pose with.")
        .field("files", &Description::files, "The scene file and the model files that were read.")
        .finish();
    define(
        module, "load_scene",
        [](const Path& path, bool allow_outside_files, double frames_per_second) {
            return load_with(load_scene, path, {allow_outside_files, frames_per_second});
        },
        "path"_a, nb::kw_only(), "allow_outside_files"_a = false,
        "frames_per_second"_a = LoadOptions{}.frames_per_second,
        "Reads a scene file, makes a built-in scene, or reads a model as one copy that plays its first "
        "clip.");
    module.def(
        "builtin_scene_names", []()->Any<"tuple[str, ...]"> { return get(builtin_scene_names()); },
        "The names that `load_scene` knows.");
}

void make_animation(HeldAnimation* self, const Any<"SceneDescription | str | os.PathLike[str]">& given,
                    const GivenDevice& device) {
    if (!nb::isinstance<SceneDescription>(given) && !nb::isinstance<nb::str>(given) &&
        !nb::hasattr(given, "__fspath__"))
        refuse(given, "description", "a tetray.SceneDescription or a path");
    const nb::object description = nb::isinstance<SceneDescription>(given)
                                       ? nb::object(given)
                                       : nb::cast(load_with(load_scene, given, {}));
    const auto guarded = interruptibly(
        [&own = nb::cast<const SceneDescription&>(description), where = read_device(device)] {
            return std::make_shared<HeldAnimation::Guarded>(own, where);
        },
        description);
    new (self) HeldAnimation(guarded, description);
}

void bind_animation(nb::module_& module) {
    nb::class_<HeldAnimation, HeldScene> type(
        module, "AnimatedScene", "A described scene, baked onto a device and posed by the clock.",
        nb::is_final());
    define_scans(type);
    define_commit(
        type, "pose",
        [](HeldAnimation& self, double time, double duration, std::uint32_t keys,
           const GivenViewpoint& viewpoint, float budget, float pixels) {
            return self.run([time, options = WorldCommitOptions(duration, keys, viewpoint, budget, pixels)](
                                AnimatedScene& animated) {
                const Vec3d origin = animated.scene().origin();
                return WorldStats{animated.pose(time, options.relative_to(origin)), origin};
            });
        },
        "Sets every wind, clip, velocity and spin to `time` seconds, and commits. See `commit`.",
        "time"_a = 0.0);
    type.def(checked("__init__", make_animation, "description"_a, "device"_a = "auto",
                     "From what `load_scene` gives or takes. Call `pose` before a query."))
        .def_prop_ro(
            "description",
            [](const HeldAnimation& self)->Any<"SceneDescription"> { return self.description; },
            "What it was made from.")
        .def(checked(
            "camera",
            [](HeldAnimation& self, float aspect_ratio) {
                return self.run([aspect_ratio](AnimatedScene& animated) {
                    const Camera camera = animated.camera(aspect_ratio);
                    return WorldCamera::of(camera, animated.scene().origin());
                });
            },
            "aspect_ratio"_a.sig("16 / 9") = 16.0 / 9,
            "The description's camera, or else one that frames the scene over its clips. Call `pose` "
            "afterwards."))
        .def(
            "lidars", [](HeldAnimation & self)->Any<"tuple[Lidar, ...]"> {
                return get(self.run(&AnimatedScene::lidars));
            },
            "The description's lidars, or else one that sweeps the camera's view. Call `pose` afterwards.")
        .def_prop_ro(
            "moves", [](HeldAnimation& self) { return self.run(&AnimatedScene::moves); },
            "Whether anything has a wind, a clip, a velocity or a spin.")
        .def_prop_ro(
            "longest_duration",
            [](HeldAnimation& self) { return self.run(&AnimatedScene::longest_duration); },
            "Up to this duration, velocities and spins keep copies within their tolerance.")
        .def_prop_ro(
            "bake_ms", [](HeldAnimation& self) { return self.run(&AnimatedScene::bake_ms); },
            "Milliseconds of baking so far.")
        .def(checked(
            "clip_jumps",
            [](HeldAnimation& self, double first, double last) -> HostArray {
                return get(self.run(
                    [=](const AnimatedScene& animated) { return animated.clip_jumps(first, last); }));
            },
            "first_time"_a, "last_time"_a,
            "When some copy's clip starts over in another pose. No keys can follow that."))
        .def(checked(
            "origin_for",
            [](HeldAnimation& self, const ArrayLike& point, double first, double last) -> Point {
                return get(self.run([=, from = read<Vec3d>(point, "point")](const AnimatedScene& animated) {
                    return animated.origin_for(from, first, last);
                }));
            },
            "point"_a, "first_time"_a, "last_time"_a,
            "What to give `set_origin` for rays from a point, between two times."));
}

}  // namespace

void bind_scene_files(nb::module_& module) {
    bind_objects(module);
    bind_description(module);
    bind_animation(module);
}

}  // namespace tetray::python
