#include "c/handles.h"
#include "c/pairs.h"
#include "core/fail.h"

using namespace tetray;
using namespace tetray::c;

namespace {

Mesh mesh_of(const TetrayMesh& mesh) {
    check_reserved(mesh, "TetrayMesh");
    check_between<size_t>("vertex_count", mesh.vertex_count, 0, max_model_size);
    check_between<size_t>("triangle_count", mesh.triangle_count, 0, max_model_size);
    return {to_vector(view(mesh.positions, mesh.vertex_count, "positions")),
            to_vector(view_as<Triangle>(mesh.triangles, mesh.triangle_count, "triangles")),
            to_vector(view_if_given(mesh.normals, mesh.vertex_count, "normals")),
            to_vector(view_if_given(mesh.uvs, mesh.vertex_count, "uvs")),
            to_vector(view_if_given(mesh.colors, mesh.vertex_count, "colors")),
            to_vector(view_if_given(mesh.materials, mesh.triangle_count, "materials"))};
}

TetrayMesh view_of(const Mesh& mesh) {
    TetrayMesh result{.triangle_count = mesh.triangles.size(),
                      .triangles = reinterpret_cast<const uint32_t*>(mesh.triangles.data())};
    size_t unused = 0;
    ToC().array(result.positions, result.vertex_count, mesh.positions);
    ToC().array(result.normals, unused, mesh.normals);
    ToC().array(result.uvs, unused, mesh.uvs);
    ToC().array(result.colors, unused, mesh.colors);
    ToC().array(result.materials, unused, mesh.materials);
    return result;
}

Clip clip_of(const TetrayClip& given, const Model& model) {
    Clip clip = to_cpp(given);
    if (given.name != nullptr) clip.name = given.name;
    for (const TetrayFrame& frame : view_as<TetrayFrame>(given.frames, given.frame_count, "frames"))
        clip.frames.push_back(
            {frame.time, to_vector(view(frame.positions, model.mesh.positions.size(), "positions"))});
    return clip;
}

BakeOptions bake_options_of(const TetrayBakeOptions* given) {
    BakeOptions options = options_of(given);
    if (given == nullptr) return options;
    if (std::ranges::any_of(given->cage_resolution, std::identity()))
        options.cage_resolution = std::to_array(given->cage_resolution);
    if (given->deformation != nullptr) {
        options.deformation = {[move = given->deformation, user = given->user](size_t pose, Vec3 point) {
                                   return to_cpp(move(user, pose, to_c<TetrayVec3>(point)));
                               },
                               given->pose_count};
    }
    return options;
}

}  // namespace

TetrayStatus tetray_model_create(const char* name, const TetrayMesh* mesh, TetrayModel* model) {
    return give(model, [&] {
        return Model{.name = name != nullptr ? name : "", .mesh = mesh_of(need(mesh, "mesh"))};
    });
}

TetrayStatus tetray_model_set_origin(TetrayModel model, TetrayVec3d origin) {
    return guard([&] { get(model).edit().origin = to_cpp(origin); });
}

TetrayStatus tetray_model_add_image(TetrayModel model, uint32_t width, uint32_t height, const uint8_t* rgba) {
    return guard([&] { get(model).edit().images.push_back(image_of(width, height, rgba)); });
}

TetrayMaterial tetray_default_material() {
    return defaults<TetrayMaterial>();
}

TetrayStatus tetray_model_add_material(TetrayModel model, const TetrayMaterial* material) {
    return guard([&] { get(model).edit().materials.push_back(to_cpp(need(material, "material"))); });
}

TetrayStatus tetray_model_set_rig(TetrayModel model, const TetrayRig* rig) {
    return guard([&] {
        Model& own = get(model).edit();
        Rig made = to_cpp(need(rig, "rig"));
        const size_t count = own.mesh.positions.size() * made.influences_per_vertex;
        made.influences = to_vector(view(rig->influences, count, "influences"));
        own.rig = std::move(made);
    });
}

TetrayStatus tetray_model_add_clip(TetrayModel model, const TetrayClip* clip) {
    return guard([&] {
        Model& own = get(model).edit();
        own.clips.push_back(clip_of(need(clip, "clip"), own));
    });
}

TetrayStatus tetray_model_info(TetrayModel model, TetrayModelInfo* info) {
    return guard([&] {
        const Model& own = get(model).read();
        need(info, "info") = {.name = own.name.c_str(),
                              .mesh = view_of(own.mesh),
                              .origin = to_c<TetrayVec3d>(own.origin),
                              .material_count = own.materials.size(),
                              .image_count = own.images.size(),
                              .joint_count = own.rig.joints.size(),
                              .morph_weight_count = own.rig.morph_weights.size(),
                              .clip_count = own.clips.size()};
    });
}

TetrayStatus tetray_model_clip(TetrayModel model, size_t clip, const char** name, float* duration) {
    return guard([&] {
        const std::vector<Clip>& clips = get(model).read().clips;
        if (clip >= clips.size()) fail("clip {} was asked for, but there are only {}", clip, clips.size());
        need(name, "name") = clips[clip].name.c_str();
        need(duration, "duration") = clips[clip].duration();
    });
}

TetrayBakeOptions tetray_default_bake_options() {
    return defaults<TetrayBakeOptions>();
}

TetrayStatus tetray_bake(TetrayModel model, const TetrayBakeOptions* options, TetrayAsset* asset) {
    return give(asset, [&] { return bake(get(model).read(), bake_options_of(options)); });
}

TetrayStatus tetray_asset_model(TetrayAsset asset, TetrayModel* model) {
    return give(model, [&] { return get(asset); });
}

TetrayStatus tetray_asset_with_clip(TetrayAsset asset, const TetrayClip* clip, TetrayAsset* result) {
    return give(result,
                [&] { return get(asset).with_clip(clip_of(need(clip, "clip"), get(asset).model())); });
}

TetrayStatus tetray_asset_rest_bounds(TetrayAsset asset, TetrayBox* bounds) {
    return guard([&] { need(bounds, "bounds") = to_c<TetrayBox>(get(asset).rest_bounds()); });
}

TetrayStatus tetray_asset_rest_positions(TetrayAsset asset, const TetrayVec3** positions, size_t* count) {
    return guard([&] {
        ToC().array(need(positions, "positions"), need(count, "count"), get(asset).rest_positions());
    });
}

TetrayStatus tetray_asset_cage_vertices(TetrayAsset asset, const TetrayVec3** vertices, size_t* count) {
    return guard(
        [&] { ToC().array(need(vertices, "vertices"), need(count, "count"), get(asset).cage_vertices()); });
}

TetrayStatus tetray_asset_cage_tetrahedra(TetrayAsset asset, const uint32_t** tetrahedra, size_t* count) {
    return guard([&] {
        const Span<const Tetrahedron> all = get(asset).cage_tetrahedra();
        need(tetrahedra, "tetrahedra") = reinterpret_cast<const uint32_t*>(all.data());
        need(count, "count") = all.size();
    });
}
