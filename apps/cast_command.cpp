#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "caster.h"
#include "device/backend.h"
#include "io/files.h"
#include "io/tables/hit_table.h"

namespace tetray::cli {
namespace {

/// No pose exists at a time that is NaN or infinite, so such a ray is made to miss.
void void_timeless_rays(RayTable& table) {
    for (std::size_t ray = 0; ray < table.times.size(); ++ray) {
        if (std::isfinite(table.times[ray])) continue;
        table.times[ray] = 0;
        table.rays[ray].direction = {0, 0, 0};
    }
}

}  // namespace

void CastCommand::run() const {
    check_distinct({output}, {rays});
    check_writable(output);
    const Device device = open_device(scene);
    RayTable table = device.backend().on_host([&] { return read_rays(rays); });
    void_timeless_rays(table);
    OpenScene opened = open_scene(scene, device, {output});

    const CastResult result = cast(table, opened.animated, *this);
    const Crossings& crossings = result.crossings;
    device.backend().on_host([&] { write_hits(crossings, output); });

    result.commits.print(scene, opened, "trace", result.trace_ms);
    if (result.origins > 1)
        print_line(stderr, "origins",
                   fmt::format("{}, since the rays lie far apart", grouped(result.origins)));
    if (!table.ignored_columns.empty()) {
        print_line(stderr, "ignored", fmt::format("columns {}", fmt::join(table.ignored_columns, ", ")));
    }
    if (scene.time && !table.times.empty())
        print_line(stderr, "ignored", "--time, since the rays have their own");
    const auto hits = std::ranges::count_if(crossings.hits, &Hit::operator bool);
    print_line(stderr, "hits",
               fmt::format("{} from {} rays, in {}", grouped(hits), grouped(table.rays.size()),
                           std::filesystem::canonical(output).string()));
}

}  // namespace tetray::cli
