#include "flight.h"

#include <tbb/parallel_for.h>

#include <cmath>

#include "animation/clip_view.h"
#include "core/hash.h"

namespace tetray::bench {
namespace {

/// Along each axis, in sizes a second, and in radians a second.
constexpr float top_speed = 2, top_spin = 3;
constexpr float layers = 9;

}  // namespace

Flight::Flight(std::size_t copies, float spacing, std::uint32_t random_seed)
    : count(copies), seed(random_seed) {
    const float side = spacing * std::sqrt(static_cast<float>(copies) / layers);
    extent = {side, spacing * layers, side};
}

Transform Flight::at(std::uint32_t path, double time) const {
    std::uint32_t bits = hash(path, seed);
    const auto draw = [&] { return 2 * to_unit_interval(bits = hash(bits, path)) - 1; };
    const auto along = [&](float side) {
        const double start = side * draw();
        return static_cast<float>(std::abs(std::remainder(start + top_speed * draw() * time, 2.0 * side)));
    };
    const Vec4 position{along(extent.x), along(extent.y), along(extent.z), 0};
    const Vec3 axis = normalize({draw(), draw(), draw()});
    const double half_angle = top_spin * draw() * (time + 100) / 2;
    const Vec3 turn = axis * static_cast<float>(std::sin(half_angle));
    return compose(position, {turn.x, turn.y, turn.z, static_cast<float>(std::cos(half_angle))},
                   {1, 1, 1, 0});
}

std::vector<Transform> Flight::all_at(double time, std::uint32_t keys, double step) const {
    std::vector<Transform> all(count * keys);
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t i) {
        all[i] = at(i / keys, time + step * static_cast<double>(i % keys));
    });
    return all;
}

}  // namespace tetray::bench
