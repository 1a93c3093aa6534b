// Cameras, lights and pictures.
#include "io/files.h"
#include "io/tables/npy.h"
#include "pickling.h"
#include "scenes.h"

namespace tetray::python {
namespace {

void bind_camera(nb::module_& module) {
    const RenderOptions defaults;
    auto type = Record<WorldCamera>(module, "Camera", "A right-handed pinhole camera, in the world.")
                    .field("eye", &WorldCamera::eye, "Where it is.")
                    .field("target", &WorldCamera::target, "What it looks at.")
                    .positional()
                    .field("up", &WorldCamera::up, "A camera that looks along this picks another axis.")
                    .field("fov", &WorldCamera::fov, "Vertical, in degrees: above 0 and below 180.")
                    .finish();
    define(
        nb::handle(type), "framing",
        [](const ArrayLike& bounds, float aspect_ratio) {
            const auto [box, origin] = read_bounds(bounds, "bounds");
            return WorldCamera::of(Camera::framing(box, aspect_ratio), origin);
        },
        "bounds"_a, "aspect_ratio"_a.sig("16 / 9") = 16.0 / 9,
        "A view that holds all of a box, such as `CommitStats.bounds`.");
    type.def(checked(
        "viewpoint",
        [](const WorldCamera& camera, std::uint32_t width, std::uint32_t height) {
            return WorldViewpoint{camera.relative_to(camera.eye).viewpoint(width, height), camera.eye};
        },
        "width"_a = defaults.width, "height"_a = defaults.height,
        "For levels of detail in a picture of this many pixels."));
}

void bind_lights(nb::module_& module) {
    Record<Sun>(module, "Sun", "A distant light.")
        .field("direction", &Sun::direction, "Toward the sun.")
        .positional()
        .field("color", &Sun::color, "Linear irradiance on a surface that faces it.")
        .field("radius", &Sun::radius, "Of its disc, in degrees, up to 45. It softens shadows.")
        .finish();
    Record<Sky>(module, "Sky", "A procedural sky, with y up. Colours are linear radiance.")
        .field("horizon", &Sky::horizon, "Its colour there.")
        .field("ground", &Sky::ground, "Its colour well below the horizon.")
        .field("glow", &Sky::glow, "The strength of the halo around the sun: 0 to 1.")
        .field("clouds", &Sky::clouds, "How cloudy it looks: 0 to 1. Clouds cast no shadows.")
        .field("haze_distance", &Sky::haze_distance,
               "At this distance, green has faded 63% of the way into the sky.")
        .field("bounce", &Sky::bounce,
               "The share of daylight that stands in for light between surfaces: 0 to 1.")
        .finish();
    Record<Environment>(module, "Environment", "Light from every direction, also seen where rays miss.")
        .field("color", &Environment::color,
               "Linear radiance: the same everywhere, or with a sky, at the zenith.")
        .positional()
        .field("sky", &Environment::sky, "How it varies.")
        .finish();
    Record<Lighting>(module, "Lighting", "The lights of a picture. The default is daylight.")
        .field("sun", &Lighting::sun, "None for no sun.")
        .field("environment", &Lighting::environment, "None for darkness around.")
        .field("tints", &Lighting::tints, "(N, 3), by instance: multiplies the colour of each copy.")
        .field("triangle_colors", &Lighting::triangle_colors,
               "Plain colours for each of `Scene.copies`: (triangles, 3), or (1, 3) for all its triangles.")
        .finish();
}

void save_picture(const Picture& picture, const Path& path) {
    const auto file = read<std::filesystem::path>(path, "path");
    const std::string extension = lower_case_extension(file);
    if (extension != ".png" && extension != ".npy")
        wrong_value("path is {}, but must end in .png or .npy", nb::repr(path).c_str());
    const Unlocked unlocked;
    if (extension == ".png") return save_png(picture.to_image(), file);
    save_npy(picture.pixels, picture.width, picture.height, file);
}

void bind_picture(nb::module_& module) {
    nb::class_<Picture> type(module, "Picture", "What `render` gives. Rows run from top to bottom.",
                             nb::is_final());
    define_pickling<&Picture::width, &Picture::height, &Picture::pixels>(type);
    type.def_ro("width", &Picture::width, "In pixels.")
        .def_ro("height", &Picture::height, "In pixels.")
        .def_prop_ro(
            "pixels",
            [](nb::pointer_and_handle<Picture> self) -> HostArray {
                return host_array(self.p->pixels.data(), {self.p->height, self.p->width}, element_of<Vec3>,
                                  self.h);
            },
            "Linear radiance: float32 (height, width, 3).")
        .def(
            "to_image",
            [](const Picture& picture) -> HostArray {
                return get(Call().run([&] { return picture.to_image(); }));
            },
            "Tone-mapped and sRGB-encoded: uint8 (height, width, 4).")
        .def(checked("save", save_picture, "path"_a,
                     "Writes `to_image` as .png, or `pixels` as .npy, whole or not at all."))
        .def("__repr__", [](const Picture& picture) {
            return fmt::format("<Picture {} x {}>", picture.width, picture.height);
        });
}

}  // namespace

void bind_rendering(nb::module_& module) {
    bind_camera(module);
    bind_lights(module);
    bind_picture(module);
    const RenderOptions defaults;
    define(
        module, "render",
        [](Source& scene, const Any<"Camera">& camera, const Any<"Lighting">& lighting, std::uint32_t width,
           std::uint32_t height, std::uint32_t samples, std::uint32_t seed,
           const ProgressCallback& progress) {
            const auto view = read<WorldCamera>(camera, "camera");
            const Lighting& lights =
                lighting.is_none() ? scene.lighting : *bound<Lighting>(lighting, "lighting");
            const RenderOptions options{width, height, samples, seed, watch_progress(progress)};
            const Snapshot frame = scene.current();
            const Unlocked unlocked;
            return render(frame, view.relative_to(frame.origin()), lights, options);
        },
        "scene"_a, "camera"_a, "lighting"_a = nb::none(), nb::kw_only(), "width"_a = defaults.width,
        "height"_a = defaults.height, "samples"_a = defaults.samples, "seed"_a = defaults.seed,
        "progress"_a = nb::none(),
        "Renders a committed scene on its device, by daylight or its scene file's lights unless given "
        "others.\n\n"
        "The samples of a pixel are spread over the commit's duration, which blurs what moves. `progress` is "
        "called\n"
        "now and then with the fraction done.");
}

}  // namespace tetray::python
