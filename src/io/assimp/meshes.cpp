#include "io/assimp/meshes.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "io/assimp/materials.h"
#include "io/parts/weld.h"
#include "render/srgb.h"

namespace tetray::assimp {
namespace {

constexpr Vec3 zero{0, 0, 0};

/// Empty if the mesh lacks the attribute.
template <class T, class Convert>
auto read_attribute(const aiMesh& mesh, const T* values, const Convert& convert) {
    std::vector<decltype(convert(*values))> result(values == nullptr ? 0 : mesh.mNumVertices);
    std::transform(values, values + result.size(), result.begin(), convert);
    return result;
}

/// Adding zero turns -0 into 0, so that equal values have equal bits.
Vec3 checked(const aiVector3D& v, std::string_view what) {
    if (!is_in_range(from_assimp(v))) {
        fail("{} is ({}, {}, {}), but must be finite and within {:g}", what, v.x, v.y, v.z, max_coordinate);
    }
    return from_assimp(v) + zero;
}

Vec3 to_position(const aiVector3D& v) {
    return checked(v, "a vertex");
}

Vec3 to_normal(const aiVector3D& v) {
    return is_in_range(from_assimp(v)) ? normalize(from_assimp(v)) + zero : zero;
}

Vec2 to_uv(const aiVector3D& v) {
    const Vec3 uv = checked(v, "a texture coordinate");
    return {uv.x, 1 - uv.y};
}

Vec4 to_color(const aiColor4D& c) {
    const auto unit = [](float value) { return value > 0 ? min(value, 1) : 0; };
    return {decode_srgb(unit(c.r)), decode_srgb(unit(c.g)), decode_srgb(unit(c.b)), unit(c.a)};
}

Mesh read_mesh(const Source& source, const aiMesh& from) {
    Mesh mesh;
    mesh.triangles.reserve(from.mNumFaces);
    for (const aiFace& face : Span(from.mFaces, from.mNumFaces)) {
        if (face.mNumIndices == 3)
            mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    mesh.positions = read_attribute(from, from.mVertices, to_position);
    if (source.purpose == Purpose::later_frame) return mesh;
    const unsigned uv_set = uv_set_of(*source.scene.mMaterials[from.mMaterialIndex]);
    // STL's normals are those of its facets, and often wrong. Flat shading needs none.
    if (source.format != Format::stl) mesh.normals = read_attribute(from, from.mNormals, to_normal);
    mesh.uvs = read_attribute(from, from.mTextureCoords[from.HasTextureCoords(uv_set) ? uv_set : 0], to_uv);
    mesh.colors = read_attribute(from, from.mColors[0], to_color);
    return mesh;
}

/// Gives each corner a vertex of its own, if all faces are triangles with texture coordinates.
bool split_by_corner_uvs(Span<const float> uvs, const aiMesh& from, Mesh& mesh) {
    if (uvs.size() != 6 * std::size_t{from.mNumFaces} || mesh.triangles.size() != from.mNumFaces)
        return false;
    std::vector<std::uint32_t> corners;
    for (Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& vertex : triangle) corners.push_back(std::exchange(vertex, corners.size()));
    }
    keep_vertices(mesh, corners);
    mesh.uvs.resize(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) mesh.uvs[i] = to_uv({uvs[2 * i], uvs[2 * i + 1], 0});
    return true;
}

void read_influences(const aiMesh& mesh, Primitive& primitive) {
    if (!mesh.HasBones()) return;
    std::vector<std::vector<Influence>> lists(mesh.mNumVertices);
    std::size_t width = 1;
    for (std::uint32_t joint = 0; joint < mesh.mNumBones; ++joint) {
        const aiBone& bone = *mesh.mBones[joint];
        for (const aiVertexWeight& weight : Span(bone.mWeights, bone.mNumWeights)) {
            if (!(weight.mWeight > 0) || weight.mVertexId >= lists.size()) continue;
            lists[weight.mVertexId].push_back({joint, weight.mWeight});
            width = std::max(width, lists[weight.mVertexId].size());
        }
    }
    primitive.influences_per_vertex = width;
    for (std::vector<Influence>& list : lists) {
        if (list.empty()) list.push_back({mesh.mNumBones, 1});
        std::ranges::stable_sort(list, std::greater(), &Influence::weight);
        list.resize(width);
        primitive.influences.insert(primitive.influences.end(), list.begin(), list.end());
    }
}

/// assimp holds a blend shape's whole vertices, not their offsets.
std::vector<Vec3> offsets(std::vector<Vec3> shape, const std::vector<Vec3>& base) {
    if (shape.size() != base.size()) return {};
    std::ranges::transform(shape, base, shape.begin(), std::minus());
    return shape;
}

void read_blend_shapes(const aiMesh& mesh, Primitive& primitive) {
    for (std::uint32_t index = 0; index < mesh.mNumAnimMeshes; ++index) {
        const aiAnimMesh& shape = *mesh.mAnimMeshes[index];
        if (shape.mVertices == nullptr || shape.mNumVertices != mesh.mNumVertices) continue;
        primitive.morph_targets.push_back(
            {.position_offsets =
                 offsets(read_attribute(mesh, shape.mVertices, to_position), primitive.mesh.positions),
             .normal_offsets =
                 offsets(read_attribute(mesh, shape.mNormals, to_normal), primitive.mesh.normals),
             .weight = index});
    }
}

void weld(Primitive& primitive) {
    Welder welder(primitive.mesh);
    welder.split_by(primitive.influences);
    for (const MorphTarget& target : primitive.morph_targets) welder.split_by(target.position_offsets);
    replace_vertices(primitive.mesh.triangles, welder.first_equals());
}

void keep_used_vertices(Primitive& primitive) {
    const std::vector<std::uint32_t> used = drop_unused_vertices(primitive.mesh.triangles);
    keep_vertices(primitive.mesh, used);
    const std::size_t width = primitive.influences_per_vertex;
    std::vector<Influence> influences;
    for (const std::uint32_t vertex : used) {
        const auto first = primitive.influences.begin() + vertex * width;
        influences.insert(influences.end(), first, first + width);
    }
    primitive.influences = std::move(influences);
    for (MorphTarget& target : primitive.morph_targets) {
        const std::uint32_t weight = target.weight;
        target = trimmed_target(gather(target.position_offsets, used), gather(target.normal_offsets, used));
        target.weight = weight;
    }
    std::erase_if(primitive.morph_targets,
                  [](const MorphTarget& target) { return target.position_offsets.empty(); });
}

}  // namespace

Primitive read_primitive(const Source& source, const aiMesh& mesh) {
    Primitive primitive{read_mesh(source, mesh)};
    if (primitive.mesh.triangles.empty()) return {};
    // Except in PLY, assimp gives each corner a vertex of its own.
    const bool is_split =
        source.format != Format::ply || split_by_corner_uvs(source.corner_uvs, mesh, primitive.mesh);
    read_influences(mesh, primitive);
    read_blend_shapes(mesh, primitive);
    if (source.purpose != Purpose::model) return primitive;
    if (is_split) weld(primitive);
    keep_used_vertices(primitive);
    return primitive;
}

}  // namespace tetray::assimp
