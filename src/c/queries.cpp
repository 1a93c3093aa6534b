#include "c/handles.h"
#include "c/pairs.h"

using namespace tetray;
using namespace tetray::c;

namespace {

void check_one_given(const char* name, size_t size, const auto*... pointers) {
    const int given = ((pointers != nullptr ? 1 : 0) + ...);
    if (given > 1 || (given == 0 && size != 0))
        refuse(TETRAY_ERROR_ARGUMENT, "{} has {} pointers that are not null, but must have one", name, given);
}

RayArrays arrays_of(const TetrayRayArrays& given, size_t size) {
    RayArrays arrays = to_cpp(given);
    arrays.size = size;
    return arrays;
}

Rays rays_of(const TetrayRays& rays) {
    check_one_given("rays", rays.size, rays.packed, rays.precise, rays.arrays);
    if (rays.arrays != nullptr) return arrays_of(*rays.arrays, rays.size);
    if (rays.precise != nullptr) return view(rays.precise, rays.size, "rays");
    return view(rays.packed, rays.size, "rays");
}

Probes probes_of(const TetrayProbes& probes) {
    check_one_given("probes", probes.size, probes.packed, probes.positions, probes.precise, probes.arrays);
    if (probes.arrays != nullptr) return arrays_of(*probes.arrays, probes.size);
    if (probes.positions != nullptr) return view(probes.positions, probes.size, "probes");
    if (probes.precise != nullptr) return view(probes.precise, probes.size, "probes");
    return view(probes.packed, probes.size, "probes");
}

Filter filter_of(const TetrayFilter* filter) {
    if (filter == nullptr) return {};
    need(filter->accepts, "the filter's function");
    return [own = *filter](size_t ray, const Hit& hit) {
        return own.accepts(own.user, ray, reinterpret_cast<const TetrayHit*>(&hit));
    };
}

}  // namespace

TetrayRay tetray_ray(TetrayVec3 origin, TetrayVec3 direction) {
    return to_c<TetrayRay>({to_cpp(origin), to_cpp(direction)});
}

TetrayPreciseRay tetray_precise_ray(TetrayVec3d origin, TetrayVec3 direction) {
    return to_c<TetrayPreciseRay>({to_cpp(origin), to_cpp(direction)});
}

TetrayProbe tetray_probe(TetrayVec3 position) {
    return to_c<TetrayProbe>({to_cpp(position)});
}

TetrayRayArrays tetray_default_ray_arrays() {
    return defaults<TetrayRayArrays>();
}

TetrayRays tetray_rays(const TetrayRay* packed, size_t size) {
    return {size, packed};
}

TetrayProbes tetray_probes(const TetrayProbe* packed, size_t size) {
    return {size, packed};
}

TetrayStatus tetray_intersect(TetrayScene scene, TetrayRays rays, TetrayHit* hits,
                              const TetrayFilter* filter) {
    return guard([&] {
        get(scene).queries().intersect(rays_of(rays), view(hits, rays.size, "hits"), filter_of(filter));
    });
}

TetrayStatus tetray_occluded(TetrayScene scene, TetrayRays rays, uint8_t* results,
                             const TetrayFilter* filter) {
    return guard([&] {
        get(scene).queries().occluded(rays_of(rays), view(results, rays.size, "results"), filter_of(filter));
    });
}

TetrayStatus tetray_intersect_all(TetrayScene scene, TetrayRays rays, size_t* offsets,
                                  TetrayHit* (*make_room)(void* user, size_t count), void* user,
                                  const TetrayFilter* filter) {
    return guard([&] {
        get(scene).queries().intersect_all(rays_of(rays), view(offsets, rays.size + 1, "offsets"),
                                           room_from(make_room, user), filter_of(filter));
    });
}

TetrayStatus tetray_count_crossings(TetrayScene scene, TetrayRays rays, uint32_t* counts,
                                    const TetrayFilter* filter) {
    return guard([&] {
        get(scene).queries().count_crossings(rays_of(rays), view(counts, rays.size, "counts"),
                                             filter_of(filter));
    });
}

TetrayStatus tetray_count_work(TetrayScene scene, TetrayRays rays, TetrayRayCost* costs) {
    return guard([&] { get(scene).queries().count_work(rays_of(rays), view(costs, rays.size, "costs")); });
}

TetrayStatus tetray_contains(TetrayScene scene, TetrayProbes probes, uint8_t* results) {
    return guard(
        [&] { get(scene).queries().contains(probes_of(probes), view(results, probes.size, "results")); });
}

TetrayStatus tetray_closest_points(TetrayScene scene, TetrayProbes probes, TetrayClosestPoint* points) {
    return guard(
        [&] { get(scene).queries().closest_points(probes_of(probes), view(points, probes.size, "points")); });
}

TetrayStatus tetray_signed_distances(TetrayScene scene, TetrayProbes probes, float* distances) {
    return guard([&] {
        get(scene).queries().signed_distances(probes_of(probes), view(distances, probes.size, "distances"));
    });
}

TetrayStatus tetray_surfaces(TetrayScene scene, const TetrayHit* hits, size_t count,
                             TetraySurfacePoint* points) {
    return guard(
        [&] { get(scene).queries().surfaces(view(hits, count, "hits"), view(points, count, "points")); });
}

TetrayStatus tetray_velocities(TetrayScene scene, const TetrayHit* hits, size_t count, TetrayVec3* results) {
    return guard(
        [&] { get(scene).queries().velocities(view(hits, count, "hits"), view(results, count, "results")); });
}

TetrayRay tetray_spawn(TetraySurfacePoint point, TetrayVec3 direction) {
    return to_c<TetrayRay>(to_cpp(point).spawn(to_cpp(direction)));
}
