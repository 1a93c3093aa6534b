#include "heat_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "tetray/io.h"

namespace tetray::bench {

void save_heat_map(const Workload& workload, const Scene& scene, const std::filesystem::path& path) {
    std::vector<RayCost> costs(workload.view_rays.size());
    scene.count_work(workload.view_rays, costs);
    const auto mean = [&](std::uint32_t RayCost::* counter) {
        double sum = 0;
        for (const RayCost& cost : costs) sum += cost.*counter;
        return sum / static_cast<double>(costs.size());
    };
    const auto heat = [](const RayCost& cost) { return cost.nodes + cost.static_nodes; };
    std::vector<RayCost> ranked = costs;
    const auto percentile = ranked.begin() + std::ssize(ranked) * 99 / 100;
    std::ranges::nth_element(ranked, percentile, {}, heat);
    const std::uint32_t white = std::max(heat(*percentile), 1U);

    Image image{workload.view_width, workload.view_height,
                std::vector<std::array<std::uint8_t, 4>>(costs.size())};
    auto cost = costs.begin();
    for_each_in_tiles(image.width, image.height, [&](std::size_t x, std::size_t y) {
        const auto level = static_cast<int>(3 * 255 * std::min(heat(*cost++), white) / white);
        const auto channel = [level](int index) {
            return static_cast<std::uint8_t>(std::clamp(level - 255 * index, 0, 255));
        };
        image.pixels[y * image.width + x] = {channel(0), channel(1), channel(2), 255};
    });
    save_png(image, path);
    fmt::println(stderr,
                 "per view ray: {:.1f} nodes, {:.1f} tetrahedra, {:.1f} static nodes, {:.1f} triangles; "
                 "white is {} nodes",
                 mean(&RayCost::nodes), mean(&RayCost::tetrahedra), mean(&RayCost::static_nodes),
                 mean(&RayCost::triangles), white);
}

}  // namespace tetray::bench
