#include "io/parts/primitive.h"

#include <algorithm>

namespace tetray {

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

MorphTarget trimmed_target(const std::vector<Vec3>& positions, const std::vector<Vec3>& normals) {
    constexpr Vec3 zero{0, 0, 0};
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

void keep_vertices(Mesh& mesh, Span<const std::uint32_t> kept) {
    mesh.positions = gather(mesh.positions, kept);
    mesh.normals = gather(mesh.normals, kept);
    mesh.uvs = gather(mesh.uvs, kept);
    mesh.colors = gather(mesh.colors, kept);
}

}  // namespace tetray
