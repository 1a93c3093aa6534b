// Devices, scenes, edits and commits.
#include "scenes.h"

#include <fmt/ranges.h>

#include "tetray/error.h"

namespace tetray::python {

template <>
inline constexpr std::array words_of<DeviceKind>{"auto", "cpu", "cuda"};
template <>
inline constexpr std::array words_of<Form>{"rigid", "exact", "cage"};
template <>
inline constexpr std::array words_of<Culling>{"none", "back", "front"};

namespace {

/// Python's `Copies`.
struct HeldCopies {
    Copies copies;
    nb::object owner;

    HeldScene& scene() const { return nb::cast<HeldScene&>(owner); }

    /// Calls `work(copies)` without the GIL.
    template <class Work>
    auto run(const Work& work, const Call& call = {}) const {
        scene().settle();
        Copies own = copies;
        return call.run([&] { return std::invoke(work, own); });
    }

    /// The same for work that may bake.
    template <class Work>
    auto run_long(Work work) const {
        scene().settle();
        return interruptibly(
            [work, held = copies] {
                Copies own = held;
                return std::invoke(work, own);
            },
            {}, &scene().commit);
    }

    Asset asset() const { return run(&Copies::asset); }

    /// The keys in an array of (copies, ...) or (copies, keys, ...). A lone copy needs no first axis.
    std::uint32_t keys_in(const Array& array, const Shape& each) const {
        const Shape shape = array.shape();
        const std::size_t extra = shape.size() - each.size();
        const bool fits = extra <= 2 && std::equal(each.begin(), each.end(), shape.begin() + extra) &&
                          (extra == 0 ? 1 : shape[0]) == copies.size();
        if (!fits)
            array.refuse_shape(
                fmt::format("({0}, {1}) or ({0}, keys, {1})", copies.size(), fmt::join(each, ", ")));
        return extra == 2 ? std::min<std::size_t>(shape[1], UINT32_MAX) : 1;
    }

