#pragma once

#include <cstddef>

#include "tetray/ray.h"

namespace tetray::bench {

struct ShadowRule {
    Vec3 toward_sun;
    float offset;

    /// From the hit, or from where the ground ended the ray. A ray that sees the sky gets an empty one.
    TETRAY_HD Ray follow(const Ray& view, float hit_t) const {
        const float t = min(hit_t, view.tmax);
        if (t == infinity) return {.tmax = 0};
        return {view.origin + view.direction * t, toward_sun, offset, infinity, view.time};
    }
};

struct MakeShadowRays {
    ShadowRule rule;
    Span<const Ray> view_rays;
    Span<const Hit> hits;
    Span<Ray> shadow_rays;

    TETRAY_HD void operator()(std::size_t i) const { shadow_rays[i] = rule.follow(view_rays[i], hits[i].t); }
};

}  // namespace tetray::bench
