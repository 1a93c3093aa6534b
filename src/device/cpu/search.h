// What single rays and packets have in common.
#pragma once

#include <cstdint>

#include "core/simd.h"
#include "trace/search.h"

namespace tetray::HWY_NAMESPACE {

/// How many rays are in flight on one thread: enough to fill each list, few enough for the first-level cache.
inline constexpr std::uint32_t slot_count = 128;

/// Each level of both trees leaves seven siblings on a stack, and a push writes a whole vector.
inline constexpr int stack_capacity = 2 * max_tree_depth * (node_width - 1) + 2 * node_width;

/// A stacked link carries one of these in its spare bits, so the link alone says what step it needs.
inline constexpr int tag_shift = 29;
inline constexpr Link world_tag = 0 << tag_shift;
inline constexpr Link cage_tag = 1 << tag_shift;
inline constexpr Link mesh_tag = 2 << tag_shift;

/// Rays that are ready to start, a lane for each.
struct RayLanes {
    ScaledRay<WideFloat> scaled;
    SlabRay<WideFloat> slabs;
    WideFloat times;
    WideInt masks;
    unsigned can_hit;

    /// `ray(lane)` gives a reference to each.
    template <class RayOf>
    TETRAY_HD void load(const RayOf& ray) {
        static_assert(sizeof(Ray) == 10 * sizeof(float));
        const auto fields = [&](int first) {
            return load_transposed<wide_count>([&](int lane) { return &ray(lane).origin.x + first; });
        };
        const auto [x, y, z, dx] = fields(0);
        const auto [dy, dz, tmin, tmax] = fields(4);
        scaled = {{x, y, z}, {dx, dy, dz}, tmin, tmax};
        const auto last = fields(6);
        times = last[2];
        masks = last[3].template bits_as<std::int32_t>();
        can_hit = scaled.can_hit(slabs).bits();
    }
};

template <int Count>
TETRAY_HD Vec3 in_lane(const Vector3<Lanes<float, Count>>& v, unsigned lane) {
    return {v.x[lane], v.y[lane], v.z[lane]};
}

TETRAY_HD SlabRay<float> in_lane(const SlabRay<WideFloat>& ray, unsigned lane) {
    return {in_lane(ray.inverse, lane), in_lane(ray.near_offset, lane), in_lane(ray.far_offset, lane)};
}

}  // namespace tetray::HWY_NAMESPACE
