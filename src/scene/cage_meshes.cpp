#include "scene/cage_meshes.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <utility>

#include "cage/tetrahedron.h"

namespace tetray {
namespace {

bool is_collapsed(const Triangle& triangle) {
    return triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0];
}

CagePoint cage_point(const Tetrahedron& tetrahedron, Vec3 steps) {
    const CornerValues<float> weights = corner_weights(steps);
    CagePoint point;
    std::size_t size = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (weights[i] == 0) continue;
        // A tetrahedron that is only a triangle names a vertex twice.
        if (size == 0 || point.vertices[size - 1] != tetrahedron[i]) point.vertices[size++] = tetrahedron[i];
        point.weights[size - 1] += static_cast<std::uint16_t>(weights[i]);
    }
    return point;
}

/// The point at each vertex of each leaf, with its `piece_id`, sorted. Unused vertices repeat a used one.
std::vector<std::pair<CagePoint, std::uint32_t>> sorted_leaf_points(const Cage& cage) {
    const StaticTrees& trees = cage.trees;
    std::vector<std::pair<CagePoint, std::uint32_t>> points(trees.leaves.size() * cluster_size);
    tbb::parallel_for(std::size_t{0}, trees.leaves.size(), [&](std::size_t leaf) {
        const Tetrahedron& tetrahedron = cage.tetrahedra[cage.tetrahedron_of(leaf)];
        for (int index = 0; index < cluster_size; ++index) {
            const std::uint32_t id = piece_id(leaf, index);
            points[id] = {cage_point(tetrahedron, trees.leaves[leaf].vertex(index)), id};
        }
    });
    tbb::parallel_sort(points, [](const auto& a, const auto& b) { return a.first < b.first; });
    return points;
}

}  // namespace

Vec3 CagePoint::position(Span<const Vec3> cage_vertices) const {
    Vector3<double> sum{0, 0, 0};
    for (std::size_t i = 0; i < weights.size() && weights[i] != 0; ++i) {
        const Vec3 vertex = cage_vertices[vertices[i]];
        sum = sum + Vector3<double>{vertex.x, vertex.y, vertex.z} * static_cast<double>(weights[i]);
    }
    return {static_cast<float>(sum.x / lattice_steps), static_cast<float>(sum.y / lattice_steps),
            static_cast<float>(sum.z / lattice_steps)};
}

JoinedPieces join_pieces(const Cage& cage) {
    const auto leaf_points = sorted_leaf_points(cage);
    JoinedPieces joined;
    std::vector<std::uint32_t> numbers(leaf_points.size());
    for (const auto& [point, id] : leaf_points) {
        if (joined.points.empty() || joined.points.back() != point) joined.points.push_back(point);
        numbers[id] = joined.points.size() - 1;
    }
    joined.triangles.reserve(cage.trees.source_triangles.size());
    for (std::uint32_t leaf = 0; leaf < cage.trees.leaves.size(); ++leaf) {
        for (const Corners corners : cage.trees.leaves[leaf].corners) {
            const auto number = [&](int index) { return numbers[piece_id(leaf, corner(corners, index))]; };
            const Triangle triangle{number(0), number(1), number(2)};
            if (!is_collapsed(triangle)) joined.triangles.push_back(triangle);
        }
    }
    return joined;
}

std::vector<Triangle> distinct_faces(const Cage& cage) {
    std::vector<std::pair<Triangle, bool>> faces;  // Ascending, and whether it then looks inward.
    for (const auto& [a, b, c, d] : cage.tetrahedra) {
        const auto edge = [&, from = a](std::uint32_t to) {
            return normalize(cage.rest_vertices[to] - cage.rest_vertices[from]);
        };
        const bool is_right_handed = dot(cross(edge(b), edge(c)), edge(d)) > 0;
        faces.insert(faces.end(), {{{a, b, c}, is_right_handed},
                                   {{a, b, d}, !is_right_handed},
                                   {{a, c, d}, is_right_handed},
                                   {{b, c, d}, !is_right_handed}});
    }
    std::ranges::sort(faces);
    std::vector<Triangle> distinct;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const auto& [face, looks_inward] = faces[i];
        if (is_collapsed(face) || (i > 0 && faces[i - 1].first == face)) continue;
        distinct.push_back(looks_inward ? Triangle{face[0], face[2], face[1]} : face);
    }
    return distinct;
}

}  // namespace tetray
