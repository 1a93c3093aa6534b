// Models, baking and assets.
#include "io/parts/origin.h"
#include "scenes.h"

namespace tetray::python {

template <>
inline constexpr std::array words_of<Wrap>{"repeat", "clamp", "mirror"};
template <>
inline constexpr std::array words_of<Interpolation>{"step", "linear", "cubic_spline"};
template <>
inline constexpr std::array words_of<Channel::Property>{"translation", "rotation", "scale", "morph_weights"};
template <>
inline constexpr std::array words_of<Deform>{"auto", "cage", "exact"};
template <>
inline constexpr std::array words_of<CageWeights>{"fitted", "nearest_vertex"};

namespace {

void bind_materials(nb::module_& module) {
    Record<Texture>(module, "Texture",
                    "How to read an image. (0, 0) is its top left corner, (1, 1) its bottom right.")
        .field("image", &Texture::image, "Index into `Model.images`.")
        .positional()
        .field("wrap_u", &Texture::wrap_u, "What lies to the left and right of the image.")
        .field("wrap_v", &Texture::wrap_v, "What lies above and below it.")
        .field("nearest", &Texture::nearest, "Take the nearest pixel instead of blending four.")
        .field("transform", &Texture::transform, "Two rows, which multiply (u, v, 1).")
        .finish();
    Record<Material>(module, "Material", "What a surface looks like, and where it has holes.")
        .field(
            "base_color", array_annotation(true), Codec<Vec4>::annotation(false),
            [](const Material& material, nb::handle) { return get(material.base_color); },
            [](Material& material, nb::handle value, Name name) {
                nb::list numbers = read_list(value, name);
                if (numbers.size() == 3) numbers.append(1);
                material.base_color = read<Vec4>(numbers, name);
            },
            "Linear red, green, blue and, if given, alpha. The texture and the vertex colours multiply it.")
        .positional()
        .field("name", &Material::name, "As in the file.")
        .field("base_color_texture", &Material::base_color_texture, "Its image of colour and alpha.")
        .field("alpha_cutoff", &Material::alpha_cutoff,
               "Rays pass wherever alpha is below this. At 0 it is opaque.")
        .field("translucency", &Material::translucency,
               "The share of diffuse light that leaves on the far side.")
        .finish();
}

nb::object get_skin(const Rig& rig, nb::handle /*owner*/) {
    if (rig.influences_per_vertex == 0) return nb::none();
    std::vector<std::uint32_t> joints;
    std::vector<float> weights;
    for (const auto [joint, weight] : rig.influences) joints.push_back(joint), weights.push_back(weight);
    const Shape shape{joints.size() / rig.influences_per_vertex, rig.influences_per_vertex};
    return nb::make_tuple(host_array(joints.data(), shape, element_of<std::uint32_t>, {}),
                          host_array(weights.data(), shape, element_of<float>, {}));
}

void set_skin(Rig& rig, nb::handle value, Name name) {
    rig.influences.clear();
    rig.influences_per_vertex = 0;
    if (value.is_none()) return;
    const nb::list pair = read_list(value, name);
    if (pair.size() != 2) wrong_value("{} must be a pair of joint indices and weights", name);
    const Array joints = Call().compact(pair[0], "the skin's joints", Number::int32);
    const Array weights = Call().compact(pair[1], "the skin's weights", Number::float32);
    if (joints.view.ndim() != 2) joints.refuse_shape("(vertices, influences)");
    if (weights.shape() != joints.shape()) weights.refuse_shape(to_text(joints.shape()));
    rig.influences_per_vertex = joints.view.shape(1);
    for (std::size_t i = 0; i < joints.view.size(); ++i)
        rig.influences.push_back({joints.span<std::uint32_t>()[i], weights.span<float>()[i]});
}

void bind_rigs(nb::module_& module) {
    Record<Node>(module, "Node", "One step of a skeleton's hierarchy, in its default pose.")
        .field("parent", &Node::parent, "Index into `Rig.nodes`. A parent comes before its children.")
        .positional()
        .field("translation", &Node::translation, "In the parent's space.")
        .field("rotation", &Node::rotation, "A quaternion: x, y, z, w.")
        .field("scale", &Node::scale, "Along the node's own axes.")
        .field("matrix", &Node::matrix,
               "Replaces translation, rotation and scale; no clip can move such a node.")
        .finish();
    Record<Joint>(module, "Joint",
                  "Moves a vertex by `inverse_bind`, then by its node's transform in the model.")
        .field("node", &Joint::node, "Index into `Rig.nodes`.")
        .required()
        .field("inverse_bind", &Joint::inverse_bind, "A 3 x 4 matrix.")
        .positional()
        .finish();
    Record<MorphTarget>(module, "MorphTarget",
                        "Offsets for a run of vertices, added by a weight before joints act.")
        .field("position_offsets", &MorphTarget::position_offsets, "(N, 3).")
        .required()
        .field("normal_offsets", &MorphTarget::normal_offsets, "(N, 3), or empty.")
        .field("first_vertex", &MorphTarget::first_vertex, "Where the run begins.")
        .field("weight", &MorphTarget::weight, "Index into `Rig.morph_weights`; targets may share one.")
        .finish();
    const std::string given = array_annotation(true), array = array_annotation(false);
    Record<Rig>(module, "Rig", "A skeleton and morph targets, by the rules of glTF 2.0.")
        .field("nodes", &Rig::nodes, "The hierarchy.")
        .field("joints", &Rig::joints, "The nodes that move vertices.")
        .field("skin", fmt::format("tuple[{0}, {0}] | None", given),
               fmt::format("tuple[{0}, {0}] | None", array), get_skin, set_skin,
               "Joint indices and their weights, each (vertices, influences). Baking scales weights to sum "
               "to one.")
        .field("morph_targets", &Rig::morph_targets, "The blend shapes.")
        .field("morph_weights", &Rig::morph_weights, "Their weights where no clip drives them.")
        .finish();
}

void bind_clips(nb::module_& module) {
    Record<Channel>(module, "Channel",
                    "Keyframes for one property. Before the first key and after the last, it holds.")
        .field("target", &Channel::target, "A node, or the first of a run of morph weights.")
        .field("kind", &Channel::property, "The property that it drives.")
        .field("times", &Channel::times, "Seconds, never decreasing.")
        .field(
            "values", array_annotation(true), array_annotation(false),
            [](const Channel& channel, nb::handle owner) { return get(channel.values, owner); },
            [](Channel& channel, nb::handle value, Name name) {
                const Array array = Call().compact(value, name, Number::float32);
                channel.values.assign(array.span<float>().begin(), array.span<float>().end());
            },
            "Key after key, in any shape: 3 numbers, 4 for a rotation, or one for each weight of the run. A "
            "cubic "
            "spline has three such sets a key: in-tangent, value, out-tangent.")
        .required()
        .field("interpolation", &Channel::interpolation, "From key to key.")
        .finish();
    Record<Frame>(module, "Frame", "One key of a vertex cache. Vertices move in straight lines to the next.")
        .field("time", &Frame::time, "Seconds, never decreasing.")
        .field("positions", &Frame::positions, "(vertices, 3), measured from `Model.origin`.")
        .required()
        .finish();
    Record<Clip>(module, "Clip", "An animation, which loops.")
        .field("name", &Clip::name, "What `Copies.set_clip` may call it.")
        .field("channels", &Clip::channels, "The keyframes of the rig.")
        .positional()
        .field("frames", &Clip::frames, "A vertex cache, for a model without joints and morph targets.")
        .finish()
        .def_prop_ro("duration", &Clip::duration, "The time of the last key, in seconds.");
}

nb::object get_positions(Span<const Vec3> positions, Vec3d origin, nb::handle owner) {
    return Library().shifted(host_array(positions, owner), origin);
}

void set_positions(Model& model, nb::handle value, Name name) {
    const Array array = read_elements(value, name, element_of<Vec3d>);
    const Span<const Vec3d> positions = array.span<Vec3d>();
    if (model.origin == Vec3d{0, 0, 0} && model.rig.joints.empty() && model.clips.empty()) {
        Box bounds;
        for (const Vec3d& position : positions) bounds.grow(to_float(position));
        model.origin = choose_origin(bounds);
    }
    model.mesh.positions.resize(positions.size());
    std::ranges::transform(positions, model.mesh.positions.begin(),
                           [&](Vec3d position) { return to_float(position - model.origin); });
}

void bind_model(nb::module_& module) {
    Record<Model>(module, "Model", "A triangle mesh with its materials and animations. `bake` checks it.")
        .field(
            "positions", array_annotation(true), array_annotation(false),
            [](const Model& model, nb::handle owner) {
                return get_positions(model.mesh.positions, model.origin, owner);
            },
            set_positions, "(vertices, 3), in their true place: float64 if `origin` is not zero.")
        .field("triangles", &Model::mesh, &Mesh::triangles,
               "(triangles, 3) vertex indices, counter-clockwise from the front.")
        .required()
        .field("normals", &Model::mesh, &Mesh::normals,
               "(vertices, 3). Without them, triangles are shaded flat.")
        .field("uvs", &Model::mesh, &Mesh::uvs, "(vertices, 2), or empty.")
        .field("colors", &Model::mesh, &Mesh::colors,
               "(vertices, 4) linear red, green, blue and alpha, or empty.")
        .field("triangle_materials", &Model::mesh, &Mesh::materials,
               "Indices into `materials`. If empty, all are 0.")
        .field("materials", &Model::materials, "If there are none, baking adds a default one.")
        .field("images", &Model::images, "uint8 (height, width, 4) or (height, width, 3), with sRGB colour.")
        .field("rig", &Model::rig, "The skeleton and morph targets.")
        .field("clips", &Model::clips, "The animations.")
        .field("name", &Model::name, "Starts every message about the model.")
        .field("files", &Model::files, "The file that it was loaded from, and those that file names.")
        .field("origin", &Model::origin,
               "The point that the rig and frames are measured from. It is chosen for a mesh at map "
               "coordinates, "
               "to keep that precise. Replacing it moves the model.")
        .finish();

    define(
        module, "load",
        [](const Path& path, bool allow_outside_files, double frames_per_second) {
            return load_with(load, path, {allow_outside_files, frames_per_second});
        },
        "path"_a, nb::kw_only(), "allow_outside_files"_a = false,
        "frames_per_second"_a = LoadOptions{}.frames_per_second,
        "Reads a .gltf, .glb, .obj, .ply, .stl, .fbx or .tetray file, or a sequence such as "
        "\"walk_####.obj\".\n\n"
        "A missing texture is a warning. Files that it names outside its folder need `allow_outside_files`.");
    define(
        module, "load_image",
        [](const Path& path) -> HostArray {
            return get(interruptibly(
                [file = read<std::filesystem::path>(path, "path")] { return load_image(file); }));
        },
        "path"_a, "Reads a PNG, JPEG or WebP file as uint8 (height, width, 4).");
}

void bind_asset(nb::module_& module) {
    using Self = nb::pointer_and_handle<Asset>;
    nb::class_<Asset>(module, "Asset",
                      "A baked model: immutable, tied to no device, and shared by any scenes.",
                      nb::is_final())
        .def_prop_ro("model", &Asset::model, "What was baked.")
        .def_prop_ro("options", &Asset::options, "How it was baked.")
        .def_prop_ro(
            "rest_positions",
            [](Self self) -> HostArray {
                return get_positions(self.p->rest_positions(), self.p->model().origin, self.h);
            },
            "The vertices in the default pose of the rig: what `Copies.set_vertices` moves.")
        .def_prop_ro(
            "rest_bounds",
            [](const Asset& asset) -> Bounds {
                return get_bounds(asset.rest_bounds(), asset.model().origin);
            },
            "The lower and upper corner of the box around the triangles there.")
        .def_prop_ro(
            "cage_vertices",
            [](Self self) -> HostArray {
                return get_positions(interruptibly([asset = *self.p] { return asset.cage_vertices(); }),
                                     self.p->model().origin, self.h);
            },
            "The cage that `Copies.set_cage_vertices` moves, at rest. It is baked when first asked for.")
        .def_prop_ro(
            "cage_tetrahedra",
            [](Self self) -> HostArray {
                return host_array(interruptibly([asset = *self.p] { return asset.cage_tetrahedra(); }),
                                  self.h);
            },
            "(N, 4) indices into `cage_vertices`.")
        .def(checked(
            "with_clip",
            [](const Asset& asset, const Clip& clip) {
                return interruptibly([asset, clip] { return asset.with_clip(clip); });
            },
            "clip"_a,
            "The asset with one more clip. Its cage is fitted anew only if it errs too much there."))
        .def(
            "__reduce__", [](Self self)->Any<"tuple[typing.Any, ...]"> {
                const nb::module_ pickling = nb::module_::import_("tetray._pickling");
                return nb::make_tuple(
                    pickling.attr("from_bytes"),
                    nb::make_tuple(pickling.attr("to_bytes")(self.h), get(self.p->model().name)));
            })
        .def("__repr__", [](const Asset& asset) {
            const Model& model = asset.model();
            return fmt::format("<Asset {}: {} triangles, {} clips>", nb::repr(get(model.name)).c_str(),
                               model.mesh.triangles.size(), model.clips.size());
        });
}

void bind_baking(nb::module_& module) {
    Record<BakeOptions>(module, "BakeOptions", "The keyword arguments of `bake`.")
        .field("deform", &BakeOptions::deform, "How copies are bent.")
        .field("tolerance", &BakeOptions::tolerance,
               "A cage's largest error, as a fraction of the rest bounding diagonal.")
        .field("cage_resolution", &BakeOptions::cage_resolution, "Cells along x, y and z of a given lattice.")
        .field("weights", &BakeOptions::weights, "How a cage follows joints, morph targets and frames.")
        .field("alpha", &BakeOptions::alpha,
               "Whether rays pass the transparent parts of alpha-masked materials.")
        .finish();
    bind_asset(module);

    const BakeOptions defaults;
    define(
        module, "bake",
        [](const Any<"Model">& given, const Any<"typing.Literal['auto', 'cage', 'exact']">& deform,
           float tolerance, const Any<"collections.abc.Sequence[int]">& resolution,
           const Any<"typing.Literal['fitted', 'nearest_vertex']">& weights, bool alpha) {
            const BakeOptions options{
                .deform = read<Deform>(deform, "deform"),
                .tolerance = tolerance,
                .cage_resolution = read<std::optional<std::array<int, 3>>>(resolution, "cage_resolution"),
                .weights = read<CageWeights>(weights, "weights"),
                .alpha = alpha};
            return interruptibly(
                [&model = *bound<Model>(given, "model"), options] {
                    Model named = model;
                    if (named.name.empty()) named.name = "model";
                    return bake(std::move(named), options);
                },
                given);
        },
        "model"_a, nb::kw_only(), "deform"_a = get(defaults.deform),
        "tolerance"_a = widened(defaults.tolerance), "cage_resolution"_a = nb::none(),
        "weights"_a = get(defaults.weights), "alpha"_a = defaults.alpha,
        "Checks a model and prepares it for tracing. What depends on how copies move is baked by their first "
        "commit.\n\n"
        "\"auto\" bends copies through a cage where one pays and errs by no more than `tolerance`, a "
        "fraction of the\n"
        "rest bounding diagonal; otherwise exactly. `cage_resolution` gives the cells of a lattice, whatever "
        "its\n"
        "error. Without `alpha`, rays do not pass the transparent parts of materials.");
    define(
        module, "save",
        [](const Asset& asset, const Path& path) {
            interruptibly([asset, file = read<std::filesystem::path>(path, "path")] { save(asset, file); });
        },
        "asset"_a, "path"_a,
        "Writes a .tetray file, whole or not at all, with the cages that are baked so far.");
    define(
        module, "load_asset",
        [](const Path& path) {
            return interruptibly(
                [file = read<std::filesystem::path>(path, "path")] { return load_asset(file); });
        },
        "path"_a, "Reads and checks a .tetray file.");
}

}  // namespace

void bind_models(nb::module_& module) {
    bind_materials(module);
    bind_rigs(module);
    bind_clips(module);
    bind_model(module);
    bind_baking(module);
}

}  // namespace tetray::python
