// A committed scene as kernels see it. There are three levels: a tree over copies; under it one tree for each
// copy, in object space; and under each tetrahedron of a cage, a static tree.
#pragma once

#include <cstdint>

#include "cage/baked_form.h"
#include "core/linear.h"
#include "geometry/alpha_mask.h"

namespace tetray {

/// What all copies of one baked form share.
struct GeometryView {
    const NodeLinks* links;
    const Cluster* clusters;  ///< The leaves: groups of tetrahedra in a cage, otherwise triangles.
    bool is_cage;
    std::uint32_t cluster_count;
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

/// One copy's moving parts, in object space.
struct Pose {
    const NodeBounds* bounds;
    const Vec3* vertices;  ///< Of the cage or the mesh. The float after the last one is readable.
};

struct alignas(16) Instance {
    InverseTransform to_object;
    Pose pose;
    const GeometryView* geometry;
    std::uint32_t mask;
    std::uint32_t motion;  ///< Index into the scene's `MotionView`s.
};

struct SceneView {
    const NodeLinks* links;
    const NodeBounds* bounds;
    Span<const Instance> instances;
    Link root;  ///< Node 0, or the only copy.
};

}  // namespace tetray
