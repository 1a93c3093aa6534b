// A committed scene as kernels see it. There are three levels: a tree over copies; under it one tree for each
// copy, in object space; and under each tetrahedron of a cage, a static tree.
#pragma once

#include <cstdint>

#include "animation/keys.h"
#include "animation/rigid_span.h"
#include "cage/baked_form.h"
#include "core/packed.h"
#include "geometry/alpha_mask.h"
#include "tetray/ray.h"

namespace tetray {

/// What all copies of one baked form share.
struct GeometryView {
    const Cluster* clusters;  ///< The leaves: groups of tetrahedra in a cage, otherwise triangles.
    bool is_cage;
    std::uint32_t cluster_count;
    std::uint32_t node_count;
    CageView cage;
    Span<const std::uint32_t> source_triangles;  ///< By element of a cluster of triangles.
    AlphaView alpha;
    /// Only for a simplified mesh: its triangles, and where each of its vertices lies on the full one.
    const Triangle* simplified_triangles;
    const SourcePoint* origins;

    TETRAY_HD bool has_piece(std::uint32_t piece) const {
        const std::uint32_t leaf = leaf_of(piece);
        if (is_cage) return leaf < cage.leaves.size() && cage.leaves[leaf].corners[lane_of(piece)] != 0;
        return leaf < cluster_count && lane_of(piece) < clusters[leaf].count;
    }

    /// The vertices of one tetrahedron of a group, ascending.
    TETRAY_HD std::array<std::uint32_t, 4> tetrahedron(std::uint32_t group, std::uint32_t lane) const {
        const Cluster& cluster = clusters[group];
        return {cluster.vertex(lane, 0), cluster.vertex(lane, 1), cluster.vertex(lane, 2),
                cluster.vertex(lane, 3)};
    }

    /// Those of the one that holds a piece.
    TETRAY_HD std::array<std::uint32_t, 4> tetrahedron_of(std::uint32_t piece) const {
        const std::uint32_t place = cage.origins[leaf_of(piece)].group;
        return tetrahedron(leaf_of(place), lane_of(place));
    }

    TETRAY_HD SourcePoint to_source(std::uint32_t piece, float u, float v) const {
        if (is_cage) return cage.to_source(piece, u, v);
        return {source_triangles[clusters[leaf_of(piece)].first + lane_of(piece)], u, v};
    }

    /// The same point, or for a simplified mesh the full one's vertex at its nearest corner.
    TETRAY_HD SourcePoint on_full_mesh(SourcePoint point) const {
        if (origins == nullptr) return point;
        const int corner = max(point.u, point.v) <= 1 - point.u - point.v ? 0 : point.u >= point.v ? 1 : 2;
        return origins[simplified_triangles[point.triangle][corner]];
    }
};

/// One copy's vertices, of its cage or its mesh, at one time.
struct PosedVertices {
    const Vec3* first;  ///< The float after each vertex is readable.
    std::uint32_t stride;
    float fraction;  ///< Of the way to the next key, which lies beside this one. At 0 there may be none.

    TETRAY_HD Vec3 operator[](std::uint32_t vertex) const {
        const Vec3* keys = first + std::size_t{vertex} * stride;
        if (fraction == 0) return keys[0];
        return between_keys(keys[0], keys[1], Vec3{fraction, fraction, fraction});
    }

    TETRAY_HD Packed packed(std::uint32_t vertex) const {
        const std::size_t place = std::size_t{vertex} * stride;
        if (fraction == 0) return load_packed(first, place);
        return between_keys(load_packed(first, place), load_packed(first, place + 1),
                            Packed{fraction, fraction, fraction});
    }

    TETRAY_HD std::array<Vec3, cluster_size> of(const Cluster& leaf) const {
        std::array<Vec3, cluster_size> points;
        for (int i = 0; i < cluster_size; ++i) points[i] = (*this)[leaf.vertices[i]];
        return points;
    }
};

struct MotionView;

/// What only surfaces need of a copy.
struct Identity {
    const MotionView* motion;
    std::uint32_t poser;  ///< Whose wind and rig bent it, by the count of `motion`.
    std::uint32_t copies;
    std::uint32_t material;
};

/// What rays need of a copy, besides its transform.
struct alignas(16) Instance {
    const NodeBounds* bounds;  ///< In object space, for each span from one of `pose_keys` to the next.
    const Vec3* vertices;      ///< With the keys of each side by side.
    const NodeLinks* links;
    const GeometryView* geometry;  ///< Null if the copy is removed.
    std::uint32_t mask;
    std::uint32_t first_span;  ///< With several `transform_keys`, each has one of `SceneView::spans`.
    std::uint8_t pose_keys, transform_keys;
    std::int8_t culled;  ///< See `culled_winding`.
    std::uint32_t id;

    TETRAY_HD bool has_keys() const { return (pose_keys | transform_keys) > 1; }

    TETRAY_HD const NodeBounds* bounds_from(std::uint32_t key) const {
        if (pose_keys <= 2) return bounds;
        return bounds + std::size_t{key + 1 < pose_keys ? key : key - 1} * geometry->node_count;
    }

    TETRAY_HD const NodeBounds* bounds_around(const PosedVertices& posed) const {
        return bounds_from(static_cast<std::uint32_t>(posed.first - vertices));
    }

    TETRAY_HD PosedVertices vertices_at(float phase) const {
        const KeyTime<float> time(phase, pose_keys);
        return {vertices + static_cast<std::uint32_t>(time.key), pose_keys, time.fraction};
    }
};

struct SceneView {
    const NodeLinks* links;
    const NodeBounds* bounds;
    Span<const Instance> instances;
    const InverseTransform*
        to_objects;  ///< At the first key. They lie apart, since they change far more often.
    const Identity* identities;
    const RigidSpan* spans;
    Link root;               ///< Node 0, or the only copy.
    float inverse_duration;  ///< 0 in a frame of one instant, where no copy has keys.

    /// Whether a hit is on this frame's geometry: false for a miss, and for a hit from a commit in which its
    /// copy had another form.
    TETRAY_HD bool has(const Hit& hit) const {
        if (hit.instance >= instances.size() || instances[hit.instance].geometry == nullptr) return false;
        const GeometryView& geometry = *instances[hit.instance].geometry;
        if (!geometry.has_piece(hit.piece)) return false;
        const SourcePoint point =
            geometry.on_full_mesh(geometry.to_source(hit.piece, hit.piece_u, hit.piece_v));
        return point.triangle == hit.triangle && point.u == hit.u && point.v == hit.v;
    }

    TETRAY_HD InverseTransform to_object_at(std::uint32_t copy, float phase) const {
        const Instance& instance = instances[copy];
        if (instance.transform_keys == 1) return to_objects[copy];
        const KeyTime<float> time(phase, instance.transform_keys);
        return spans[instance.first_span + static_cast<std::uint32_t>(time.key)].at(time.fraction);
    }
};

}  // namespace tetray
