#include <fmt/ranges.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "device/backend.h"
#include "io/files.h"
#include "io/tables/hit_table.h"
#include "io/tables/ray_table.h"
#include "progress.h"
#include "summary.h"

namespace tetray::cli {
namespace {

/// Puts the results of rays that were traced in the order `order` back in the order of the table.
Crossings in_table_order(const Crossings& traced, Span<const std::size_t> order) {
    Crossings result{.hits = std::vector<Hit>(traced.hits.size())};
    if (traced.offsets.empty()) {
        for (std::size_t i = 0; i < order.size(); ++i) result.hits[order[i]] = traced.hits[i];
        return result;
    }
    const auto count = [&](std::size_t i) { return traced.offsets[i + 1] - traced.offsets[i]; };
    result.offsets.resize(order.size() + 1);
    for (std::size_t i = 0; i < order.size(); ++i) result.offsets[order[i] + 1] = count(i);
    std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::copy_n(traced.hits.data() + traced.offsets[i], count(i),
                    result.hits.data() + result.offsets[order[i]]);
    }
    return result;
}

/// Traces rays, for every crossing or for the nearest alone. The nearest hits have no offsets.
class Caster {
public:
    Caster(const CastCommand& command, OpenScene& scene) : command_(command), scene_(scene) {}

    Crossings cast(const RayTable& table) {
        if (table.times.empty() || !scene_.animated.moves())
            return cast_at(command_.scene.time.value_or(0), table.rays);
        std::vector<std::size_t> order(table.rays.size());
        std::iota(order.begin(), order.end(), 0);
        scene_.animated.scene().device().backend().on_host([&] {
            tbb::parallel_sort(order, [&](std::size_t a, std::size_t b) {
                return std::pair(table.times[a], a) < std::pair(table.times[b], b);
            });
        });
        return in_table_order(cast_in_order(table, order), order);
    }

    void print_summary() const { times_.print(command_.scene, scene_, "trace", trace_ms_); }

private:
    Crossings cast_at(double time, Span<const Ray> rays) {
        times_.add(scene_.animated.pose(time));
        const Scene& scene = scene_.animated.scene();
        Stopwatch stopwatch;
        Crossings found = command_.all ? scene.intersect_all(rays) : Crossings{.hits = scene.intersect(rays)};
        trace_ms_ += stopwatch.lap();
        return found;
    }

    /// Commits once for each run of rays with one time.
    Crossings cast_in_order(const RayTable& table, Span<const std::size_t> order) {
        Progress progress("Casting");
        Crossings traced{.offsets = std::vector<std::size_t>(command_.all ? 1 : 0)};
        std::vector<Ray> rays;
        for (std::size_t next = 0; next < order.size();) {
            const double time = table.times[order[next]];
            for (rays.clear(); next < order.size() && table.times[order[next]] == time; ++next) {
                rays.push_back(table.rays[order[next]]);
            }
            const Crossings found = cast_at(time, rays);
            for (std::size_t i = 1; i < found.offsets.size(); ++i) {
                traced.offsets.push_back(traced.hits.size() + found.offsets[i]);
            }
            traced.hits.insert(traced.hits.end(), found.hits.begin(), found.hits.end());
            progress.show(static_cast<double>(next) / static_cast<double>(order.size()));
        }
        return traced;
    }

    const CastCommand& command_;
    OpenScene& scene_;
    CommitTimes times_;
    double trace_ms_ = 0;
};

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

    Caster caster(*this, opened);
    const Crossings crossings = caster.cast(table);
    device.backend().on_host([&] { write_hits(crossings, output); });

    caster.print_summary();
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
