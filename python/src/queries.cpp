// The queries and their results.
#include "batches.h"
#include "results.h"
#include "scenes.h"
#include "tetray/error.h"

namespace tetray::python {
namespace {

/// In rays, for `in_slices`.
constexpr std::size_t crossings_cost = 4, point_cost = 16;

struct Hits {
    Block block;
};

struct AllHits {
    Shape shape;
    Block offsets;
    Hits hits;
};

struct NearestPoints {
    Block block;
    Vec3d origin;
};

struct Surfaces {
    Block block;
    Vec3d origin;
    std::optional<Block> velocities;
};

struct Work {
    Block block;
};

struct Answers {
    Block block;
    Vec3d origin;
};

using Callback = Any<"collections.abc.Callable[[int, Hit], object]">;

Filter filter_for(nb::handle callback, std::size_t first) {
    if (callback.is_none()) return {};
    return [callback, first](std::size_t ray, const Hit& hit) {
        const Locked locked;
        return static_cast<bool>(nb::bool_(callback(first + ray, nb::cast(hit, nb::rv_policy::copy))));
    };
}

void check_callable(nb::handle filter) {
    if (!filter.is_none() && !nb::isinstance<nb::callable>(filter)) refuse(filter, "filter", "a function");
}

/// Calls `ask(frame, first, results)` over slices of a batch, all in one frame.
template <class Item, class Ask>
Answers answer(Source& source, const Call& call, const Shape& shape, std::size_t cost, const Ask& ask) {
    source.settle();
    Answers answers{call.allocate(shape, sizeof(Item))};
    const Span<Item> results = answers.block.span<Item>();
    call.run([&] {
        const Snapshot frame = source.queries().current();
        answers.origin = frame.origin();
        const auto work = [&](std::size_t first, std::size_t count) {
            ask(frame, first, results.subspan(first, count));
        };
        in_slices(source.device, results.size(), cost, std::cref(work));
    });
    return answers;
}

template <class Item>
Block trace(Source& source, const Batch& batch, nb::handle filter, std::size_t cost,
            void (Queries::*query)(const Rays&, Span<Item>, const Filter&) const) {
    return answer<Item>(source, batch.call, batch.shape, cost,
                        [&](const Snapshot& frame, std::size_t first, Span<Item> results) {
                            (frame.*query)(batch.arrays.slice(first, results.size()), results,
                                           filter_for(filter, first));
                        })
        .block;
}

template <class Item>
Answers probe(Source& source, const Batch& batch, void (Queries::*query)(const Probes&, Span<Item>) const) {
    return answer<Item>(source, batch.call, batch.shape, point_cost,
                        [&](const Snapshot& frame, std::size_t first, Span<Item> results) {
                            (frame.*query)(batch.arrays.slice(first, results.size()), results);
                        });
}

template <class Item>
Answers examine(Source& source, const Hits& hits,
                const std::function<void(const Snapshot&, Span<const Hit>, Span<Item>)>& query) {
    Call call(source.device);
    call.follow(hits.block.library, "hits");
    return answer<Item>(source, call, hits.block.shape, 1,
                        [&](const Snapshot& frame, std::size_t first, Span<Item> results) {
                            query(frame, hits.block.span<Hit>().subspan(first, results.size()), results);
                        });
}

Block velocities(Source& source, const Hits& hits) {
    return examine<Vec3>(source, hits, &Queries::velocities).block;
}

Surfaces surfaces(Source& scene, const Hits& hits) {
    HeldSnapshot frame(scene.current());
    Answers points = examine<SurfacePoint>(
        frame, hits, [](const Snapshot& own, Span<const Hit> some, Span<SurfacePoint> found) {
            own.surfaces(some, found);
        });
    return {std::move(points.block), points.origin,
            frame.snapshot.duration() > 0 ? std::optional(velocities(frame, hits)) : std::nullopt};
}

AllHits intersect_all(Source& source, const Batch& batch, nb::handle filter) {
    const Snapshot frame = source.current();
    AllHits all{batch.shape, batch.call.allocate({batch.arrays.size + 1}, sizeof(std::size_t))};
    const Span<std::size_t> offsets = all.offsets.span<std::size_t>();
    const auto make_room = [&](std::size_t count) {
        const Locked locked;
        all.hits.block = batch.call.allocate({count}, sizeof(Hit));
        return all.hits.block.span<Hit>();
    };
    batch.call.run([&] {
        // Offsets on a GPU cannot be joined from here.
        if (batch.call.on_gpu())
            return frame.intersect_all(batch.arrays, offsets, make_room, filter_for(filter, 0));
        static const Device host({.kind = DeviceKind::cpu});
        std::vector<Buffer<Hit>> parts;
        offsets[0] = 0;
        in_slices(
            source.device, batch.arrays.size, crossings_cost, [&](std::size_t first, std::size_t count) {
                const Span<std::size_t> own = offsets.subspan(first, count + 1);
                const std::size_t earlier = own[0];
                const auto add_part = [&](std::size_t size) { return parts.emplace_back(host, size).span(); };
                frame.intersect_all(batch.arrays.slice(first, count), own, add_part,
                                    filter_for(filter, first));
                for (std::size_t& offset : own) offset += earlier;
            });
        auto place = make_room(offsets.back()).begin();
        for (const Buffer<Hit>& part : parts) place = std::ranges::copy(part.span(), place).out;
    });
    return all;
}

constexpr Element hit_words{Number::int32, sizeof(Hit) / sizeof(std::int32_t)};

Hits read_hits(nb::handle raw) {
    Call call = Call::on_any_device();
    Array array = call.compact(raw, "raw", Number::int32);
    if (array.view.ndim() == 0 || array.shape().back() != hit_words.width)
        array.refuse_shape(fmt::format("(..., {})", hit_words.width));
    if (reinterpret_cast<std::uintptr_t>(array.view.data()) % alignof(Hit) != 0)
        array = call.converted(array, Number::int32);
    return {Block::of(array)};
}

/// The fields of a `Hit` at the start of each item.
template <class Held, class Item>
void define_hit_fields(ResultClass<Held, Item>& type) {
    type.field("instance", element_of<std::uint32_t>, offsetof(Hit, instance),
               "The copy, as int32; -1 for a miss. See `Copies.first_instance`.")
        .field("triangle", element_of<std::uint32_t>, offsetof(Hit, triangle),
               "Index into `Model.triangles`; -1 for a miss.")
        .field("uv", element_of<Vec2>, offsetof(Hit, u),
               "(..., 2): the weights of that triangle's second and third vertex.")
        .field("id", element_of<std::uint32_t>, offsetof(Hit, id),
               "What `Copies.set_ids` gave the copy, or else `instance`.")
        .def_prop_ro(
            "found",
            [](const Held& held) -> AnyArray { return held.block.field(&Hit::instance).attr("__ge__")(0); },
            "False for a miss.");
}

void bind_hits(nb::module_& module) {
    nb::class_<Hit>(module, "Hit", "One crossing, as a filter sees it.", nb::is_final())
        .def_ro("t", &Hit::t, "In lengths of the ray's direction.")
        .def_ro("instance", &Hit::instance, "The copy.")
        .def_ro("triangle", &Hit::triangle, "Index into `Model.triangles`.")
        .def_ro("u", &Hit::u, "The weight of that triangle's second vertex.")
        .def_ro("v", &Hit::v, "The weight of its third.")
        .def_prop_ro(
            "id", [](const Hit& hit) { return static_cast<std::int32_t>(hit.id); }, "See `Copies.set_ids`.")
        .def("__repr__", [](const Hit& hit) {
            return fmt::format("<Hit t={}, instance={}, triangle={}>", hit.t, hit.instance, hit.triangle);
        });

    ResultClass<Hits, Hit> hits(module, "Hits",
                                "A hit or a miss for each ray. Fields are views, in the rays' own library.");
    define_hit_fields(hits);
    hits.field("t", &Hit::t, "In lengths of the ray's direction; infinite for a miss.")
        .field("time", &Hit::time, "The ray's.")
        .field("raw", hit_words, 0,
               "(..., 10) int32: the whole of each hit, to store, join or move to another device.")
        .def(
            "__init__", [](Hits* self, const ArrayLike& raw) { new (self) Hits(read_hits(raw)); }, "raw"_a,
            "From `raw`.")
        .def(
            "__getitem__",
            [](const Hits& self, const Any<"typing.Any">& index) {
                nb::list axes =
                    nb::isinstance<nb::tuple>(index) ? nb::list(index) : nb::list(nb::make_tuple(index));
                axes.append(nb::slice(nb::none(), nb::none(), nb::none()));
                return read_hits(self.block.field(hit_words)[nb::tuple(axes)]);
            },
            "index"_a.none(), "Indexes the batch as an array, as in `hits[hits.found]`.")
        .def(
            "__reduce__", [](const Hits& self)->Any<"tuple[typing.Any, ...]"> {
                return nb::make_tuple(nb::type<Hits>(), nb::make_tuple(self.block.field(hit_words)));
            });

    nb::class_<AllHits>(module, "Crossings", "Every hit of each ray. Rays count in row-major order.",
                        nb::is_final())
        .def_ro("hits", &AllHits::hits,
                "Those of ray i are `hits[offsets[i]:offsets[i + 1]]`, nearest first.")
        .def_prop_ro(
            "offsets",
            [](const AllHits& all) -> AnyArray { return all.offsets.field(element_of<std::size_t>); },
            "int64, and one more than there are rays.")
        .def_prop_ro(
            "shape", [](const AllHits& all)->Any<"tuple[int, ...]"> { return to_tuple(all.shape); },
            "That of the rays.")
        .def("__repr__", [](const AllHits& all) {
            return fmt::format("<Crossings: {} hits of {} rays>", size_of(all.hits.block.shape),
                               size_of(all.shape));
        });
}

void bind_points(nb::module_& module) {
    static_assert(offsetof(ClosestPoint, hit) == 0);
    ResultClass<NearestPoints, ClosestPoint> nearest(module, "ClosestPoints",
                                                     "The nearest point of the surfaces to each point.");
    define_hit_fields(nearest);
    nearest
        .field("distance", element_of<float>, offsetof(Hit, t),
               "In world units; infinite if nothing is within the radius.")
        .def_prop_ro(
            "position",
            [](const NearestPoints& self) -> AnyArray {
                return self.block.library.shifted(self.block.field(&ClosestPoint::position), self.origin);
            },
            "(..., 3) in the world: float64 if the scene's origin is not zero.")
        .def_prop_ro(
            "hits", [](const NearestPoints& self) { return read_hits(self.block.field(hit_words)); },
            "The same points, for `surfaces`.");

    ResultClass<Surfaces, SurfacePoint>(module, "Surfaces",
                                        "The posed surface at each hit. A miss has zero normals.")
        .field("normal", &SurfacePoint::normal, "(..., 3): the triangle's unit normal, on its front.")
        .field("shading_normal", &SurfacePoint::shading_normal,
               "(..., 3): the smooth normal, on the side of `normal`.")
        .field("uv", &SurfacePoint::uv, "(..., 2) texture coordinates.")
        .field("color", &SurfacePoint::color, "(..., 4): the vertex colour.")
        .field("copies", &SurfacePoint::copies, "Index into `Scene.copies`; -1 for a miss.")
        .field("asset", &SurfacePoint::asset, "Index into `Snapshot.assets`.")
        .field("material", &SurfacePoint::material, "Index into that model's materials.")
        .field("material_override", &SurfacePoint::material_override,
               "What `Copies.set_materials` gave, or -1.")
        .field("time", &SurfacePoint::time, "The ray's. Give it to the next ray.")
        .def_prop_ro(
            "position",
            [](const Surfaces& self) -> AnyArray {
                return self.block.library.shifted(self.block.field(&SurfacePoint::position), self.origin);
            },
            "(..., 3) in the world: float64 if the scene's origin is not zero.")
        .def_prop_ro(
            "velocity",
            [](const Surfaces& self) -> AnyArray {
                if (!self.velocities)
                    throw Error("an instant holds no motion; commit with a duration to get velocities");
                return self.velocities->field(element_of<Vec3>);
            },
            "(..., 3) in world units a second. The commit must have had a duration.")
        .def(
            "spawn",
            [](const Surfaces& self, const ArrayLike& directions) -> AnyArray {
                const Block& block = self.block;
                const Array checked = Call::on_any_device().strided(directions, "directions", Number::real);
                if (checked.view.ndim() == 0 || checked.shape().back() != 3) checked.refuse_shape("(..., 3)");
                if (checked.library.on_gpu && !block.library.on_gpu)
                    wrong_value("directions is on the GPU, but the surfaces are on the host");
                return block.library.shifted(
                    block.library["spawn"](block.field(&SurfacePoint::departure),
                                           block.field(&SurfacePoint::normal),
                                           block.field(&SurfacePoint::clearance), checked.source),
                    self.origin);
            },
            "directions"_a,
            "Origins for rays that leave along `directions`, to either side, and cannot hit where they "
            "start.");

    ResultClass<Work, RayCost>(module, "RayCosts",
                               "The work that each ray's closest hit took. It differs by device.")
        .field("nodes", &RayCost::nodes, "Visited in the tree over copies and in the copies' trees.")
        .field("tetrahedra", &RayCost::tetrahedra, "Entered.")
        .field("static_nodes", &RayCost::static_nodes, "Visited inside those.")
        .field("triangles", &RayCost::triangles, "Tested.");
}

nb::arg_v all_bits() {
    return "mask"_a = -1;
}

nb::arg_v unlimited(const char* name) {
    return nb::arg(name).sig("math.inf") = infinity;
}

template <class Result>
void define_ray_query(nb::class_<Source>& type, const char* name,
                      Result (*query)(Source&, const Batch&, nb::handle), const char* doc) {
    type.def(
        name,
        [query](Source& source, const ArrayLike& origins, const ArrayLike& directions, const ArrayLike& tmin,
                const ArrayLike& tmax, const ArrayLike& time, const ArrayLike& mask, const Callback& filter) {
            check_callable(filter);
            return query(source, {source.device, origins, directions, tmin, tmax, {time, mask}}, filter);
        },
        "origins"_a, "directions"_a, nb::kw_only(), "tmin"_a = 0.0, unlimited("tmax"), "time"_a = 0.0,
        all_bits(), "filter"_a = nb::none(), doc);
}

template <class Result>
void define_point_query(nb::class_<Source>& type, const char* name, Result (*query)(Source&, const Batch&),
                        const char* doc) {
    type.def(
        name,
        [query](Source& source, const ArrayLike& points, const ArrayLike& radius, const ArrayLike& time,
                const ArrayLike& mask) {
            return query(source, {source.device, points, radius, {time, mask}});
        },
        "points"_a, nb::kw_only(), unlimited("radius"), "time"_a = 0.0, all_bits(), doc);
}

void define_ray_queries(nb::class_<Source>& type) {
    define_ray_query<Hits>(
        type, "intersect",
        [](Source& source, const Batch& batch, nb::handle filter) {
            return Hits{trace<Hit>(source, batch, filter, 1, &Queries::intersect)};
        },
        "The closest hit of each ray: the points `origins + t * directions` with `tmin < t <= tmax`.\n\n"
        "`origins` and `directions` are (..., 3), and all arrays broadcast. `time` is seconds into the "
        "frame. A ray\n"
        "sees the copies whose mask shares a bit with `mask`. One with a NaN or a zero direction misses.\n\n"
        "On the CPU, `filter(ray, hit)` may say whether a crossing counts. `ray` counts in row-major order. "
        "It is\n"
        "called in no order, from many threads.");
    define_ray_query<AnyArray>(
        type, "occluded",
        [](Source& source, const Batch& batch, nb::handle filter) -> AnyArray {
            return trace<std::uint8_t>(source, batch, filter, 1, &Queries::occluded).field({Number::boolean});
        },
        "Whether each ray hits anything. The arguments are those of `intersect`.");
    define_ray_query<AllHits>(type, "intersect_all", intersect_all,
                              "Every hit of each ray, and one for a shared edge or vertex. The arguments are "
                              "those of `intersect`.");
    define_ray_query<AnyArray>(
        type, "count_crossings",
        [](Source& source, const Batch& batch, nb::handle filter) -> AnyArray {
            return trace<std::uint32_t>(source, batch, filter, crossings_cost, &Queries::count_crossings)
                .field(element_of<std::uint32_t>);
        },
        "How many hits `intersect_all` would give each ray, as int32.");
    define_ray_query<Work>(
        type, "count_work",
        [](Source& source, const Batch& batch, nb::handle filter) {
            if (!filter.is_none()) wrong_value("count_work takes no filter");
            const auto ask = [&](const Snapshot& frame, std::size_t first, Span<RayCost> costs) {
                frame.count_work(batch.arrays.slice(first, costs.size()), costs);
            };
            return Work{answer<RayCost>(source, batch.call, batch.shape, 1, ask).block};
        },
        "Traces as `intersect` does without a filter, and counts the work.");
}

void define_point_queries(nb::class_<Source>& type) {
    type.def(
        "contains",
        [](Source& source, const ArrayLike& points, const ArrayLike& time,
           const ArrayLike& mask) -> AnyArray {
            const Batch batch(source.device, points, nb::float_(infinity), {time, mask});
            return probe(source, batch, &Queries::contains).block.field({Number::boolean});
        },
        "points"_a, nb::kw_only(), "time"_a = 0.0, all_bits(),
        "Whether each of the (..., 3) points is inside some closed copy. Copies may overlap.\n\n"
        "Queries of points see whole triangles from both sides, whatever their alpha and culling.");
    define_point_query<NearestPoints>(
        type, "closest_points",
        [](Source& source, const Batch& batch) {
            auto [block, origin] = probe(source, batch, &Queries::closest_points);
            return NearestPoints{std::move(block), origin};
        },
        "The nearest point of the posed surfaces to each of the (..., 3) points. A small `radius` speeds the "
        "search.");
    define_point_query<AnyArray>(
        type, "signed_distances",
        [](Source& source, const Batch& batch) -> AnyArray {
            return probe(source, batch, &Queries::signed_distances).block.field(element_of<float>);
        },
        "The distance from each of the (..., 3) points to the surfaces: negative inside, infinite beyond "
        "`radius`.");
}

}  // namespace

void bind_queries(nb::module_& module) {
    bind_hits(module);
    bind_points(module);
    nb::class_<Source> type(module, "Queries",
                            "What `Scene` and `Snapshot` share. Many threads may query at once.");
    define_ray_queries(type);
    define_point_queries(type);
    type.def("surfaces", surfaces, "hits"_a,
             "The position, normals, texture coordinates, material and velocity at each hit.")
        .def(
            "velocities",
            [](Source& source, const Hits& hits) -> AnyArray {
                return velocities(source, hits).field(element_of<Vec3>);
            },
            "hits"_a, "`Surfaces.velocity` alone.")
        .def_ro("device", &Source::device, "Where it is posed and traced.");

    nb::class_<HeldSnapshot, Source>(module, "Snapshot",
                                     "One commit's frame, which later edits and commits leave as it is.",
                                     nb::is_final())
        .def_prop_ro(
            "origin", [](const HeldSnapshot& self) -> Point { return get(self.snapshot.origin()); },
            "See `Scene.origin`.")
        .def_prop_ro(
            "duration", [](const HeldSnapshot& self) { return self.snapshot.duration(); },
            "The seconds that it lasts.")
        .def_prop_ro(
            "assets", [](const HeldSnapshot& self)->Any<"tuple[Asset | None, ...]"> {
                return get(self.snapshot.assets());
            },
            "By `Surfaces.asset`. A place that no copy uses is None.")
        .def_prop_ro(
            "materials", [](const HeldSnapshot& self)->Any<"tuple[Material, ...]"> {
                return get(std::vector(self.snapshot.materials().begin(), self.snapshot.materials().end()));
            },
            "By `Surfaces.material_override`.")
        .def("__repr__", [](const HeldSnapshot& self) {
            return fmt::format("<Snapshot of {} s on {}>", self.snapshot.duration(),
                               self.device.info().description);
        });
}

}  // namespace tetray::python
