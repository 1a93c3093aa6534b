// What queries take and give.
#pragma once

#include <cstdint>

#include "tetray/math.h"

namespace tetray {

/// The instance and triangle of a miss.
inline constexpr std::uint32_t no_id = 0xFFFFFFFF;

/// The points `origin + t * direction` with `tmin < t <= tmax`. The direction may have any length.
/// A ray misses if anything but its time is NaN, if its direction is zero or infinite, or if its interval is
/// empty.
struct Ray {
    Vec3 origin{0, 0, 0};
    Vec3 direction{0, 0, 1};
    float tmin = 0;  ///< A negative value counts as 0.
    float tmax = infinity;
    float time = 0;                   ///< Seconds into the frame, held within its duration; NaN counts as 0.
    std::uint32_t mask = 0xFFFFFFFF;  ///< The ray sees copies whose mask shares a bit with this.
};

/// The same with its origin in double precision, and not relative to `Scene::origin`.
struct PreciseRay {
    Vec3d origin{0, 0, 0};
    Vec3 direction{0, 0, 1};
    float tmin = 0;
    float tmax = infinity;
    float time = 0;
    std::uint32_t mask = 0xFFFFFFFF;

    TETRAY_HD Ray relative_to(Vec3d scene_origin) const {
        return {to_float(origin - scene_origin), direction, tmin, tmax, time, mask};
    }
};

/// The side of a triangle that rays pass through. A mirrored copy keeps its front.
enum class Culling : std::uint8_t { none, back, front };

/// Triangles are hit from both sides, unless culled. Of two hits at one `t`, the lower instance wins, then
/// the lower triangle.
struct alignas(8) Hit {
    float t = infinity;              ///< In lengths of the ray's direction.
    std::uint32_t instance = no_id;  ///< See `Copies::first_instance`.
    std::uint32_t triangle = no_id;  ///< Index into the model's `Mesh::triangles`.
    float u = 0;                     ///< The weight of that triangle's second vertex.
    float v = 0;                     ///< The weight of its third.

    /// The same point on the baked geometry, for `Scene::surfaces`.
    std::uint32_t piece = no_id;
    float piece_u = 0;
    float piece_v = 0;
    float time = 0;  ///< The ray's.

    std::uint32_t id = no_id;  ///< What `Copies::set_ids` gave the copy, or else `instance`.

    TETRAY_HD explicit operator bool() const { return instance != no_id; }
};

/// A point to ask about. One with a NaN finds nothing, and is outside.
struct Probe {
    Vec3 position{0, 0, 0};
    float radius = infinity;  ///< Surfaces farther than this are not found. A small one speeds the search.
    float time = 0;
    std::uint32_t mask = 0xFFFFFFFF;
};

struct ClosestPoint {
    Hit hit;  ///< Its `t` is the distance, in world units. `Scene::surfaces` takes it like any other.
    Vec3 position{not_a_number, not_a_number, not_a_number};  ///< NaN if nothing was found.
};

/// The work that finding one ray's closest hit took. Devices order their work differently, so counts differ.
struct RayCost {
    std::uint32_t nodes = 0;         ///< Visited in the tree over copies and in the copies' trees.
    std::uint32_t tetrahedra = 0;    ///< Entered.
    std::uint32_t static_nodes = 0;  ///< Visited inside those.
    std::uint32_t triangles = 0;     ///< Tested.
};

/// With `flat`, `SurfacePoint::shading_normal` is just `normal`, which halves the work on a bent copy.
enum class Shading : std::uint8_t { smooth, flat };

/// The posed surface at a hit, in world space.
struct SurfacePoint {
    Vec3 position{not_a_number, not_a_number, not_a_number};  ///< NaN for a miss.
    Vec3 normal{0, 0, 0};                                     ///< The triangle's unit normal, on its front.
    Vec3 shading_normal{0, 0, 0};  ///< The deformed smooth normal, on the side of `normal`.
    Vec2 uv{0, 0};
    Vec4 color{1, 1, 1, 1};                   ///< The vertex colour.
    std::uint32_t copies = no_id;             ///< Index into `Scene::copies()`; `no_id` for a miss.
    std::uint32_t asset = no_id;              ///< Index into `Snapshot::assets()`.
    std::uint32_t material = no_id;           ///< Index into that model's materials.
    std::uint32_t material_override = no_id;  ///< See `Copies::set_materials`.
    Vec3 departure{not_a_number, not_a_number,
                   not_a_number};  ///< For `spawn`: `position`, moved just clear of any crease.
    float clearance = 0;           ///< Bounds the rounding error of that along `normal`.
    float time = 0;

    /// A ray that leaves the surface, on either side, and cannot hit it again where it starts.
    TETRAY_HD Ray spawn(Vec3 direction) const {
        return {.origin = departure + normal * (dot(normal, direction) < 0 ? -clearance : clearance),
                .direction = direction,
                .time = time};
    }
};

}  // namespace tetray
