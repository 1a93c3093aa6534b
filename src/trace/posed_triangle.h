// A hit triangle and its normals, as the pose left them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cage/tetrahedron.h"
#include "tetray/ray.h"
#include "trace/motion_view.h"
#include "trace/scene_view.h"

namespace tetray {

/// A copy at the time of a hit.
struct Moment {
    const Instance& instance;
    const MotionView& motion;
    std::uint32_t poser;
    PosedVertices vertices;
    bool is_smooth;  ///< Whether the mesh has normals, and they are wanted.
};

/// A hit triangle in object space.
struct PosedTriangle {
    std::array<Vec3, 3> corners;
    Vec3 normal;          ///< Unit length, or zero if nothing nearby has an area.
    Vec3 shading_normal;  ///< Zero for flat shading.
    Box support;          ///< Around the vertices that the corners were computed from.
    float roughness = 0;  ///< How far snapping may have moved the surface along `normal`.
};

/// A source triangle's unit normal, and roughly its least height.
struct Facet {
    Vec3 normal;
    float height;

    template <class Vertices>
    TETRAY_HD Facet(const Vertices& vertices, const Triangle& triangle) {
        const Vec3 a = vertices[triangle[1]] - vertices[triangle[0]];
        const Vec3 b = vertices[triangle[2]] - vertices[triangle[0]];
        const Vector3<double> exact = cross(Vector3<double>{a.x, a.y, a.z}, Vector3<double>{b.x, b.y, b.z});
        const float longest = max(max_abs(a), max(max_abs(b), max_abs(a - b)));
        const double scale = longest > 0 ? 1.0 / longest : 0;
        const Vec3 scaled{static_cast<float>(exact.x * scale), static_cast<float>(exact.y * scale),
                          static_cast<float>(exact.z * scale)};
        normal = normalize(scaled);
        height = max_abs(scaled);
    }
};

/// The normal of one triangle of a leaf. A sliver, whose height is within `noise`, borrows that of its
/// broadest neighbour. `facet_of(lane)` measures a triangle.
template <class FacetOf>
TETRAY_HD Vec3 reliable_normal(const std::array<Corners, cluster_size>& corners, std::uint32_t lane,
                               float noise, const FacetOf& facet_of) {
    Facet best = facet_of(lane);
    if (best.height > noise) return best.normal;
    const auto vertex_set = [&](std::uint32_t index) {
        return 1 << corner(corners[index], 0) | 1 << corner(corners[index], 1) |
               1 << corner(corners[index], 2);
    };
    for (std::uint32_t other = 0; other < cluster_size; ++other) {
        if (corners[other] == 0 || (vertex_set(other) & vertex_set(lane)) == 0) continue;
        const Facet facet = facet_of(other);
        if (facet.height > best.height) best = facet;
    }
    return best.normal;
}

/// A height within this many roundings of the coordinates is noise.
inline constexpr float sliver_height = 32 * roundoff;

TETRAY_HD Vec3 mesh_shading_normal(const Moment& moment, std::uint32_t key, const Hit& hit) {
    const MotionView& motion = moment.motion;
    const DriversView& drivers = motion.drivers;
    const RestView& rest = motion.rest;
    const Triangle& triangle = rest.mesh.triangles[hit.triangle];
    const std::size_t copy = moment.poser;
    const auto blend_vertices = [&](const auto& of) {
        return interpolate(of(triangle[0]), of(triangle[1]), of(triangle[2]), hit.u, hit.v);
    };
    if (!motion.has_given_vertices && drivers.rig_poses.frames_per_copy == 0) {
        return blend_vertices([&](std::uint32_t vertex) {
            const Vec3 animated = drivers.rig_keys != 0
                                      ? motion.rig.normal(drivers.rig_pose(copy, key), vertex)
                                      : rest.normals[vertex];
            if (drivers.wind_keys == 0) return animated;
            return normalize(
                drivers.sway(copy, key).normal(motion.animated_position(copy, key, vertex), animated));
        });
    }

    // Nothing says how the mesh was bent to these vertices, so the normal keeps its angles to the triangle.
    std::array<Vec3, 3> before, after;
    for (int i = 0; i < 3; ++i) {
        before[i] = rest.positions[triangle[i]];
        after[i] = motion.has_given_vertices
                       ? moment.vertices[triangle[i]]
                       : motion.in_wind(copy, key, motion.animated_position(copy, key, triangle[i]));
    }
    const auto frame_of = [](const std::array<Vec3, 3>& corners) {
        const Vec3 normal = Facet(corners.data(), {0, 1, 2}).normal,
                   tangent = normalize(corners[1] - corners[0]);
        return Vector3<Vec3>{normal, tangent, cross(normal, tangent)};
    };
    const Vec3 smooth = blend_vertices([&](std::uint32_t vertex) { return rest.normals[vertex]; });
    const Vector3<Vec3> from = frame_of(before), to = frame_of(after);
    return to.x * dot(smooth, from.x) + to.y * dot(smooth, from.y) + to.z * dot(smooth, from.z);
}

TETRAY_HD Vec3 mesh_shading_normal(const Moment& moment, const Hit& hit) {
    Vec3 sum{0, 0, 0};
    if (!moment.is_smooth) return sum;
    const auto key = static_cast<std::uint32_t>(moment.vertices.first - moment.instance.vertices);
    const float fraction = moment.vertices.fraction;
    for (std::uint32_t next = 0; next < (fraction > 0 ? 2 : 1); ++next)
        sum += mesh_shading_normal(moment, key + next, hit) * (next == 0 ? 1 - fraction : fraction);
    return sum;
}

TETRAY_HD PosedTriangle pose_mesh_triangle(const Moment& moment, const Hit& hit) {
    const Instance& instance = moment.instance;
    const Cluster& cluster = instance.geometry->clusters[leaf_of(hit.piece)];
    const auto triangle_of = [&](std::uint32_t lane) {
        return Triangle{cluster.vertex(lane, 0), cluster.vertex(lane, 1), cluster.vertex(lane, 2)};
    };
    PosedTriangle posed;
    const Triangle triangle = triangle_of(lane_of(hit.piece));
    for (int i = 0; i < 3; ++i) posed.support.grow(posed.corners[i] = moment.vertices[triangle[i]]);
    posed.normal =
        reliable_normal(cluster.corners, lane_of(hit.piece), sliver_height * magnitude(posed.support),
                        [&](std::uint32_t lane) { return Facet(moment.vertices, triangle_of(lane)); });
    posed.shading_normal = mesh_shading_normal(moment, hit);
    return posed;
}

/// Snapping a vertex, and rounding each cut after that, moves it by half a step on each axis. A ray must
/// clear the errors of both the piece that it leaves and the next one.
inline constexpr float snapping_error = 2.0F / lattice_steps;

TETRAY_HD PosedTriangle pose_cage_triangle(const Moment& moment, const Hit& hit) {
    const Instance& instance = moment.instance;
    const MotionView& motion = moment.motion;
    const CageView& cage = instance.geometry->cage;
    const PieceLeaf& leaf = cage.leaves[leaf_of(hit.piece)];
    const LeafOrigin origin = cage.origins[leaf_of(hit.piece)];

    const RestView& rest = motion.rest;

    PosedTriangle posed;
    const CornerValues<std::uint32_t> ids = instance.geometry->tetrahedron_of(hit.piece);
    CornerValues<Vec3> rest_corners, posed_corners;
    for (int i = 0; i < 4; ++i) {
        rest_corners[i] = motion.rest_cage[ids[i]];
        posed.support.grow(posed_corners[i] = moment.vertices[ids[i]]);
    }
    const Vector3<Vec3> rest_edges = differences(rest_corners);
    const Vector3<Vec3> edges = differences(posed_corners);
    std::array<Vec3, 3> steps;
    for (int i = 0; i < 3; ++i) {
        steps[i] = leaf.vertex(corner(leaf.corners[lane_of(hit.piece)], i));
        const Vec3 local = steps[i] * (1.0F / lattice_steps);
        posed.corners[i] = posed_corners[0] + (edges.x * local.x + edges.y * local.y + edges.z * local.z);
    }

    // The source triangle's normal is true where a small snapped piece's is not.
    const auto rise = [](const Vector3<Vec3>& along, Vec3 n) {
        return Vec3{dot(n, along.x), dot(n, along.y), dot(n, along.z)};
    };
    const float noise = max(sliver_height * max_abs(rest_corners[0]),
                            max_abs(rest_corners[3] - rest_corners[0]) / lattice_steps);
    const Vec3 rest_normal =
        reliable_normal(leaf.corners, lane_of(hit.piece), noise, [&](std::uint32_t lane) {
            return Facet(rest.positions.data(),
                         rest.mesh.triangles[cage.source_triangles[origin.first_piece + lane]]);
        });
    const float handedness =
        dot(normalize(rest_edges.x), cross(normalize(rest_edges.y), normalize(rest_edges.z)));
    posed.normal = normalize(map_normal(edges.x, edges.y, edges.z, rise(rest_edges, rest_normal))) *
                   copy_sign(1, handedness);
    // A triangle that is deformed exactly is a face of its tetrahedron, which may be flat.
    const auto is_corner = [](Vec3 s) {
        return max_abs(min(s, Vec3{lattice_steps, lattice_steps, lattice_steps} - s)) == 0;
    };
    if (!motion.binding.starts.empty() && is_corner(steps[0]) && is_corner(steps[1]) && is_corner(steps[2]))
        posed.normal = Facet(posed.corners.data(), {0, 1, 2}).normal;
    const Vec3 slopes = rise(edges, posed.normal);
    posed.roughness = snapping_error * (abs(slopes.x) + abs(slopes.y) + abs(slopes.z));

    if (!moment.is_smooth || !motion.binding.starts.empty()) {
        posed.shading_normal = mesh_shading_normal(moment, hit);
        return posed;
    }
    const CornerValues<float> weights =
        corner_weights(interpolate(steps[0], steps[1], steps[2], hit.piece_u, hit.piece_v));
    std::array<Packed, 3> images{};
    for (int i = 0; i < 4; ++i) motion.gradients.accumulate(moment.vertices, ids[i], weights[i], images);
    const Triangle& source = rest.mesh.triangles[hit.triangle];
    const Vec3 smooth =
        interpolate(rest.normals[source[0]], rest.normals[source[1]], rest.normals[source[2]], hit.u, hit.v);
    posed.shading_normal = map_normal(to_vec3(images[0]), to_vec3(images[1]), to_vec3(images[2]), smooth);
    return posed;
}

}  // namespace tetray
