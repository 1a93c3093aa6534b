// Tetray inside a user's own kernels and streams.
#include <gtest/gtest.h>

#include "core/fixtures.h"

namespace tetray::test {
namespace {

struct Answers {
    Hit hit, nearest;
    Vec3 position;
    std::uint32_t count;
    bool is_blocked, is_inside;
};

__global__ void answer_all(CudaTraversable view, const Ray* rays, Answers* answers) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const Ray ray = rays[i];
    const Hit hit = view.intersect(ray);
    const Probe probe{ray.origin + ray.direction, infinity, ray.time};
    answers[i] = {hit,
                  view.closest_point(probe).hit,
                  view.surface(hit).position,
                  view.count_crossings(ray),
                  view.occluded(ray),
                  view.contains(probe)};
}

__global__ void aim_late(Ray* ray) {
    for (int i = 0; i < 100; ++i) __nanosleep(1'000'000);
    *ray = {{0, 0, 5}, {0, 0, -1}};
}

class OwnKernels : public testing::Test {
protected:
    void SetUp() override {
        if (!list_devices()[1].available) GTEST_SKIP() << list_devices()[1].description;
    }
};

TEST_F(OwnKernels, GetTheBitsThatTheCpuGives) {
    const Device gpu({.kind = DeviceKind::cuda});
    const Snapshot scene = moving_medley(gpu).snapshot();
    const Snapshot host = moving_medley(Device({.kind = DeviceKind::cpu})).snapshot();
    const std::vector<Ray> rays = timed_rays(std::size_t{200} * 128);
    const Buffer<Ray> device_rays(gpu, rays);
    Buffer<Answers> answers(gpu, rays.size());
    answer_all<<<200, 128>>>(scene.cuda_traversable(), device_rays.span().data(), answers.span().data());
    const std::vector<Answers> found = answers.download();
    const Traversable view = host.traversable();
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Probe probe{rays[i].origin + rays[i].direction, infinity, rays[i].time};
        ASSERT_TRUE(identical(found[i].hit, view.intersect(rays[i]))) << i;
        ASSERT_TRUE(identical(found[i].nearest, view.closest_point(probe).hit)) << i;
        ASSERT_TRUE(!found[i].hit || found[i].position == view.surface(found[i].hit).position);
        ASSERT_EQ(found[i].count, view.count_crossings(rays[i]));
        ASSERT_EQ(found[i].is_blocked, view.occluded(rays[i]));
        ASSERT_EQ(found[i].is_inside, view.contains(probe));
    }
}

TEST_F(OwnKernels, AQueryWaitsForWhatIsQueuedOnTheCallersStream) {
    Scene scene(Device({.kind = DeviceKind::cuda}));
    scene.add(bake(cube()));
    scene.commit();
    Buffer<Ray> ray(scene.device(), std::vector<Ray>{{{9, 9, 9}}});
    EXPECT_FALSE(scene.intersect(ray.span())[0]);
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    aim_late<<<1, 1, 0, stream>>>(ray.span().data());
    {
        const UseStream use(stream);
        EXPECT_EQ(scene.intersect(ray.span())[0].t, 4);
    }
    cudaStreamDestroy(stream);
}

}  // namespace
}  // namespace tetray::test
