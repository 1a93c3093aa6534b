#include "query_results.h"

#include "results.h"
#include "tetray/error.h"
#include "tetray/ray.h"

namespace tetray::python {
namespace {

constexpr Element hit_words{Number::int32, sizeof(Hit) / sizeof(std::int32_t)};

Hits read_hits(nb::handle raw) {
    static_assert(alignof(Hit) <= alignof(double));
    const Array array = read_block_words(raw, "raw");
    if (array.view.ndim() == 0 || array.shape().back() != hit_words.width)
        array.refuse_shape(fmt::format("(..., {})", hit_words.width));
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
    hits.pickled()
        .field("t", &Hit::t, "In lengths of the ray's direction; infinite for a miss.")
        .field("time", &Hit::time, "The ray's.")
        .field("raw", hit_words, 0,
               "(..., 10) int32: the whole of each hit, to store, join or move to another device.")
        .def(checked(
            "__init__", [](Hits* self, const ArrayLike& raw) { new (self) Hits(read_hits(raw)); }, "raw"_a,
            "From `raw`."))
        .def(checked(
            "__getitem__",
            [](const Hits& self, const Any<"typing.Any">& index) {
                nb::list axes =
                    nb::isinstance<nb::tuple>(index) ? nb::list(index) : nb::list(nb::make_tuple(index));
                axes.append(nb::slice(nb::none(), nb::none(), nb::none()));
                return read_hits(self.block.field(hit_words)[nb::tuple(axes)]);
            },
            "index"_a.none(), "Indexes the batch as an array, as in `hits[hits.found]`."));

    nb::class_<AllHits> crossings(module, "Crossings",
                                  "Every hit of each ray. Rays count in row-major order.", nb::is_final());
    define_pickling<&AllHits::shape, &AllHits::offsets, &AllHits::hits>(crossings);
    crossings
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

AnyArray spawn(const Surfaces& self, const ArrayLike& directions) {
    const Block& block = self.block;
    const Array given = Call::on_any_device().strided(directions, "directions", Number::real);
    const Shape shape = given.shape();
    if (shape.empty() || shape.back() != 3) given.refuse_shape("(..., 3)");
    for (std::size_t axis = 1; axis < shape.size() && axis <= block.shape.size(); ++axis) {
        const std::size_t own = shape[shape.size() - 1 - axis],
                          other = block.shape[block.shape.size() - axis];
        if (own != other && own != 1 && other != 1)
            wrong_value(
                "directions has the shape {}, but apart from its last axis must broadcast against the "
                "surfaces' {}",
                to_text(shape), to_text(block.shape));
    }
    if (given.library.on_gpu && !block.library.on_gpu)
        wrong_value("directions is on the GPU, but the surfaces are on the host");
    return block.library.shifted(
        block.library["spawn"](block.field(&SurfacePoint::departure), block.field(&SurfacePoint::normal),
                               block.field(&SurfacePoint::clearance), given.source),
        self.origin);
}

void bind_points(nb::module_& module) {
    static_assert(offsetof(ClosestPoint, hit) == 0);
    ResultClass<NearestPoints, ClosestPoint> nearest(module, "ClosestPoints",
                                                     "The nearest point of the surfaces to each point.");
    define_hit_fields(nearest);
    nearest.pickled<&NearestPoints::origin>()
        .field("distance", element_of<float>, offsetof(Hit, t),
               "In world units; infinite if nothing is within the radius.")
        .def_prop_ro(
            "position",
            [](const NearestPoints& self) -> AnyArray {
                return self.block.library.shifted(self.block.field(&ClosestPoint::position), self.origin);
            },
            "(..., 3) in the world: float64 if the scene's origin is not zero. NaN if nothing was found.")
        .def_prop_ro(
            "hits", [](const NearestPoints& self) { return read_hits(self.block.field(hit_words)); },
            "The same points, for `surfaces`.");

    ResultClass<Surfaces, SurfacePoint>(module, "Surfaces",
                                        "The posed surface at each hit. A miss has zero normals.")
        .pickled<&Surfaces::origin, &Surfaces::velocities, &Surfaces::refusal>()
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
            "(..., 3) in the world: float64 if the scene's origin is not zero. NaN for a miss.")
        .def_prop_ro(
            "velocity",
            [](const Surfaces& self) -> AnyArray {
                if (!self.velocities) throw Error(self.refusal);
                return self.velocities->field(element_of<Vec3>);
            },
            "(..., 3) in world units a second. The commit must have had a duration.")
        .def(checked(
            "spawn", spawn, "directions"_a,
            "Origins for rays that leave along `directions`, to either side, and cannot hit where they "
            "start."));

    ResultClass<Work, RayCost>(module, "RayCosts",
                               "The work that each ray's closest hit took. It differs by device.")
        .pickled()
        .field("nodes", &RayCost::nodes, "Visited in the tree over copies and in the copies' trees.")
        .field("tetrahedra", &RayCost::tetrahedra, "Entered.")
        .field("static_nodes", &RayCost::static_nodes, "Visited inside those.")
        .field("triangles", &RayCost::triangles, "Tested.");
}

}  // namespace

void bind_query_results(nb::module_& module) {
    bind_hits(module);
    bind_points(module);
}

}  // namespace tetray::python
