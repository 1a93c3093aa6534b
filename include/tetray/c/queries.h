// The questions that a committed scene or a snapshot answers. Include tetray/tetray.h.
#pragma once

#include "tetray/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The points `origin + t * direction` with `tmin < t <= tmax`. A NaN or zero direction misses.
typedef struct TetrayRay {
    TetrayVec3 origin, direction;
    float tmin, tmax;
    float time;     ///< Seconds into the frame.
    uint32_t mask;  ///< The ray sees copies whose mask shares a bit with this.
} TetrayRay;

/// A ray of unlimited length, at time 0, that sees every copy.
TetrayRay tetray_ray(TetrayVec3 origin, TetrayVec3 direction);

/// The same with its origin in the world, and not relative to `tetray_scene_origin`.
typedef struct TetrayPreciseRay {
    TetrayVec3d origin;
    TetrayVec3 direction;
    float tmin, tmax, time;
    uint32_t mask;
} TetrayPreciseRay;

TetrayPreciseRay tetray_precise_ray(TetrayVec3d origin, TetrayVec3 direction);

typedef struct __attribute__((aligned(8))) TetrayHit {
    float t;            ///< In lengths of the ray's direction; infinite for a miss.
    uint32_t instance;  ///< `TETRAY_NO_ID` for a miss.
    uint32_t triangle;  ///< Of the model's own mesh.
    float u, v;         ///< The weights of that triangle's second and third vertices.
    uint32_t piece;     ///< The same point on the baked geometry, for `tetray_surfaces`.
    float piece_u, piece_v;
    float time;
    uint32_t id;  ///< What `tetray_copies_set_ids` gave the copy, or else `instance`.
} TetrayHit;

/// One field of each item of a batch, anywhere in host or device memory. The numbers must be aligned.
typedef struct TetrayStrided {
    const void* data;       ///< Null if the field has no array.
    ptrdiff_t stride;       ///< Bytes from one item to the next. It may be 0 or negative.
    ptrdiff_t axis_stride;  ///< For a vector, bytes from x to y and from y to z.
    bool is_double;         ///< Otherwise they are floats. Masks are always 32-bit integers.
} TetrayStrided;

typedef struct TetrayRayArrays {
    TetrayStrided origins, directions, tmins, tmaxs, times, masks;
    TetrayPreciseRay shared;  ///< Gives the fields that have no array.
    bool in_world;            ///< Otherwise origins are relative to `tetray_scene_origin`.
    uint64_t reserved[8];
} TetrayRayArrays;

TetrayRayArrays tetray_default_ray_arrays(void);

/// A view of `size` rays. Set one of the pointers, and leave the others null.
typedef struct TetrayRays {
    size_t size;
    const TetrayRay* packed;  ///< These are traced where they lie.
    const TetrayPreciseRay* precise;
    const TetrayRayArrays* arrays;
} TetrayRays;

TetrayRays tetray_rays(const TetrayRay* packed, size_t size);

/// Says whether a crossing of the batch's ray of this index counts. It is asked at most once about each, in
/// no order and from many threads, and may itself query. Only a CPU scene takes one.
typedef struct TetrayFilter {
    bool (*accepts)(void* user, size_t ray, const TetrayHit* hit);
    void* user;
} TetrayFilter;

// Each query writes one result for each ray, point or hit. `filter` may be null.

/// The closest hit. Neighbouring rays that travel together are traced faster.
TetrayStatus tetray_intersect(TetrayScene scene, TetrayRays rays, TetrayHit* hits,
                              const TetrayFilter* filter);

/// Whether anything is hit: 1 or 0.
TetrayStatus tetray_occluded(TetrayScene scene, TetrayRays rays, uint8_t* results,
                             const TetrayFilter* filter);

/// Every crossing, each once. `make_room` is called once, with their number, for the memory that they go to;
/// it returns null if there is none. Those of ray `i` lie there from `offsets[i]` up to `offsets[i + 1]`,
/// nearest first, so there is one more offset than there are rays.
TetrayStatus tetray_intersect_all(TetrayScene scene, TetrayRays rays, size_t* offsets,
                                  TetrayHit* (*make_room)(void* user, size_t count), void* user,
                                  const TetrayFilter* filter);

TetrayStatus tetray_count_crossings(TetrayScene scene, TetrayRays rays, uint32_t* counts,
                                    const TetrayFilter* filter);

/// The work that finding one ray's closest hit took.
typedef struct TetrayRayCost {
    uint32_t nodes, tetrahedra, static_nodes, triangles;
} TetrayRayCost;

TetrayStatus tetray_count_work(TetrayScene scene, TetrayRays rays, TetrayRayCost* costs);

/// A point to ask about.
typedef struct TetrayProbe {
    TetrayVec3 position;
    float radius;  ///< Surfaces farther than this are not found. A small one speeds the search.
    float time;
    uint32_t mask;
} TetrayProbe;

/// A probe of unlimited radius, at time 0, that sees every copy.
TetrayProbe tetray_probe(TetrayVec3 position);

/// A view of `size` probes. Set one of the pointers, and leave the others null.
typedef struct TetrayProbes {
    size_t size;
    const TetrayProbe* packed;
    const TetrayVec3* positions;
    const TetrayVec3d* precise;     ///< Positions in the world.
    const TetrayRayArrays* arrays;  ///< The origins are the positions, and `tmaxs` the radii.
} TetrayProbes;

TetrayProbes tetray_probes(const TetrayProbe* packed, size_t size);

typedef struct TetrayClosestPoint {
    TetrayHit hit;        ///< Its `t` is the distance.
    TetrayVec3 position;  ///< NaN if nothing was found.
} TetrayClosestPoint;

/// Whether each point is inside some copy: 1 or 0.
TetrayStatus tetray_contains(TetrayScene scene, TetrayProbes probes, uint8_t* results);
TetrayStatus tetray_closest_points(TetrayScene scene, TetrayProbes probes, TetrayClosestPoint* points);
/// Negative inside, and infinite beyond the probe's radius.
TetrayStatus tetray_signed_distances(TetrayScene scene, TetrayProbes probes, float* distances);

/// The posed surface at a hit.
typedef struct TetraySurfacePoint {
    TetrayVec3 position;        ///< NaN for a miss.
    TetrayVec3 normal;          ///< The triangle's unit normal, on its front.
    TetrayVec3 shading_normal;  ///< The deformed smooth normal, on the side of `normal`.
    TetrayVec2 uv;
    TetrayVec4 color;
    uint32_t copies;  ///< For `tetray_scene_copies`; `TETRAY_NO_ID` for a miss.
    uint32_t asset;   ///< The same for all copies of one asset.
    uint32_t material, material_override;
    TetrayVec3 departure;  ///< For `tetray_spawn`: `position`, moved just clear of any crease.
    float clearance;       ///< Bounds the rounding error of that along `normal`.
    float time;
} TetraySurfacePoint;

TetrayStatus tetray_surfaces(TetrayScene scene, const TetrayHit* hits, size_t count,
                             TetraySurfacePoint* points);

/// How fast the point of each hit moves, in world units a second. The frame must have a duration.
TetrayStatus tetray_velocities(TetrayScene scene, const TetrayHit* hits, size_t count, TetrayVec3* results);

/// A ray that leaves the surface, on either side, and cannot hit it again where it starts.
TetrayRay tetray_spawn(TetraySurfacePoint point, TetrayVec3 direction);

#ifdef __cplusplus
}
#endif
