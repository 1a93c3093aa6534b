// How fast the point of a hit moves: the slope of the very interpolation that rays see.
#pragma once

#include <cstddef>

#include "cage/tetrahedron.h"
#include "trace/scene_view.h"

namespace tetray {

/// The stage behind `Scene::velocities`.
struct FindVelocities {
    SceneView scene;
    Span<const Hit> hits;
    Span<Vec3> velocities;

    TETRAY_HD void operator()(std::size_t i) const {
        velocities[i] = scene.has(hits[i]) ? find(hits[i]) * scene.inverse_duration : Vec3{0, 0, 0};
    }

private:
    /// The span that holds a time. The last key ends the one before it.
    static TETRAY_HD KeyTime<float> span_at(float phase, unsigned keys) {
        KeyTime<float> time(phase, keys);
        if (time.key + 1 == static_cast<float>(keys)) {
            time.key -= 1;
            time.fraction = 1;
        }
        return time;
    }

    /// Blends what `of(vertex)` gives, as the point of the hit blends those vertices.
    template <class Of>
    static TETRAY_HD Vec3 at_hit(const GeometryView& geometry, const Hit& hit, const Of& of) {
        const std::uint32_t leaf = leaf_of(hit.piece), lane = lane_of(hit.piece);
        const auto over_piece = [&](const auto& point) {
            return interpolate(point(0), point(1), point(2), hit.piece_u, hit.piece_v);
        };
        if (!geometry.is_cage)
            return over_piece([&](int index) { return of(geometry.clusters[leaf].vertex(lane, index)); });
        const PieceLeaf& pieces = geometry.cage.leaves[leaf];
        const CornerValues<float> weights = corner_weights(
            over_piece([&](int index) { return pieces.vertex(corner(pieces.corners[lane], index)); }));
        const auto vertices = geometry.tetrahedron_of(hit.piece);
        Vec3 sum{0, 0, 0};
        for (int i = 0; i < 4; ++i) sum += of(vertices[i]) * (weights[i] / lattice_steps);
        return sum;
    }

    /// In units a frame.
    TETRAY_HD Vec3 find(const Hit& hit) const {
        const Instance& instance = scene.instances[hit.instance];
        const float phase = phase_of(hit.time, scene.inverse_duration);
        Vec3 velocity{0, 0, 0};
        if (const unsigned keys = instance.pose_keys; keys > 1) {
            const Vec3* key = instance.vertices + static_cast<std::uint32_t>(span_at(phase, keys).key);
            const Vec3 step = at_hit(*instance.geometry, hit, [&](std::size_t vertex) {
                return key[vertex * keys + 1] - key[vertex * keys];
            });
            velocity +=
                scene.to_object_at(hit.instance, phase).forward().vector(step) * static_cast<float>(keys - 1);
        }
        if (const unsigned keys = instance.transform_keys; keys > 1) {
            const PosedVertices vertices = instance.vertices_at(phase);
            const Vec3 point =
                at_hit(*instance.geometry, hit, [&](std::uint32_t vertex) { return vertices[vertex]; });
            const KeyTime<float> time = span_at(phase, keys);
            const RigidSpan& span = scene.spans[instance.first_span + static_cast<std::uint32_t>(time.key)];
            velocity += span.velocity(time.fraction, point) * static_cast<float>(keys - 1);
        }
        return velocity;
    }
};

}  // namespace tetray
