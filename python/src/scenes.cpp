// Devices, scenes and commits.
#include "scenes.h"

#include "copies.h"

namespace tetray::python {

template <>
inline constexpr std::array words_of<DeviceKind>{"auto", "cpu", "cuda"};

namespace {

struct PendingCommit {
    std::shared_future<CommitStats> future;
    Vec3d origin;
    nb::object scene;
};

void bind_devices(nb::module_& module) {
    Record<DeviceInfo>(module, "DeviceInfo", "One entry of `list_devices`.")
        .field("kind", &DeviceInfo::kind, "\"cpu\" or \"cuda\".")
        .field("available", &DeviceInfo::available, "Whether a scene can use it.")
        .field("description", &DeviceInfo::description, "What it is, or why it is not available.")
        .required()
        .finish();
    module.def(
        "list_devices", []()->Any<"tuple[DeviceInfo, ...]"> { return get(Call().run(list_devices)); },
        "The CPU and CUDA.");
    using Kind = Any<"typing.Literal['auto', 'cpu', 'cuda']">;
    nb::class_<Device>(module, "Device",
                       "Where scenes are posed and traced. CUDA means the first visible GPU.", nb::is_final())
        .def(checked(
            "__init__",
            [](Device* self, const Kind& kind, int threads) {
                new (self) Device(read_device(kind, threads));
            },
            "kind"_a = "auto", nb::kw_only(), "threads"_a = 0,
            "Only \"auto\" falls back from CUDA to the CPU. `threads` limits the CPU's; 0 uses every core."))
        .def_prop_ro(
            "kind", [](const Device& device)->Any<"typing.Literal['cpu', 'cuda']"> {
                return get(device.info().kind);
            },
            "What was chosen.")
        .def_prop_ro(
            "description", [](const Device& device) { return device.info().description; }, "What it is.")
        .def("__repr__", [](const Device& device) {
            return fmt::format("<Device {}: {}>", words_of<DeviceKind>[static_cast<int>(device.info().kind)],
                               device.info().description);
        });
}

void bind_viewpoint(nb::module_& module) {
    Record<WorldViewpoint>(module, "Viewpoint",
                           "Where a picture is taken from, for levels of detail. See `Camera.viewpoint`.")
        .field("eye", &WorldViewpoint::world_eye, "In the world.")
        .field("pixel_size", &Viewpoint::pixel_size,
               "What a pixel spans at a distance of 1, or the radians between rays.")
        .required()
        .field("max_pixels", &Viewpoint::max_pixels, "How far a level may seem to move the surface.")
        .field("forward", &Viewpoint::forward, "The axis of a flat picture.")
        .field("half_diagonal", &Viewpoint::half_diagonal,
               "From that axis to its corners, at a distance of 1.")
        .finish();
}

void bind_stats(nb::module_& module) {
    Record<WorldStats>(module, "CommitStats", "What a commit did, and what the scene holds.")
        .field("prepare_ms", &CommitStats::prepare_ms,
               "Baking and uploading what this commit was the first to need.")
        .field("pose_ms", &CommitStats::pose_ms, "Moving vertices.")
        .field("refit_ms", &CommitStats::refit_ms, "Refitting each bent copy's tree.")
        .field("top_ms", &CommitStats::top_ms, "Refitting or building the tree over copies.")
        .field("posed", &CommitStats::posed, "Copies whose vertices were moved.")
        .field("skipped", &CommitStats::skipped, "Copies that the budget let keep their poses.")
        .field("trees_rebuilt", &CommitStats::trees_rebuilt, "Copies whose own trees had degraded.")
        .field("placed", &CommitStats::placed, "Copies whose records and boxes were written.")
        .field("top_inserted", &CommitStats::top_inserted,
               "Copies that got a new place in the tree over copies.")
        .field("top_rebuilt", &CommitStats::top_rebuilt, "Whether that tree was built anew.")
        .field("top_inflation", &CommitStats::top_inflation,
               "The mean growth in area of its nodes since they were made.")
        .field("keys", &CommitStats::keys, "The most poses that a copy got.")
        .field("lacks_keys", &CommitStats::lacks_keys,
               "Whether even 64 keys would not keep some copy within tolerance.")
        .field("instances", &CommitStats::instances, "The copies in the scene.")
        .field("triangles", &CommitStats::triangles, "Source triangles, over all copies.")
        .field("tetrahedra", &CommitStats::tetrahedra, "Over all copies.")
        .field("bytes", &CommitStats::bytes, "Device memory held to pose the scene and answer a hit.")
        .field("shading_bytes", &CommitStats::shading_bytes, "Device memory held only for `surfaces`.")
        .field(
            "bounds", array_annotation(true), Bounds::Name.text,
            [](const WorldStats& stats, nb::handle) { return get_bounds(stats.bounds, stats.origin); },
            [](WorldStats& stats, nb::handle value, Name name) {
                std::tie(stats.bounds, stats.origin) = read_bounds(value, name);
            },
            "The lower and upper corner of a box around all posed geometry, in the world.")
        .field("left_out", &CommitStats::left_out,
               "The instances whose vertices or transform are not usable.")
        .finish();
    nb::class_<PendingCommit>(module, "PendingCommit", "A commit that runs on another thread.",
                              nb::is_final())
        .def(
            "done",
            [](const PendingCommit& self) { return pending(self.future)(std::chrono::milliseconds(0)); },
            "Whether it has ended.")
        .def(
            "result",
            [](const PendingCommit& self) {
                wait_for(pending(self.future));
                return WorldStats{self.future.get(), self.origin};
            },
            "Waits for it. If it failed, this raises its error, and the edits stay uncommitted.")
        .def("__repr__", [](nb::handle self) {
            return nb::cast<bool>(self.attr("done")()) ? "<PendingCommit: done>" : "<PendingCommit: running>";
        });
}

using Self = nb::pointer_and_handle<HeldScene>;

template <class Work>
auto run(HeldScene& held, const Work& work, const Call& call = {}) {
    held.settle();
    return call.run([&] { return std::invoke(work, *held.scene); });
}

HeldCopies add(Self self, const Any<"Asset">& given, const ArrayLike& transforms) {
    const Asset& asset = *bound<Asset>(given, "asset");
    if (transforms.is_none())
        return {run(*self.p, [&](Scene& scene) { return scene.add(asset); }), nb::borrow(self.h)};
    Call call(self.p->device);
    const Array array = call.matrices(transforms, "transforms", Number::real);
    if (array.view.ndim() > 3) array.refuse_shape("(N, 3, 4) or (N, 4, 4)");
    const auto work = [&](Scene& scene) {
        return array.is_double() ? scene.add(asset, array.span<PreciseTransform>())
                                 : scene.add(asset, array.span<Transform>());
    };
    return {run(*self.p, work, call), nb::borrow(self.h)};
}

void define_commits(nb::class_<HeldScene, Source>& type) {
    define_commit(
        type, "commit",
        [](HeldScene& held, double duration, std::uint32_t keys, const GivenViewpoint& viewpoint,
           float budget, float pixels) {
            const WorldCommitOptions options(duration, keys, viewpoint, budget, pixels);
            held.settle();
            return interruptibly(
                [scene = held.scene, options] {
                    const Vec3d origin = scene->origin();
                    return WorldStats{scene->commit(options.relative_to(origin)), origin};
                },
                {}, &held.commit);
        },
        "Poses and refits what was edited, so that queries see it.\n\n"
        "With a `duration` in seconds, wind and clips play on through the frame, in `keys` poses (0: as many "
        "as\n"
        "needed), and each ray sees its own time. Copies far from a `viewpoint` get less detail. A bent copy "
        "keeps\n"
        "its last pose until it is off by more than both `budget` world units and `budget_pixels`.");
    define_commit(
        type, "commit_async",
        [](Self self, double duration, std::uint32_t keys, const GivenViewpoint& viewpoint, float budget,
           float pixels) {
            const WorldCommitOptions options(duration, keys, viewpoint, budget, pixels);
            const Vec3d origin = run(*self.p, &Scene::origin);
            const auto future =
                run(*self.p, [&](Scene& scene) { return scene.commit_async(options.relative_to(origin)); });
            note_background(self.p->commit = pending(future));
            return PendingCommit{future, origin, nb::borrow(self.h)};
        },
        "Commits on another thread, into a second frame. Calls on the scene wait for it; snapshots do not.");
}

void bind_scene(nb::module_& module) {
    nb::class_<HeldScene, Source> type(module, "Scene",
                                       "Copies of assets on one device. Edit, commit, query.");
    define_commits(type);
    type.def(checked(
                 "__init__",
                 [](HeldScene* self, const GivenDevice& device) {
                     new (self) HeldScene(std::make_shared<Scene>(read_device(device)));
                 },
                 "device"_a = "auto", "\"auto\" takes CUDA where it works, and the CPU otherwise."))
        .def(checked(
            "add", add, "asset"_a, "transforms"_a = nb::none(),
            "Adds a copy for each object-to-world transform: (N, 3, 4) or (N, 4, 4), or one in place."))
        .def(checked(
            "add_material",
            [](HeldScene& held, const Material& material) {
                return run(held, [&](Scene& scene) { return scene.add_material(material); });
            },
            "material"_a, "Returns its number for `Copies.set_materials`. It has no texture."))
        .def_prop_ro(
            "copies", [](Self self)->Any<"tuple[Copies, ...]"> {
                nb::list all;
                for (const Copies& copies : run(*self.p, &Scene::copies))
                    all.append(HeldCopies{copies, nb::borrow(self.h)});
                return nb::tuple(all);
            },
            "What each `add` returned. A stale handle keeps its place until a later `add` takes it.")
        .def_prop_ro(
            "origin", [](HeldScene& held) -> Point { return get(run(held, &Scene::origin)); },
            "Tracing is precise to 0.0005 within 8,000 units of this. It is zero, unless before the first "
            "commit\n"
            "one `add` or `set_transforms` places all copies far away. See `set_origin`.")
        .def(checked(
            "set_origin",
            [](HeldScene& held, const ArrayLike& origin) {
                run(held, [point = read<Vec3d>(origin, "origin")](Scene& scene) { scene.set_origin(point); });
            },
            "origin"_a, "An edit that moves nothing in the world."))
        .def(
            "snapshot",
            [](const HeldScene& held) {
                auto* snapshot = new HeldSnapshot(Call().run([&] { return held.scene->snapshot(); }));
                snapshot->textures = held.textures;
                snapshot->lighting = held.lighting;
                return snapshot;
            },
            "The newest finished frame, whatever has been edited since. While it lives, commits use a second "
            "frame.")
        .def("__repr__", [](nb::handle_t<HeldScene> self) {
            return fmt::format("<{} on {}>", class_name(self.type()),
                               nb::cast<const HeldScene&>(self).device.info().description);
        });
}

}  // namespace

WorldCommitOptions::WorldCommitOptions(double duration, std::uint32_t keys, nb::handle viewpoint,
                                       float budget, float budget_pixels)
    : options{.duration = duration, .keys = keys, .budget = {budget, budget_pixels}} {
    if (viewpoint.is_none()) return;
    const auto own = read<WorldViewpoint>(viewpoint, "viewpoint");
    options.viewpoint = static_cast<const Viewpoint&>(own);
    eye = own.world_eye;
}

CommitOptions WorldCommitOptions::relative_to(Vec3d origin) const {
    CommitOptions own = options;
    if (own.viewpoint) own.viewpoint->eye = to_float(eye - origin);
    return own;
}

Device read_device(nb::handle value, int threads) {
    if (nb::isinstance<Device>(value)) return nb::cast<Device>(value);
    nb::object name = class_name(value.type()) == "device" ? nb::str(value) : nb::borrow(value);
    if (name.equal(nb::str("cuda:0"))) name = nb::str("cuda");
    return Call().run(
        [options = DeviceOptions{read<DeviceKind>(name, "device"), threads}] { return Device(options); });
}

void bind_scenes(nb::module_& module) {
    bind_devices(module);
    bind_viewpoint(module);
    bind_stats(module);
    bind_scene(module);
}

}  // namespace tetray::python
