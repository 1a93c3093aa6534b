// Light that reaches a diffuse, perhaps translucent, surface straight from the sun or the environment.
#pragma once

#include "render/directions.h"
#include "render/lights.h"
#include "render/materials.h"

namespace tetray {

/// A ray that misses at once.
TETRAY_HD Ray idle_ray() {
    return {.tmax = 0};
}

/// The radiance that a point sends to the viewer if nothing blocks `ray`.
struct LightSample {
    Ray ray = idle_ray();
    Vec3 radiance{0, 0, 0};
};

/// The normals of one side of a surface.
struct Side {
    Vec3 normal;
    Vec3 shading_normal;
};

/// A smooth normal that lies nearly in its triangle describes no surface, and flips sides from one point to
/// the next. Files do hold such normals; they give way to the triangle's own.
TETRAY_HD Vec3 plausible_shading_normal(const SurfacePoint& point) {
    const float trust = smoothstep(0.3F, 0.7F, dot(point.shading_normal, point.normal));
    return trust < 1 ? normalize(mix(point.normal, point.shading_normal, trust)) : point.shading_normal;
}

TETRAY_HD Side side_toward(const SurfacePoint& point, Vec3 direction) {
    const float sign = dot(point.normal, direction) < 0 ? -1.0F : 1.0F;
    return {point.normal * sign, point.shading_normal * sign};
}

/// The cosine law on the smooth normal. Where a coarse mesh turns from the light sooner than its smooth
/// normal does, it fades out, so that the shadow does not start with a step along the triangles' edges.
TETRAY_HD float smooth_cosine(const Side& side, Vec3 light) {
    const float cosine = dot(side.shading_normal, light);
    if (cosine <= 0) return 0;
    const float lead = saturate(dot(side.normal, light) / (cosine * dot(side.normal, side.shading_normal)));
    return cosine * lead * (1 + lead - lead * lead);
}

/// The sun's size softens only the shadow; its strength is taken at its centre, free of noise.
TETRAY_HD LightSample sample_sun(const LightsView& lights, const SurfacePoint& point, Vec3 to_viewer,
                                 const Reflectance& reflectance, Vec2 square) {
    const Side lit = side_toward(point, lights.sun_direction);
    const float share =
        dot(lit.normal, to_viewer) < 0 ? reflectance.translucency : 1 - reflectance.translucency;
    const float strength = share * smooth_cosine(lit, lights.sun_direction) / half_turn;
    if (strength <= 0) return {};
    const Vec3 direction = sample_cone(lights.sun_direction, lights.sun_rim_sine, square);
    return {point.spawn(keep_above(direction, lit.normal)), reflectance.color * lights.sun_color * strength};
}

/// Picks a side, then a direction, each in proportion to what it scatters, so every sample weighs the same.
TETRAY_HD LightSample sample_environment(const LightsView& lights, const SurfacePoint& point, Vec3 to_viewer,
                                         const Reflectance& reflectance, Vec2 square) {
    const float through = reflectance.translucency;
    const bool is_behind = square.y < through;
    square.y = is_behind ? square.y / through : (square.y - through) / (1 - through);
    const Side side = side_toward(point, is_behind ? -to_viewer : to_viewer);
    const Vec3 direction = sample_cone(side.shading_normal, 1, square);
    return {point.spawn(keep_above(direction, side.normal)),
            reflectance.color * lights.environment(direction)};
}

}  // namespace tetray
