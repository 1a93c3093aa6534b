// The queries of scenes and snapshots.
#include "batches.h"
#include "query_results.h"
#include "scenes.h"
#include "tetray/error.h"

namespace tetray::python {
namespace {

/// In rays, for `in_slices`.
constexpr std::size_t crossings_cost = 4, point_cost = 16;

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

Surfaces surfaces(Source& scene, const Hits& hits, bool smooth) {
    HeldSnapshot frame(scene.current());
    Answers points = examine<SurfacePoint>(
        frame, hits, [smooth](const Snapshot& own, Span<const Hit> some, Span<SurfacePoint> found) {
            own.surfaces(some, found, smooth ? Shading::smooth : Shading::flat);
        });
    Surfaces result{std::move(points.block), points.origin};
    // Velocities cannot wait until they are read: to hold the frame would make the scene keep a second one.
    try {
        frame.snapshot.velocities({}, {});
    } catch (const Error& error) {
        result.refusal = error.what();
        return result;
    }
    result.velocities = velocities(frame, hits);
    return result;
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

nb::arg_v all_bits() {
    return "mask"_a = -1;
}

nb::arg_v unlimited(const char* name) {
    return nb::arg(name).sig("math.inf") = infinity;
}

template <class Result>
void define_ray_query(nb::class_<Source>& type, const char* name,
                      Result (*query)(Source&, const Batch&, nb::handle), const char* doc) {
    type.def(checked(
        name,
        [query](Source& source, const ArrayLike& origins, const ArrayLike& directions, const ArrayLike& tmin,
                const ArrayLike& tmax, const ArrayLike& time, const ArrayLike& mask, const Callback& filter) {
            check_callable(filter, "filter");
            return query(source, {source.device, origins, directions, tmin, tmax, {time, mask}}, filter);
        },
        "origins"_a, "directions"_a, nb::kw_only(), "tmin"_a = 0.0, unlimited("tmax"), "time"_a = 0.0,
        all_bits(), "filter"_a = nb::none(), doc));
}

template <class Result>
void define_point_query(nb::class_<Source>& type, const char* name, Result (*query)(Source&, const Batch&),
                        const char* doc) {
    type.def(checked(
        name,
        [query](Source& source, const ArrayLike& points, const ArrayLike& radius, const ArrayLike& time,
                const ArrayLike& mask) {
            return query(source, {source.device, points, radius, {time, mask}});
        },
        "points"_a, nb::kw_only(), unlimited("radius"), "time"_a = 0.0, all_bits(), doc));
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
        "sees the copies whose mask shares a bit with `mask`. One with a NaN or a zero direction misses.\n"
        "A negative `tmin` counts as 0.\n\n"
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
    type.def(checked(
        "contains",
        [](Source& source, const ArrayLike& points, const ArrayLike& time,
           const ArrayLike& mask) -> AnyArray {
            const Batch batch(source.device, points, nb::float_(infinity), {time, mask});
            return probe(source, batch, &Queries::contains).block.field({Number::boolean});
        },
        "points"_a, nb::kw_only(), "time"_a = 0.0, all_bits(),
        "Whether each of the (..., 3) points is inside some closed copy. Copies may overlap.\n\n"
        "Queries of points see whole triangles from both sides, whatever their alpha and culling."));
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
    nb::class_<Source> type(module, "Queries",
                            "What `Scene` and `Snapshot` share. Many threads may query at once.");
    define_ray_queries(type);
    define_point_queries(type);
    type.def(checked("surfaces", surfaces, "hits"_a, nb::kw_only(), "smooth"_a = true,
                     "The position, normals, texture coordinates, material and velocity at each hit.\n\n"
                     "A hit of an earlier commit gives the same point where it now is, or a miss if its copy "
                     "changed its form.\n"
                     "Without `smooth`, `shading_normal` is just `normal`, which saves work on bent copies."))
        .def(checked(
            "velocities",
            [](Source& source, const Hits& hits) -> AnyArray {
                return velocities(source, hits).field(element_of<Vec3>);
            },
            "hits"_a, "`Surfaces.velocity` alone."))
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
