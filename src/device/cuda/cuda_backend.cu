// Each host thread has a stream of its own. It also waits for the default stream, where a caller's kernels
// write rays unless told otherwise.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>

#include "core/fail.h"
#include "device/backends.h"
#include "device/cuda/launch.cuh"
#include "device/cuda/trace.h"

namespace tetray {

void cuda::check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Or the next launch would report it again.
    fail("CUDA: cannot {}: {}", action, cudaGetErrorString(status));
}

namespace {

using cuda::check;

constexpr int least_compute_capability = 75;

/// Freed memory up to this size stays in the pool, so that a frame's scratch arrays cost no system call.
constexpr std::uint64_t pool_reserve = 256 << 20;

/// Shared by all devices and never destroyed, since memory may outlive any of them.
cudaMemPool_t memory_pool() {
    static const cudaMemPool_t pool = [] {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location.type = cudaMemLocationTypeDevice;
        cudaMemPool_t made = nullptr;
        check(cudaMemPoolCreate(&made, &properties), "create a memory pool");
        std::uint64_t reserve = pool_reserve;
        check(cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &reserve),
              "set up a memory pool");
        return made;
    }();
    return pool;
}

class CudaBackend final : public Backend {
public:
    using Backend::Backend;

    bool is_device_only(const void* pointer) const override {
        cudaPointerAttributes attributes{};
        check(cudaPointerGetAttributes(&attributes, pointer), "inspect a pointer");
        return attributes.type == cudaMemoryTypeDevice;
    }

    std::shared_ptr<void> allocate(std::size_t bytes) const override {
        if (bytes == 0) return nullptr;
        void* memory = nullptr;
        const cudaError_t status =
            cudaMallocFromPoolAsync(&memory, bytes, memory_pool(), cudaStreamPerThread);
        if (status != cudaSuccess) check(status, fmt::format("allocate {} bytes", bytes).c_str());
        std::shared_ptr<void> owner(memory, [](void* block) { cudaFreeAsync(block, cudaStreamPerThread); });
        synchronize();  // From here on, any stream may use it.
        return owner;
    }

    void copy(void* destination, const void* source, std::size_t bytes) const override {
        if (bytes == 0) return;
        check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, cudaStreamPerThread),
              "copy memory");
        synchronize();
    }

    void fill(void* destination, std::uint8_t byte, std::size_t bytes) const override {
        if (bytes != 0) check(cudaMemsetAsync(destination, byte, bytes, cudaStreamPerThread), "fill memory");
    }

    void sort(Span<std::uint64_t> keys, Span<std::uint32_t> values) const override {
        const auto spare_keys = allocate(keys.size_bytes()), spare_values = allocate(values.size_bytes());
        cub::DoubleBuffer key_pair(keys.data(), static_cast<std::uint64_t*>(spare_keys.get()));
        cub::DoubleBuffer value_pair(values.data(), static_cast<std::uint32_t*>(spare_values.get()));
        std::size_t bytes = 0;
        const auto run = [&](void* scratch) {
            check(cub::DeviceRadixSort::SortPairs(scratch, bytes, key_pair, value_pair,
                                                  static_cast<int>(keys.size()), 0, 64, cudaStreamPerThread),
                  "sort");
        };
        run(nullptr);  // This only finds the bytes.
        run(allocate(bytes).get());
        if (key_pair.Current() == keys.data()) return;
        copy(keys.data(), key_pair.Current(), keys.size_bytes());
        copy(values.data(), value_pair.Current(), values.size_bytes());
    }

    void synchronize() const override {
        check(cudaStreamSynchronize(cudaStreamPerThread), "finish its work");
    }

    void trace(const SceneView& scene, const Query& query) const override {
        const std::shared_ptr<void> counter = allocate(sizeof(std::uint64_t));
        set_to_zero(counter.get(), sizeof(std::uint64_t));
        cuda::trace(scene, query, static_cast<std::uint64_t*>(counter.get()));
    }
};

}  // namespace

DeviceInfo probe_cuda() {
    const auto absent = [](std::string reason) {
        return DeviceInfo{DeviceKind::cuda, false, std::move(reason)};
    };
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return absent("no NVIDIA driver is installed");
    cudaDeviceProp properties{};
    if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
        cudaGetLastError();
        return absent(cudaGetErrorString(status));
    }
    if (10 * properties.major + properties.minor < least_compute_capability) {
        return absent(fmt::format("{} has compute capability {}.{}, but 7.5 is needed", properties.name,
                                  properties.major, properties.minor));
    }
    return {DeviceKind::cuda, true, properties.name};
}

std::shared_ptr<const Backend> make_cuda_backend(DeviceInfo info, int threads) {
    return std::make_shared<CudaBackend>(std::move(info), threads);
}

}  // namespace tetray
