// Times the same queries through the C and the C++ API, in turns, and prints the best of each.
#include <fmt/format.h>

#include "c/fixtures.h"
#include "core/stopwatch.h"
#include "tetray/scene.h"

using namespace tetray;

int main() try {
    const test::Row row;
    Scene cpp(Device({.kind = DeviceKind::cpu}));
    cpp.add(bake(test::octahedron_model()),
            Span(reinterpret_cast<const Transform*>(row.places.data()), row.places.size()));
    cpp.commit();
    test::ok(tetray_scene_commit(row.scene, nullptr, nullptr));

    constexpr std::size_t side = 1000, size = side * side;
    std::vector<Ray> rays;
    std::vector<Hit> hits(size);
    for (std::size_t y = 0; y < side; ++y)
        for (std::size_t x = 0; x < side; ++x)
            rays.push_back({.origin = {6.0F * x / side - 3, 2.0F * y / side - 1, -5}});
    const auto* c_rays = reinterpret_cast<const TetrayRay*>(rays.data());
    auto* c_hits = reinterpret_cast<TetrayHit*>(hits.data());

    for (const std::size_t batch : {size, std::size_t{1}}) {
        const std::size_t step = batch == 1 ? 101 : size;
        const auto time = [&](const auto& query) {
            Stopwatch watch;
            std::size_t count = 0;
            for (std::size_t i = 0; i < size; i += step, count += batch) query(i);
            return watch.lap() * 1e6 / count;
        };
        double in_c = infinity, in_cpp = infinity;
        for (int round = 0; round < 100; ++round) {
            in_c =
                std::min(in_c, time([&](std::size_t i) {
                             test::ok(tetray_intersect(row.scene, {batch, c_rays + i}, c_hits + i, nullptr));
                         }));
            in_cpp = std::min(in_cpp, time([&](std::size_t i) {
                                  cpp.intersect(Span(&rays[i], batch), Span(&hits[i], batch));
                              }));
        }
        fmt::print("batches of {}: {:.1f} ns a ray in C, {:.1f} in C++\n", batch, in_c, in_cpp);
    }
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
