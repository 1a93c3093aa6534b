// Lets rain fall on a swaying tree: once as a batch of rays that a kernel wrote, and once from inside a
// kernel.
#include <tetray/scene.h>

#include <algorithm>
#include <cstdio>

#include "../cpp/spruce.h"

constexpr unsigned side = 256;

__device__ tetray::Ray drop() {
    const auto place = [](unsigned index) { return 8 * static_cast<float>(index) / side - 4; };
    return {.origin = {place(blockIdx.x), 20, place(threadIdx.x)}, .direction = {0, -1, 0}};
}

__global__ void aim(tetray::Ray* rays) {
    rays[blockIdx.x * side + threadIdx.x] = drop();
}

__global__ void count_caught(tetray::CudaTraversable scene, unsigned* caught) {
    if (scene.occluded(drop())) atomicAdd(caught, 1);
}

int main() try {
    const tetray::Device gpu({.kind = tetray::DeviceKind::cuda});
    tetray::Scene scene(gpu);
    scene.add(tetray::bake(spruce())).set_wind({.sway = 0.1F}, 0.5);
    scene.commit();

    tetray::Buffer<tetray::Ray> rays(gpu, std::size_t{side} * side);
    aim<<<side, side>>>(rays.span().data());
    const std::vector<tetray::Hit> hits = scene.intersect(rays.span());
    std::printf("as a batch: %td drops caught\n", std::ranges::count_if(hits, &tetray::Hit::operator bool));

    const tetray::Snapshot snapshot = scene.snapshot();
    tetray::Buffer<unsigned> caught(gpu, std::vector{0U});
    count_caught<<<side, side>>>(snapshot.cuda_traversable(), caught.span().data());
    std::printf("in a kernel: %u drops caught\n", caught.download()[0]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
