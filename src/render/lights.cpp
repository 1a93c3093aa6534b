#include "render/lights.h"

#include "render/checks.h"
#include "render/directions.h"

namespace tetray {
namespace {

void add_sun(LightsView& view, const Sun& sun) {
    constexpr float max_radius = 45;
    check_direction("the sun's direction", sun.direction);
    check_color("the sun's color", sun.color);
    check_between("the sun's radius", sun.radius, 0.0F, max_radius);
    view.sun_direction = normalize(sun.direction);
    view.sun_color = sun.color;
    view.sun_rim_sine = std::sin(to_radians(sun.radius));
}

void add_sky(LightsView& view, const Sky& sky) {
    check_color("the sky's horizon", sky.horizon);
    check_color("the sky's ground", sky.ground);
    check_between("the sky's glow", sky.glow, 0.0F, 1.0F);
    check_between("the sky's clouds", sky.clouds, 0.0F, 1.0F);
    check_between("the sky's bounce", sky.bounce, 0.0F, 1.0F);
    if (!(sky.haze_distance > 0))
        fail("the sky's haze_distance is {}, but must be above 0", sky.haze_distance);
    view.has_sky = true;
    view.sky = sky;
    // Averaged over all the ways that a surface can face, it gets a quarter of the sun's irradiance.
    const Vec3 sunlight = view.sun_color / (4 * half_turn);
    const Vec3 skylight = (view.environment_color + sky.horizon + sky.ground) / 3;
    view.bounce = (sunlight + skylight) * sky.bounce;
}

}  // namespace

LightsView make_view(const Lighting& lighting) {
    LightsView view;
    if (lighting.sun) add_sun(view, *lighting.sun);
    if (const std::optional<Environment>& environment = lighting.environment) {
        check_color("the environment's color", environment->color);
        view.environment_color = environment->color;
        if (environment->sky) add_sky(view, *environment->sky);
    }
    return view;
}

}  // namespace tetray
