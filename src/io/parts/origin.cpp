#include "io/parts/origin.h"

namespace tetray {

Vec3d choose_origin(const Box& bounds) {
    if (!is_in_range(bounds.lower) || !is_in_range(bounds.upper)) return {0, 0, 0};
    // Any nearer, and an origin would gain only about three bits.
    constexpr double far_sizes = 4;
    const double size = max_abs(bounds.extent());
    const double reach = std::fmax(precise_distance, far_sizes * size);
    const double step = std::pow(10, std::floor(std::log10(std::fmax(size, 1))));
    const auto on_axis = [&](double center) {
        return std::abs(center) > reach ? std::round(center / step) * step : 0;
    };
    const Vec3 center = bounds.center();
    return {on_axis(center.x), on_axis(center.y), on_axis(center.z)};
}

}  // namespace tetray
