// The sun and the environment as kernels see them. Directions are unit vectors.
#pragma once

#include "render/blend.h"
#include "render/noise.h"
#include "tetray/render.h"

namespace tetray {

/// An absent light is black.
struct LightsView {
    Vec3 sun_direction{0, 1, 0};
    Vec3 sun_color{0, 0, 0};
    float sun_rim_sine = 0;
    Vec3 environment_color{0, 0, 0};
    bool has_sky = false;
    Sky sky;
    Vec3 bounce{0, 0, 0};  ///< The radiance of a white surface that hides the sky: see `Sky::bounce`.

    bool has_sun() const { return max_abs(sun_color) > 0; }
    bool has_environment() const { return has_sky || max_abs(environment_color) > 0; }
    TETRAY_HD bool has_haze() const { return sky.haze_distance < infinity; }

    /// The light that the environment sheds. It is smooth, so few samples suffice.
    TETRAY_HD Vec3 environment(Vec3 direction) const {
        if (!has_sky) return environment_color;
        const float low = 1 - abs(direction.y);
        const float near_horizon = low * low * low * low * low;
        const Vec3 gradient =
            mix(direction.y > 0 ? environment_color : sky.ground, sky.horizon, near_horizon);
        return gradient + sun_color * (sky.glow * halo(direction) * mix(0.35F, 1.0F, near_horizon));
    }

    /// What the camera sees where a ray misses: the environment, with the sun's disc and the clouds.
    TETRAY_HD Vec3 background(Vec3 direction) const {
        const Vec3 clear = environment(direction);
        if (!has_sky || direction.y <= 0) return clear;
        const Vec3 sunny = clear + sun_color * (sky.glow * disc(direction));
        return sky.clouds > 0 ? behind_clouds(sunny, direction) : sunny;
    }

    /// The share of a surface's light that crosses `distance` of haze. The environment makes up the rest.
    TETRAY_HD Vec3 clarity(float distance) const {
        const float depth = distance / sky.haze_distance;
        return {expf(-0.8F * depth), expf(-depth), expf(-1.4F * depth)};  // Air scatters blue the most.
    }

private:
    /// 1 toward the sun, and half that about `width` radians from it.
    TETRAY_HD float lobe(Vec3 direction, float width) const {
        const Vec3 chord = direction - sun_direction;
        return width * width / (width * width + dot(chord, chord));
    }

    TETRAY_HD float halo(Vec3 direction) const {
        const float wide = lobe(direction, 0.7F);
        return 0.25F * wide * wide + 0.5F * lobe(direction, 0.12F);
    }

    /// The sun as a lens shows it: a white core that bleeds outward.
    TETRAY_HD float disc(Vec3 direction) const {
        const float core = lobe(direction, 0.02F);
        return 30 * core * core;
    }

    /// One layer of cloud, bright where it thins toward the sun.
    TETRAY_HD Vec3 behind_clouds(Vec3 clear, Vec3 direction) const {
        constexpr float curvature = 0.12F;  // Keeps the layer from reaching to infinity at the horizon.
        constexpr float features_per_height = 2.2F;
        const Vec2 point = Vec2{direction.x, direction.z} * (features_per_height / (direction.y + curvature));
        const float thickness = fractal_noise(point, 7) - mix(0.75F, 0.25F, sky.clouds);
        if (thickness <= 0) return clear;

        const Vec2 sunward = point + Vec2{sun_direction.x, sun_direction.z} * 0.2F;
        const float thinning = fractal_noise(point, 4) - fractal_noise(sunward, 4);
        const float lit = saturate(0.8F + 2.5F * thinning - 2.5F * thickness);
        const Vec3 shade = mix(environment_color, sky.horizon, 0.5F);
        const Vec3 cloud = shade + sun_color * (lit * (0.05F + 0.4F * halo(direction)));
        return mix(clear, cloud, smoothstep(0, 0.12F, thickness) * smoothstep(0, 0.15F, direction.y));
    }
};

/// Checks the lights.
LightsView make_view(const Lighting& lighting);

}  // namespace tetray
