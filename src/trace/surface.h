// From a hit to the posed surface around it.
#pragma once

#include <cstddef>

#include "trace/posed_triangle.h"

namespace tetray {

/// The stage behind `Scene::surfaces`.
struct FindSurfaces {
    /// Against M, the size of the numbers behind a point: it moves this far toward its triangle's centre,
    /// away from any crease, and a new ray starts this far off the surface.
    static constexpr float inward_step = 32 * roundoff;
    static constexpr float outward_step = 4 * roundoff;

    /// A transform between keys rounds this many times as much as one at a key.
    static constexpr float turning_error = 4;

    SceneView scene;
    Span<const Hit> hits;
    Span<SurfacePoint> points;
    Shading shading = Shading::smooth;

    TETRAY_HD void operator()(std::size_t i) const {
        points[i] = scene.has(hits[i]) ? find(hits[i]) : SurfacePoint{};
    }

    TETRAY_HD SurfacePoint find(Hit hit) const {
        const Instance& instance = scene.instances[hit.instance];
        // A simplified mesh has attributes of its own.
        const SourcePoint source = instance.geometry->to_source(hit.piece, hit.piece_u, hit.piece_v);
        hit.triangle = source.triangle;
        hit.u = source.u;
        hit.v = source.v;
        const Identity& identity = scene.identities[hit.instance];
        const MotionView& motion = *identity.motion;
        const float phase = phase_of(hit.time, scene.inverse_duration);
        const InverseTransform to_object = scene.to_object_at(hit.instance, phase);
        const Transform to_world = to_object.forward();
        const Moment moment{instance, motion, identity.poser, instance.vertices_at(phase),
                            shading == Shading::smooth && !motion.rest.normals.empty()};
        const PosedTriangle posed =
            instance.geometry->is_cage ? pose_cage_triangle(moment, hit) : pose_mesh_triangle(moment, hit);
        const auto& [a, b, c] = posed.corners;
        const Vec3 point = a + ((b - a) * hit.piece_u + (c - a) * hit.piece_v);
        const Vec3 position = to_world.point(point);
        const Vec3 inward = to_world.vector(((a - point) + (b - point) + (c - point)) * (1.0F / 3));

        const Vec3 extent = posed.support.extent();
        const float stretch = max(length(to_world.linear_row(0)),
                                  max(length(to_world.linear_row(1)), length(to_world.linear_row(2))));
        float size =
            max_abs(position) + stretch * (magnitude(posed.support) + extent.x + extent.y + extent.z);
        if (instance.transform_keys > 1)
            size = turning_error * (size + max_abs(scene.to_objects[hit.instance].origin));
        const float step = inward_step * size;

        const Vec3 normal = normalize(to_object.forward_normal(posed.normal));
        const Vec3 smooth = normalize(to_object.forward_normal(posed.shading_normal));
        const float agreement = dot(smooth, normal);

        return {.position = position,
                .normal = normal,
                .shading_normal = agreement > 0   ? smooth
                                  : agreement < 0 ? -smooth
                                                  : normal,
                .uv = motion.rest.mesh.uv(source),
                .color = motion.rest.mesh.color(source),
                .copies = identity.copies,
                .asset = motion.asset,
                .material = motion.rest.mesh.material(hit.triangle),
                .material_override = identity.material,
                .departure = position + (length(inward) > step ? normalize(inward) * step : inward),
                .clearance =
                    outward_step * size + posed.roughness * abs(dot(to_world.vector(posed.normal), normal)),
                .time = hit.time};
    }
};

}  // namespace tetray
