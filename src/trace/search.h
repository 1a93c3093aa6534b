// One ray's search for hits, apart from the order in which a back end visits things. The outcome does not
// depend on that order, so it is the same on every device.
#pragma once

#include <cstdint>

#include "bvh/slab_test.h"
#include "geometry/triangle_test.h"
#include "tetray/ray.h"
#include "trace/scene_view.h"

namespace tetray {

/// A ray whose direction was scaled to about unit length. The factor is a power of two, so nothing is
/// rounded.
template <class F>
struct ScaledRay {
    Vector3<F> origin;
    Vector3<F> direction;
    Interval<F> interval;  ///< The part of the ray that counts.
    F scale;               ///< Turns a t of this ray into a t of the caller's.

    ScaledRay() = default;

    TETRAY_HD ScaledRay(Vector3<F> ray_origin, Vector3<F> ray_direction, F tmin, F tmax)
        : origin(ray_origin) {
        const F size = power_of_two_in(min(max(max_abs(ray_direction), F(0x1p-126F)), F(0x1p126F)));
        scale = F(1) / size;
        direction = ray_direction * scale;
        interval = {select(tmin <= F(0), F(0), tmin * size), tmax * size};
    }

    /// Also makes the ray that boxes are tested against. False if the interval is empty, or for a NaN.
    TETRAY_HD MaskOf<F> can_hit(SlabRay<F>& slabs) const {
        return make_slab_ray(origin, direction, slabs) && interval.near < interval.far;
    }
};

TETRAY_HD ScaledRay<float> scale_ray(const Ray& ray) {
    return {ray.origin, ray.direction, ray.tmin, ray.tmax};
}

/// A ray in one copy's object space, where its t is unchanged.
struct ObjectRay {
    SlabRay<float> slabs;
    RaySpace<> space;
    const NodeBounds* bounds;
    PosedVertices vertices;
    int culled;
};

/// False if the ray cannot see the copy. Without `MayHaveKeys`, the time is not read. `load` reads a record
/// of the scene.
template <bool MayHaveKeys, class Load>
TETRAY_HD bool enter_instance(const SceneView& scene, std::uint32_t copy, const Instance& instance,
                              Vec3 origin, Vec3 direction, const Ray& source, const Load& load,
                              ObjectRay& ray) {
    const float phase = MayHaveKeys ? phase_of(source.time, scene.inverse_duration) : 0;
    ray.bounds = instance.bounds;
    ray.vertices = {instance.vertices, 1, 0};
    if (MayHaveKeys && instance.pose_keys > 1) {
        ray.vertices = instance.vertices_at(phase);
        ray.bounds = instance.bounds_around(ray.vertices);
    }
    std::array<Vec3, 2> local;
    if (MayHaveKeys && instance.transform_keys > 1) {
        const KeyTime<float> time(phase, instance.transform_keys);
        local = load(scene.spans[instance.first_span + static_cast<std::uint32_t>(time.key)])
                    .undo_ray(time.fraction, origin, direction);
    } else {
        const InverseTransform& to_object = load(scene.to_objects[copy]);
        local = {to_object.point(origin), to_object.vector(direction)};
    }
    ray.space = {local[0], local[1], dominant_axis_of(local[1])};
    ray.culled = ray.space.shear.z > 0 ? instance.culled : -instance.culled;
    return make_slab_ray(local[0], local[1], ray.slabs) && (source.mask & instance.mask) != 0;
}

/// A crossing of baked geometry. Its source triangle is looked up only when that is needed.
struct Contact {
    Crossing crossing;
    std::uint32_t instance;
    std::uint32_t piece;

    /// What any contact up to `tmax` beats.
    static TETRAY_HD Contact none(float tmax) { return {{tmax, 0, 0}, no_id, no_id}; }

    TETRAY_HD SourcePoint source(const SceneView& scene) const {
        return scene.instances[instance].geometry->to_source(piece, crossing.u, crossing.v);
    }

    TETRAY_HD Hit to_hit(const SceneView& scene, float time, float scale) const {
        if (instance == no_id) return {};
        const Instance& copy = scene.instances[instance];
        const SourcePoint point = copy.geometry->on_full_mesh(source(scene));
        return {crossing.t * scale, instance,   point.triangle, point.u, point.v, piece,
                crossing.u,         crossing.v, time,           copy.id};
    }
};

/// Whether a contact lies in the range of t that is still wanted, on a solid part of its triangle.
TETRAY_HD bool counts(const SceneView& scene, const Contact& contact, Corners corners,
                      Interval<float> wanted) {
    if (!(contact.crossing.t > wanted.near && contact.crossing.t <= wanted.far)) return false;
    return (corners & masked_flag) == 0 ||
           scene.instances[contact.instance].geometry->alpha.is_solid(contact.source(scene));
}

TETRAY_HD bool comes_before(const SceneView& scene, const Contact& a, const Contact& b) {
    if (a.crossing.t != b.crossing.t) return a.crossing.t < b.crossing.t;
    if (a.instance != b.instance) return a.instance < b.instance;
    const std::uint32_t first = a.source(scene).triangle;
    const std::uint32_t second = b.source(scene).triangle;
    return first != second ? first < second : a.piece < b.piece;
}

}  // namespace tetray
