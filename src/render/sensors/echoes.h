// From what a pulse's sub-rays hit to the returns that it reports.
#pragma once

#include "render/materials.h"
#include "render/sensors/lidar_view.h"

namespace tetray {

struct Echo {
    float range = infinity;
    float intensity = 0;
    std::uint32_t instance = no_id;
    std::uint32_t id = no_id;

    TETRAY_HD explicit operator bool() const { return instance != no_id; }
};

/// Of the whole beam, from a diffuse surface.
TETRAY_HD float intensity_of(const Reflectance& reflectance, Vec3 normal, Vec3 direction, float range) {
    constexpr Vec3 luminance{0.2126F, 0.7152F, 0.0722F};
    return dot(reflectance.color, luminance) * (1 - reflectance.translucency) * abs(dot(normal, direction)) /
           range / range;
}

/// Merges sorted echoes that the lidar cannot tell apart, and drops those that it cannot detect.
/// `continues(i)` tells whether part i lies on one surface with the part before it.
template <class Continues>
TETRAY_HD Span<Echo> detect(const LidarView& lidar, Span<Echo> parts, const Continues& continues) {
    const auto merges = [&](std::size_t i) {
        return parts[i].range - parts[i - 1].range <= lidar.range_resolution || continues(i);
    };
    std::size_t count = 0;
    for (std::size_t first = 0, end = 1; first < parts.size(); first = end++) {
        float beyond = 0, intensity = parts[first].intensity;
        for (; end < parts.size() && merges(end); ++end) {
            beyond += parts[end].range - parts[first].range;
            intensity += parts[end].intensity;
        }
        const Echo middle = parts[(first + end - 1) / 2];
        const float range = parts[first].range + beyond / static_cast<float>(end - first);
        if (intensity >= lidar.threshold) parts[count++] = {range, intensity, middle.instance, middle.id};
    }
    return parts.first(count);
}

/// At most `returns` of them, still by range. Of two that are equally strong, the nearer stays.
TETRAY_HD Span<Echo> choose(const LidarView& lidar, Span<Echo> echoes) {
    if (echoes.size() <= lidar.returns) return echoes;
    if (lidar.keep == KeptEchoes::last) return echoes.last(lidar.returns);
    const Span<Echo> kept = echoes.first(lidar.returns);
    for (std::size_t next = kept.size(); next < echoes.size() && lidar.keep == KeptEchoes::strongest;
         ++next) {
        std::size_t weakest = 0;
        for (std::size_t i = 1; i < kept.size(); ++i)
            weakest = kept[i].intensity <= kept[weakest].intensity ? i : weakest;
        if (echoes[next].intensity <= kept[weakest].intensity) continue;
        for (; weakest + 1 < kept.size(); ++weakest) kept[weakest] = kept[weakest + 1];
        kept[weakest] = echoes[next];
    }
    return kept;
}

}  // namespace tetray
