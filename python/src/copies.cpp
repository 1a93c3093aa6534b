// Edits over ranges of copies.
#include "copies.h"

namespace tetray::python {

template <>
inline constexpr std::array words_of<Form>{"rigid", "exact", "cage"};
template <>
inline constexpr std::array words_of<Culling>{"none", "back", "front"};

namespace {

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
        .def(checked("__getitem__", slice, "index"_a, "A handle to some of the copies."))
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
        .def(checked(
            "posed_mesh", posed(&Copies::posed_mesh), "copy"_a = 0,
            "The triangles that rays see of one copy, in the world. With a cage they are the pieces that it "
            "cut."))
        .def(checked("posed_cage", posed(&Copies::posed_cage), "copy"_a = 0,
                     "The faces of one copy's tetrahedra; empty without a cage."));
}

void define_placement(nb::class_<HeldCopies>& type) {
    const auto set_field = [](void (Copies::*member)(Span<const std::uint32_t>), const char* name) {
        return [member, name](const HeldCopies& held, const ArrayLike& values) {
            Call call(held.scene().device);
            const Array array = held.values(call, values, name, Number::int32);
            held.run([&](Copies& copies) { (copies.*member)(array.span<std::uint32_t>()); }, call);
        };
    };
    type.def(checked(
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
                 "With (N, keys, 3, 4), the keys are spread evenly over the next commit's duration."))
        .def(checked(
            "set_masks", set_field(&Copies::set_masks, "masks"), "masks"_a,
            "32 bits for each copy, or for all. A ray sees the copies whose mask shares a bit with its own."))
        .def(checked("set_ids", set_field(&Copies::set_ids, "ids"), "ids"_a,
                     "What `Hits.id` gives: one for each copy, or one for all."))
        .def(checked("set_materials", set_field(&Copies::set_materials, "materials"), "materials"_a,
                     "What `Scene.add_material` returned, for each copy or for all; -1 restores the model's "
                     "materials."))
        .def(checked(
            "set_culling",
            [](const HeldCopies& held, const Any<"typing.Literal['none', 'back', 'front']">& culling) {
                held.run(
                    [side = read<Culling>(culling, "culling")](Copies& copies) { copies.set_culling(side); });
            },
            "culling"_a, "The side of a triangle that rays pass through."))
        .def(checked(
            "set_asset",
            [](const HeldCopies& held, const Asset& asset) {
                held.run([&](Copies& copies) { copies.set_asset(asset); });
            },
            "asset"_a, "Swaps the asset. Clips, joints and given vertices end; everything else stays."))
        .def(
            "remove", [](const HeldCopies& held) { held.run(&Copies::remove); },
            "Removes them. Later copies may get their instance numbers.");
}

/// An edit that asks for a cage may bake it.
template <class Edit>
void set_motion(const HeldCopies& held, const Edit& edit) {
    held.asset().options().deform == Deform::cage ? held.run_long(edit) : held.run(edit);
}

void define_motion(nb::class_<HeldCopies>& type) {
    type.def(checked(
                 "set_wind",
                 [](const HeldCopies& held, const Wind& wind, double time) {
                     set_motion(held, [wind, time](Copies& copies) { copies.set_wind(wind, time); });
                 },
                 "wind"_a, "time"_a = 0.0,
                 "Bends the copies as they stand at `time` seconds. It acts on top of a clip."))
        .def(checked(
            "set_clip",
            [](const HeldCopies& held, const ClipName& clip, const ArrayLike& time) {
                Call call;  // The library reads times on the host.
                const Array times = held.values(call, time, "time", Number::float64);
                held.run([&, index = find_clip(held, clip)](
                             Copies& copies) { copies.set_clip(index, times.span<double>()); },
                         call);
            },
            "clip"_a, "time"_a = 0.0,
            "Plays a clip, by index or name, looping. `time` is seconds: for each copy, or for all."))
        .def(checked("set_clips", set_clips, "clips"_a, "time"_a = 0.0, nb::kw_only(), "weights"_a = 1.0,
                     "offsets"_a = 0.0, "speeds"_a = 1.0,
                     "Blends up to 16 clips, by index. Each stands at `offsets + speeds * time` seconds.\n\n"
                     "The arrays broadcast to (N, playbacks)."))
        .def(checked(
            "set_joints", set_joints, "joints"_a.none(), "morph_weights"_a = nb::none(),
            "Poses the rig directly: (N, joints, 3, 4) or (N, joints, 4, 4), and (N, morph weights).\n\n"
            "A matrix is the joint's transform in the model, times its inverse bind. Keys go after the "
            "first axis."))
        .def(checked(
            "set_cage_vertices",
            [](const HeldCopies& held, const ArrayLike& vertices) { set_vertices(held, vertices, true); },
            "vertices"_a,
            "Poses `Asset.cage_vertices` in object space: (N, vertices, 3), or (N, keys, vertices, 3)."))
        .def(checked(
            "set_vertices",
            [](const HeldCopies& held, const ArrayLike& vertices) { set_vertices(held, vertices, false); },
            "vertices"_a,
            "Poses `Asset.rest_positions` in object space: (N, vertices, 3), or (N, keys, vertices, 3)."))
        .def(
            "set_still", [](const HeldCopies& held) { held.run(&Copies::set_still); },
            "Ends wind, clips and given poses.");
}

void bind_wind(nb::module_& module) {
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
}

}  // namespace

void bind_copies(nb::module_& module) {
    bind_wind(module);
    nb::class_<HeldCopies> copies(module, "Copies",
                                  "The copies that one `Scene.add` made, or a slice of them.\n\n"
                                  "Edits take arrays over all N of them, from the host or the scene's GPU, "
                                  "and hold from the next commit.",
                                  nb::is_final());
    define_facts(copies);
    define_placement(copies);
    define_motion(copies);
    define(module, "place", place, "positions"_a, "rotations"_a = 0.0, "scales"_a = 1.0,
           "Float64 transforms (..., 3, 4) that scale, turn by degrees about x, y and z in that order, "
           "then move.\n\n"
           "The arguments broadcast to (..., 3), so one scale for each copy is (N, 1).");
}

}  // namespace tetray::python
