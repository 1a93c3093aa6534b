#include "wander.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/hash.h"
#include "core/stopwatch.h"

namespace tetray::bench {
namespace {

/// In each frame one flock leaves and a new one arrives, anywhere.
constexpr std::size_t flock_size = 50;
/// At so many frames, spread over the run, tracing is timed against a fresh scene.
constexpr int checks = 10;

double resident_megabytes() {
    std::size_t all = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> all >> resident;
    return static_cast<double>(resident * sysconf(_SC_PAGESIZE)) / 1e6;
}

/// The ratio of the best times, taken in turn.
double trace_ratio(const Scene& aged, const Scene& fresh, const Buffer<Ray>& rays) {
    Buffer<Hit> hits(aged.device(), rays.size());
    std::array<double, 2> best{1e9, 1e9};
    for (int round = 0; round < 10; ++round) {
        Stopwatch stopwatch;
        (round % 2 == 0 ? aged : fresh).intersect(rays.span(), hits.span());
        best[round % 2] = std::min(best[round % 2], stopwatch.lap());
    }
    return best[0] / best[1];
}

}  // namespace

void wander(const Workload& workload, const Device& device, int frames, bool as_json) {
    const Flight flight = workload.flight.value();  // NOLINT(bugprone-unchecked-optional-access)
    const Asset asset = bake(*workload.scene.objects.front().model);
    const Buffer<Ray> rays(device, workload.view_rays);
    std::vector<std::uint32_t> first_paths(flight.count / flock_size +
                                           (flight.count % flock_size != 0 ? 1 : 0));
    std::vector<Transform> places(first_paths.size() * flock_size);
    const auto flock = [&](std::size_t index) {
        return Span(places).subspan(index * flock_size, flock_size);
    };
    std::uint32_t next_path = 0;
    Scene scene(device);
    std::vector<Copies> flocks;
    for (std::size_t i = 0; i < first_paths.size(); ++i) {
        first_paths[i] = std::exchange(next_path, next_path + flock_size);
        flocks.push_back(scene.add(asset, flock(i)));
    }

    nlohmann::ordered_json report{{"benchmark", "wander"},
                                  {"device", device.info().description},
                                  {"instances", places.size()},
                                  {"frames", frames}};
    std::vector<double> ratios, megabytes, resident;
    double update_ms = 0;
    int rebuilds = 0;
    for (int frame = 0; frame <= frames; ++frame) {
        const std::size_t leaver = hash(frame, flight.seed) % flocks.size();
        first_paths[leaver] = std::exchange(next_path, next_path + flock_size);
        tbb::parallel_for(std::size_t{0}, places.size(), [&](std::size_t i) {
            places[i] = flight.at(first_paths[i / flock_size] + i % flock_size, frame * Flight::frame_time);
        });
        Stopwatch stopwatch;
        flocks[leaver].remove();
        flocks[leaver] = scene.add(asset, flock(leaver));
        for (std::size_t i = 0; i < flocks.size(); ++i) flocks[i].set_transforms(flock(i));
        const CommitStats stats = scene.commit();
        if (frame != 0) update_ms += stopwatch.lap() / frames;
        rebuilds += stats.top_rebuilt ? 1 : 0;
        if (frame % std::max(frames / checks, 1) != 0 && frame != frames) continue;
        Scene fresh(device);
        fresh.add(asset, places);
        fresh.commit();
        ratios.push_back(trace_ratio(scene, fresh, rays));
        megabytes.push_back(static_cast<double>(stats.bytes) / 1e6);
        resident.push_back(resident_megabytes());
    }
    report.update({{"update_ms", update_ms},
                   {"rebuilds", rebuilds},
                   {"trace_against_fresh", ratios},
                   {"megabytes", megabytes},
                   {"process_megabytes", resident}});
    if (as_json) return fmt::println("{}", report.dump(2));
    fmt::println("wander: {} copies for {} frames on {}: {:.2f} ms an update, {} builds", places.size(),
                 frames, device.info().description, update_ms, rebuilds);
    fmt::println("trace against a fresh scene: {:.2f}\nMB: {:.1f}\nMB in the process: {:.0f}",
                 fmt::join(ratios, " "), fmt::join(megabytes, " "), fmt::join(resident, " "));
}

}  // namespace tetray::bench