    /// One value for each copy, or one for all.
    Array values(Call& call, nb::handle value, const char* name, Number number) const {
        Array array = call.compact(value, name, number);
        if (array.view.ndim() > 1 || (array.view.size() != 1 && array.view.size() != copies.size()))
            array.refuse_shape(fmt::format("({},) or ()", copies.size()));
        return array;
    }
};

struct PendingCommit {
    std::shared_future<CommitStats> future;
    Vec3d origin;
    nb::object scene;
};

using ClipName = Any<"int | str">;

std::size_t find_clip(const HeldCopies& held, nb::handle clip) {
    if (!nb::isinstance<nb::str>(clip)) return read<std::uint32_t>(clip, "clip");
    const Asset asset = held.asset();
    std::vector<std::string> names;
    for (const Clip& each : asset.model().clips) names.push_back(each.name);
    const auto found = std::ranges::find(names, read<std::string>(clip, "clip"));
    if (found == names.end())
        wrong_value("clip is {}, but the model has only {}", nb::repr(clip).c_str(),
                    nb::repr(get(names)).c_str());
    return found - names.begin();
}

/// Compact host arrays of one shape.
nb::list broadcast(const char* names, const nb::tuple& arrays) {
    try {
        return nb::list(nb::module_::import_("numpy").attr("broadcast_arrays")(*arrays));
    } catch (const nb::python_error& error) {
        if (!error.matches(PyExc_ValueError)) throw;
        wrong_value("{} must broadcast against each other: {}", names, nb::str(error.value()).c_str());
    }
}

void set_clips(const HeldCopies& held, const ArrayLike& clips, double time, const ArrayLike& weights,
               const ArrayLike& offsets, const ArrayLike& speeds) {
    Call call;
    const nb::list all = broadcast(
        "(copies, 1), clips, weights, offsets and speeds",
        nb::make_tuple(nb::module_::import_("numpy").attr("empty")(nb::make_tuple(held.copies.size(), 1)),
                       call.strided(clips, "clips", Number::int32).source,
                       call.strided(weights, "weights", Number::real).source,
                       call.strided(offsets, "offsets", Number::real).source,
                       call.strided(speeds, "speeds", Number::real).source));
    const std::array arrays{
        call.compact(all[1], "clips", Number::int32), call.compact(all[2], "weights", Number::float32),
        call.compact(all[3], "offsets", Number::float64), call.compact(all[4], "speeds", Number::float64)};
    if (arrays[0].view.ndim() != 2 || arrays[0].view.shape(0) != held.copies.size())
        arrays[0].refuse_shape(fmt::format("({}, playbacks) or (playbacks,)", held.copies.size()));
    std::vector<Playback> playbacks(arrays[0].view.size());
    for (std::size_t i = 0; i < playbacks.size(); ++i) {
        playbacks[i] = {arrays[0].span<std::uint32_t>()[i], arrays[1].span<float>()[i],
                        arrays[2].span<double>()[i], arrays[3].span<double>()[i]};
    }
    held.run([&](Copies& copies) { copies.set_clips(playbacks, time); });
}

HostArray place(const ArrayLike& positions, const ArrayLike& rotations, const ArrayLike& scales) {
    Call call;
    const Array given = call.strided(positions, "positions", Number::real);
    if (given.view.ndim() == 0 || given.shape().back() != 3) given.refuse_shape("(..., 3)");
    const nb::list all =
        broadcast("positions, rotations and scales",
                  nb::make_tuple(given.source, call.strided(rotations, "rotations", Number::real).source,
                                 call.strided(scales, "scales", Number::real).source));
    const std::array arrays{call.compact(all[0], "positions", Number::float64),
                            call.compact(all[1], "rotations", Number::float32),
                            call.compact(all[2], "scales", Number::float32)};
    Shape shape = arrays[0].shape();
    const Block rows = call.allocate(shape, sizeof(std::array<double, 4>));
    auto* transforms = static_cast<PreciseTransform*>(rows.data);
    call.run([&] {
        for (std::size_t i = 0; i < size_of(shape) / 3; ++i) {
            transforms[i] = PreciseTransform::moved(
                Transform::place({0, 0, 0}, arrays[1].span<Vec3>()[i], arrays[2].span<Vec3>()[i]),
                arrays[0].span<Vec3d>()[i]);
        }
    });
    return rows.field({Number::float64, 4});
}

void set_vertices(const HeldCopies& held, nb::handle vertices, bool of_cage) {
    const Asset asset = held.asset();
    Call call(held.scene().device);
    const Vec3d origin = asset.model().origin;
    nb::object given = nb::borrow(vertices);
    if (!(origin == Vec3d{0, 0, 0})) {
        const Array far = call.strided(given, "vertices", Number::real);
        if (far.view.ndim() != 0 && far.shape().back() == 3) given = far.library.shifted(far.source, -origin);
    }
    const Array array = call.compact(given, "vertices", Number::float32);
    const std::size_t count =
        call.run([&] { return (of_cage ? asset.cage_vertices() : asset.rest_positions()).size(); });
    const std::uint32_t keys = held.keys_in(array, {count, 3});
    held.run(
        [&](Copies& copies) {
            (copies.*(of_cage ? &Copies::set_cage_vertices : &Copies::set_vertices))(array.span<Vec3>(),
                                                                                     keys);
        },
        call);
}

void set_joints(const HeldCopies& held, const ArrayLike& joints, const ArrayLike& morph_weights) {
    const Asset asset = held.asset();
    const Rig& rig = asset.model().rig;
    Call call(held.scene().device);
    Array matrices, weights;
    std::uint32_t keys = 1;
    if (!joints.is_none()) {
        matrices = call.matrices(joints, "joints", Number::float32);
        keys = held.keys_in(matrices, {rig.joints.size(), 3, 4});
    }
    if (!morph_weights.is_none()) {
        weights = call.compact(morph_weights, "morph_weights", Number::float32);
        const std::uint32_t own = held.keys_in(weights, {rig.morph_weights.size()});
        if (std::exchange(keys, own) != own && !joints.is_none())
            wrong_value("joints and morph_weights must have the same number of keys");
    }
    held.run(
        [&](Copies& copies) { copies.set_joints(matrices.span<Transform>(), weights.span<float>(), keys); },
        call);
}

HeldCopies slice(const HeldCopies& held, const Any<"int | slice">& index) {
    const auto size = static_cast<std::int64_t>(held.copies.size());
    if (nb::isinstance<nb::slice>(index)) {
        const auto [first, end, step, count] = nb::borrow<nb::slice>(index).compute(size);
        if (step != 1) wrong_value("a slice of copies must have the step 1, but has {}", step);
        return {held.copies.slice(first, count), held.owner};
    }
    const auto copy = read<std::int64_t>(index, "index");
    if (copy < -size || copy >= size)
        throw nb::index_error(
            fmt::format("copy {} was asked for, but there are only {}", copy, size).c_str());
    return {held.copies[copy < 0 ? copy + size : copy], held.owner};
}

void define_facts(nb::class_<HeldCopies>& type) {
    const auto posed = [](Mesh (Copies::*member)(std::size_t) const) {
        return [member](const HeldCopies& held, std::size_t copy) {
            return held.run([&, &scene = *held.scene().scene](const Copies& copies) {
                return Model{.mesh = (copies.*member)(copy), .origin = scene.origin()};
            });
        };
    };
    type.def("__len__", [](const HeldCopies& held) { return held.copies.size(); })
        .def("__getitem__", slice, "index"_a, "A handle to some of the copies.")
        .def("__repr__",
             [](const HeldCopies& held) {
                 return fmt::format("<Copies: {} from instance {}>", held.copies.size(),
                                    held.copies.first_instance());
             })
        .def_prop_ro(
            "first_instance", [](const HeldCopies& held) { return held.copies.first_instance(); },
            "`Hits.instance` of the first copy; the others follow on.")
        .def_prop_ro(
            "is_stale", [](const HeldCopies& held) { return held.run(&Copies::is_stale); },
            "Whether all of them are removed.")
        .def_prop_ro("asset", &HeldCopies::asset, "That of the first copy.")
        .def_prop_ro(
            "form", [](const HeldCopies& held)->Any<"typing.Literal['rigid', 'exact', 'cage']"> {
                return get(held.run_long(&Copies::form));
            },
            "How the next commit will trace the first copy. Asking may bake a cage.")
        .def_prop_ro(
            "tetrahedra", [](const HeldCopies& held) { return held.run_long(&Copies::tetrahedra); },
            "Those of its cage, or 0.")
        .def_prop_ro(
            "max_error", [](const HeldCopies& held) { return held.run_long(&Copies::max_error); },
            "Its cage's error, as a fraction of the rest bounding diagonal: 0 without one, NaN if unknown.")
        .def(
            "triangle_errors",
            [](const HeldCopies& held) -> HostArray { return get(held.run_long(&Copies::triangle_errors)); },
            "Measures `max_error` for each of the model's triangles.")
        .def(
            "levels", [](const HeldCopies& held) -> HostArray { return get(held.run(&Copies::levels)); },
            "Each copy's level of detail in the last commit; 0 is full detail.")
        .def("posed_mesh", posed(&Copies::posed_mesh), "copy"_a = 0,
             "The triangles that rays see of one copy, in the world. With a cage they are the pieces that it "
             "cut.")
        .def("posed_cage", posed(&Copies::posed_cage), "copy"_a = 0,
             "The faces of one copy's tetrahedra; empty without a cage.");
}

void define_placement(nb::class_<HeldCopies>& type) {
    const auto set_field = [](void (Copies::*member)(Span<const std::uint32_t>), const char* name) {
        return [member, name](const HeldCopies& held, const ArrayLike& values) {
            Call call(held.scene().device);
            const Array array = held.values(call, values, name, Number::int32);
            held.run([&](Copies& copies) { (copies.*member)(array.span<std::uint32_t>()); }, call);
        };
    };
    type.def(
            "set_transforms",
            [](const HeldCopies& held, const ArrayLike& transforms) {
                Call call(held.scene().device);
                const Array array = call.matrices(transforms, "transforms", Number::real);
                const std::uint32_t keys = held.keys_in(array, {3, 4});
                held.run(
                    [&](Copies& copies) {
                        array.is_double() ? copies.set_transforms(array.span<PreciseTransform>(), keys)
                                          : copies.set_transforms(array.span<Transform>(), keys);
                    },
                    call);
            },
            "transforms"_a,
            "Object to world: (N, 3, 4) or (N, 4, 4); float64 for map coordinates.\n\n"
            "With (N, keys, 3, 4), the keys are spread evenly over the next commit's duration.")
        .def("set_masks", set_field(&Copies::set_masks, "masks"), "masks"_a,
             "32 bits for each copy, or for all. A ray sees the copies whose mask shares a bit with its own.")
        .def("set_ids", set_field(&Copies::set_ids, "ids"), "ids"_a,
             "What `Hits.id` gives: one for each copy, or one for all.")
        .def("set_materials", set_field(&Copies::set_materials, "materials"), "materials"_a,
             "What `Scene.add_material` returned, for each copy or for all; -1 restores the model's "
             "materials.")
        .def(
            "set_culling",
            [](const HeldCopies& held, const Any<"typing.Literal['none', 'back', 'front']">& culling) {
                held.run(
                    [side = read<Culling>(culling, "culling")](Copies& copies) { copies.set_culling(side); });
            },
            "culling"_a, "The side of a triangle that rays pass through.")
        .def(
            "set_asset",
            [](const HeldCopies& held, const Asset& asset) {
                held.run([&](Copies& copies) { copies.set_asset(asset); });
            },
            "asset"_a, "Swaps the asset. Clips, joints and given vertices end; everything else stays.")
        .def(
            "remove", [](const HeldCopies& held) { held.run(&Copies::remove); },
            "Removes them. Later copies may get their instance numbers.");
}

/// An edit that asks for a cage may bake it.
template <class Edit>
void set_motion(const HeldCopies& held, Edit edit) {
    held.asset().options().deform == Deform::cage ? held.run_long(edit) : held.run(edit);
}

void define_motion(nb::class_<HeldCopies>& type) {
    type.def(
            "set_wind",
            [](const HeldCopies& held, const Wind& wind, double time) {
                set_motion(held, [wind, time](Copies& copies) { copies.set_wind(wind, time); });
            },
            "wind"_a, "time"_a = 0.0,
            "Bends the copies as they stand at `time` seconds. It acts on top of a clip.")
        .def(
            "set_clip",
            [](const HeldCopies& held, const ClipName& clip, const ArrayLike& time) {
                Call call;  // The library reads times on the host.
                const Array times = held.values(call, time, "time", Number::float64);
                held.run([&, index = find_clip(held, clip)](
                             Copies& copies) { copies.set_clip(index, times.span<double>()); },
                         call);
            },
            "clip"_a, "time"_a = 0.0,
            "Plays a clip, by index or name, looping. `time` is seconds: for each copy, or for all.")
        .def("set_clips", set_clips, "clips"_a, "time"_a = 0.0, nb::kw_only(), "weights"_a = 1.0,
             "offsets"_a = 0.0, "speeds"_a = 1.0,
             "Blends up to 16 clips, by index. Each stands at `offsets + speeds * time` seconds.\n\n"
             "The arrays broadcast to (N, playbacks).")
        .def("set_joints", set_joints, "joints"_a.none(), "morph_weights"_a = nb::none(),
             "Poses the rig directly: (N, joints, 3, 4) or (N, joints, 4, 4), and (N, morph weights).\n\n"
             "A matrix is the joint's transform in the model, times its inverse bind. Keys go after the "
             "first axis.")
        .def(
            "set_cage_vertices",
            [](const HeldCopies& held, const ArrayLike& vertices) { set_vertices(held, vertices, true); },
            "vertices"_a,
            "Poses `Asset.cage_vertices` in object space: (N, vertices, 3), or (N, keys, vertices, 3).")
        .def(
            "set_vertices",
            [](const HeldCopies& held, const ArrayLike& vertices) { set_vertices(held, vertices, false); },
            "vertices"_a,
            "Poses `Asset.rest_positions` in object space: (N, vertices, 3), or (N, keys, vertices, 3).")
        .def(
            "set_still", [](const HeldCopies& held) { held.run(&Copies::set_still); },
            "Ends wind, clips and given poses.");
}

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
        .def(
            "__init__",
            [](Device* self, const Kind& kind, int threads) {
                new (self) Device(read_device(kind, threads));
            },
            "kind"_a = "auto", nb::kw_only(), "threads"_a = 0,
            "Only \"auto\" falls back from CUDA to the CPU. `threads` limits the CPU's; 0 uses every core.")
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

void bind_options(nb::module_& module) {
    Record<Wind>(module, "Wind",
                 "Bends copies like stems. Each swings with its own phase, and gusts cross the scene.")
        .field("sway", &Wind::sway,
               "The farthest that the top moves sideways, as a fraction of the height: 0 to 1.")
        .positional()
        .field("direction", &Wind::direction, "Where it blows to.")
        .field("up", &Wind::up, "Each copy grows along whichever of its own axes is nearest to this.")
        .field("frequency", &Wind::frequency, "Swings per second.")
        .field("lean", &Wind::lean, "The share of `sway` that is a steady lean and not a swing: 0 to 1.")
        .field("ripple", &Wind::ripple, "How many swings one side of a copy lags behind the other.")
        .field("gustiness", &Wind::gustiness,
               "The share of its strength that it loses between gusts: 0 to 1.")
        .field("gust_length", &Wind::gust_length, "From one gust to the next, in world units.")
        .field("gust_period", &Wind::gust_period, "From one gust to the next, in seconds.")
        .field("seed", &Wind::seed, "Picks the phases.")
        .field("anchor", &Wind::anchor, "The point of the world that the pattern of gusts is laid out from.")
        .finish();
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
    type.def(
            "__init__",
            [](HeldScene* self, const GivenDevice& device) {
                new (self) HeldScene(std::make_shared<Scene>(read_device(device)));
            },
            "device"_a = "auto", "\"auto\" takes CUDA where it works, and the CPU otherwise.")
        .def("add", add, "asset"_a, "transforms"_a = nb::none(),
             "Adds a copy for each object-to-world transform: (N, 3, 4) or (N, 4, 4), or one in place.")
        .def(
            "add_material",
            [](HeldScene& held, const Material& material) {
                return run(held, [&](Scene& scene) { return scene.add_material(material); });
            },
            "material"_a, "Returns its number for `Copies.set_materials`. It has no texture.")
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
            "Tracing is precise to 0.0005 within 8,000 units of this. It is zero, or near a first copy that "
            "is far away.")
        .def(
            "set_origin",
            [](HeldScene& held, const ArrayLike& origin) {
                run(held, [point = read<Vec3d>(origin, "origin")](Scene& scene) { scene.set_origin(point); });
            },
            "origin"_a, "An edit that moves nothing in the world.")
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
    bind_options(module);
    bind_stats(module);
    nb::class_<HeldCopies> copies(module, "Copies",
                                  "The copies that one `Scene.add` made, or a slice of them.\n\n"
                                  "Edits take arrays over all N of them, from the host or the scene's GPU, "
                                  "and hold from the next commit.",
                                  nb::is_final());
    define_facts(copies);
    define_placement(copies);
    define_motion(copies);
    bind_scene(module);
    module.def("place", place, "positions"_a, "rotations"_a = 0.0, "scales"_a = 1.0,
               "Float64 transforms (..., 3, 4) that scale, turn by degrees about x, y and z in that order, "
               "then move.\n\n"
               "The arguments broadcast to (..., 3), so one scale for each copy is (N, 1).");
}

}  // namespace tetray::python
