#include "io/gltf/primitive.h"

#include <functional>

namespace tetray::gltf {
namespace {

constexpr std::size_t joints_per_set = 4;
constexpr Vec3 zero{0, 0, 0};

/// Renumbers the triangles' vertices, and gives the old index of each. Primitives often share one large
/// accessor, which must not be copied for each of them.
std::vector<std::uint32_t> drop_unused_vertices(std::vector<Triangle>& triangles) {
    std::uint32_t lowest = triangles.front()[0];
    std::uint32_t highest = lowest;
    for (const Triangle& triangle : triangles) {
        lowest = std::min(lowest, std::ranges::min(triangle));
        highest = std::max(highest, std::ranges::max(triangle));
    }
    std::vector<std::uint32_t> new_index(std::size_t{highest} - lowest + 1);
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t vertex : triangle) new_index[vertex - lowest] = 1;
    }
    std::vector<std::uint32_t> used;
    for (std::size_t offset = 0; offset < new_index.size(); ++offset) {
        if (new_index[offset] == 0) continue;
        new_index[offset] = used.size();
        used.push_back(lowest + offset);
    }
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& vertex : triangle) vertex = new_index[vertex - lowest];
    }
    return used;
}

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

/// Cuts off the vertices at both ends that the target does not change.
MorphTarget trim(const std::vector<Vec3>& positions, const std::vector<Vec3>& normals) {
    const auto is_still = [&](std::size_t vertex) {
        return positions[vertex] == zero && (normals.empty() || normals[vertex] == zero);
    };
    std::uint32_t first = 0;
    std::uint32_t end = positions.size();
    while (first < end && is_still(first)) ++first;
    while (first < end && is_still(end - 1)) --end;
    MorphTarget target{first, {positions.begin() + first, positions.begin() + end}};
    if (!normals.empty()) target.normal_offsets.assign(normals.begin() + first, normals.begin() + end);
    return target;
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
        MorphTarget target =
            trim(positions ? open(positions).read<Vec3>(used) : std::vector<Vec3>(used.size()),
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
