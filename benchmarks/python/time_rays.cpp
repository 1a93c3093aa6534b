// The C++ side of overhead.py: tetray-time-rays SCENE RAYS.npy cpu|cuda
// For each line that it reads, it prints the milliseconds of the whole batch, and those of a call with one
// ray.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "core/stopwatch.h"
#include "io/tables/npy.h"
#include "tetray/animated_scene.h"

/// The first ones take the caches, or the GPU, back from the other process.
constexpr int batches_in_a_turn = 5;

int main(int count, char** arguments) try {
    using namespace tetray;
    if (count != 4) throw std::runtime_error("usage: tetray-time-rays SCENE RAYS.npy cpu|cuda");
    const Device device(
        {.kind = std::string_view(arguments[3]) == "cuda" ? DeviceKind::cuda : DeviceKind::cpu});
    AnimatedScene animated(load_scene(arguments[1]), device);
    animated.pose(0);
    const Scene& scene = animated.scene();

    const NpyArray table(arguments[2]);
    const auto vector_at = [&](std::size_t i) { return Vec3d{table[i], table[i + 1], table[i + 2]}; };
    std::vector<Ray> rays(table.size() / 6);
    for (std::size_t i = 0; i < rays.size(); ++i)
        rays[i] = PreciseRay{vector_at(6 * i), to_float(vector_at(6 * i + 3))}.relative_to(scene.origin());
    const Buffer<Ray> device_rays(device, rays);
    Buffer<Hit> hits(device, rays.size());

    for (std::string line; std::getline(std::cin, line);) {
        Stopwatch stopwatch;
        double batch_ms = infinity;
        for (int batch = 0; batch < batches_in_a_turn; ++batch) {
            scene.intersect(device_rays.span(), hits.span());
            batch_ms = std::min(batch_ms, stopwatch.lap());
        }
        const int calls = std::stoi(line);
        for (int call = 0; call < calls; ++call) scene.intersect(rays.at(rays.size() / 2));
        const double call_ms = stopwatch.lap() / calls;
        const auto found = std::ranges::count_if(hits.download(), &Hit::operator bool);
        std::cout << fmt::format("{} {} {}\n", batch_ms, call_ms, found) << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
