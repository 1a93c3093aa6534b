#include "io/gltf/primitive.h"

#include <functional>

#include "io/parts/scene_size.h"

namespace tetray::gltf {
namespace {

constexpr Vec3 zero{0, 0, 0};

/// Exporters write NaN for the normal of a degenerate triangle. As zero, it is shaded flat.
std::vector<Vec3> read_normals(const Accessor& accessor, Selection used) {
    std::vector<Vec3> normals = accessor.read<Vec3>(used, RangeCheck::off);
    std::ranges::replace_if(normals, std::not_fn(is_in_range), zero);
    return normals;
}

std::vector<Vec4> read_colors(const Accessor& accessor, Selection used) {
    if (accessor.width() != 3) return accessor.read<Vec4>(used);
    const std::vector<Vec3> opaque = accessor.read<Vec3>(used);
    std::vector<Vec4> colors(opaque.size());
    std::ranges::transform(opaque, colors.begin(), [](Vec3 c) { return Vec4{c.x, c.y, c.z, 1}; });
    return colors;
}

void read_influences(const PrimitiveSource& source, Span<const std::uint32_t> used, Primitive& primitive) {
    const std::size_t width = joints_per_set * source.joint_set_count();
    if (width == 0) return;
    std::vector<Influence> all(used.size() * width);
    std::vector<std::uint32_t> counts(used.size());
    for (std::size_t set = 0; set < width / joints_per_set; ++set) {
        const auto joints =
            source.attribute(fmt::format("JOINTS_{}", set)).read_integers(joints_per_set, used);
        const auto weights =
            source.attribute(fmt::format("WEIGHTS_{}", set)).read_floats(joints_per_set, used);
        for (std::size_t slot = 0; slot < weights.size(); ++slot) {
            const std::size_t vertex = slot / joints_per_set;
            if (weights[slot] < 0) fail("vertex {} has the negative weight {}", used[vertex], weights[slot]);
            if (weights[slot] == 0) continue;
            Influence& added = all[vertex * width + counts[vertex]++] = {joints[slot], weights[slot]};
            if (added.weight > all[vertex * width].weight) std::swap(added, all[vertex * width]);
        }
    }
    const std::size_t kept = std::max<std::size_t>(1, std::ranges::max(counts));
    primitive.influences_per_vertex = kept;
    primitive.influences.resize(used.size() * kept);
    for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
        std::copy_n(&all[vertex * width], kept, &primitive.influences[vertex * kept]);
    }
}

std::vector<MorphTarget> read_morph_targets(const Document& document, const PrimitiveSource& source,
                                            Span<const std::uint32_t> used) {
    const auto open = [&](const Json& reference) {
        return Accessor(document, reference, source.vertex_count());
    };
    const Json targets = source.json()["targets"];
    std::vector<MorphTarget> result;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const Json positions = targets.at(index)["POSITION"];
        const Json normals = targets.at(index)["NORMAL"];
        MorphTarget target = trimmed_target(
            positions ? open(positions).read<Vec3>(used) : std::vector<Vec3>(used.size()),
            normals && source.has("NORMAL") ? read_normals(open(normals), used) : std::vector<Vec3>());
        target.weight = index;
        if (!target.position_offsets.empty()) result.push_back(std::move(target));
    }
    return result;
}

}  // namespace

Primitive read_primitive(const Document& document, const PrimitiveSource& source, std::size_t uv_set) {
    Primitive primitive;
    Mesh& mesh = primitive.mesh;
    mesh.triangles = source.read_triangles();
    // Primitives often share one large accessor, which must not be copied for each of them.
    const std::vector<std::uint32_t> used = drop_unused_vertices(mesh.triangles);

    const std::string uv_name = fmt::format("TEXCOORD_{}", uv_set);
    mesh.positions = source.attribute("POSITION").read<Vec3>(used);
    if (source.has("NORMAL")) mesh.normals = read_normals(source.attribute("NORMAL"), used);
    if (source.has(uv_name)) mesh.uvs = source.attribute(uv_name).read<Vec2>(used);
    if (source.has("COLOR_0")) mesh.colors = read_colors(source.attribute("COLOR_0"), used);
    read_influences(source, used, primitive);
    primitive.morph_targets = read_morph_targets(document, source, used);
    return primitive;
}

}  // namespace tetray::gltf
