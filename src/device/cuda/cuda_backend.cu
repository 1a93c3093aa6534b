// Unless a caller names one, each host thread has a stream of its own. That also waits for the default
// stream, where a caller's kernels write rays unless told otherwise.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <mutex>
#include <utility>

#include "core/fail.h"
#include "device/backends.h"
#include "device/cuda/launch.cuh"
#include "device/cuda/trace.h"
#include "trace/probes.h"

namespace tetray {

void cuda::check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Or the next launch would report it again.
    fail("CUDA: cannot {}: {}", action, cudaGetErrorString(status));
}

namespace {

using cuda::check;
using cuda::stream;

constexpr int least_compute_capability = 75;

/// Shared by all devices and never destroyed, since memory may outlive any of them.
class MemoryPool {
public:
    static MemoryPool& only() {
        static auto* const pool = new MemoryPool;
        return *pool;
    }

    /// Only this thread's stream may use the memory, until that has been waited for.
    std::shared_ptr<void> allocate(std::size_t bytes) {
        if (bytes == 0) return nullptr;
        void* memory = nullptr;
        const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream());
        if (status != cudaSuccess) check(status, fmt::format("allocate {} bytes", bytes).c_str());
        count(bytes);
        return {memory, [this, bytes](void* block) {
                    cudaFreeAsync(block, stream());
                    count(-bytes);
                }};
    }

private:
    /// About this much freed memory stays in the pool, so that a frame's scratch arrays cost no system call.
    static constexpr std::uint64_t reserve = 512 << 20;
    static constexpr std::uint64_t step = reserve / 8;

    MemoryPool() {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location.type = cudaMemLocationTypeDevice;
        check(cudaMemPoolCreate(&pool_, &properties), "create a memory pool");
    }

    /// CUDA's threshold counts the memory in use too, so it has to follow that.
    void count(std::uint64_t change) {
        const std::scoped_lock lock(mutex_);
        std::uint64_t threshold = (used_ += change) / step * step + reserve;
        if (std::exchange(threshold_, threshold) != threshold)
            cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &threshold);
    }

    cudaMemPool_t pool_ = nullptr;
    std::mutex mutex_;
    std::uint64_t used_ = 0, threshold_ = 0;
};

/// A block's rays go out through shared memory, so that neighbouring threads write neighbouring words.
__global__ void __launch_bounds__(cuda::stage_block_size) gather_rays(RayReader reader, Ray* rays) {
    constexpr unsigned words_per_ray = sizeof(Ray) / sizeof(std::uint64_t);
    using Words = std::array<std::uint64_t, words_per_ray>;
    __shared__ Words block[cuda::stage_block_size];
    const std::size_t first = std::size_t{blockIdx.x} * cuda::stage_block_size;
    const std::size_t count = ::min(reader.size() - first, std::size_t{cuda::stage_block_size});
    if (threadIdx.x < count) {
        Ray ray;
        reader.gather(first + threadIdx.x, {&ray, 1});
        block[threadIdx.x] = tetray::bit_cast<Words>(ray);
    }
    __syncthreads();
    for (unsigned word = threadIdx.x; word < count * words_per_ray; word += cuda::stage_block_size)
        reinterpret_cast<std::uint64_t*>(rays + first)[word] =
            block[word / words_per_ray][word % words_per_ray];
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
        std::shared_ptr<void> owner = MemoryPool::only().allocate(bytes);
        synchronize();  // From here on, any stream may use it.
        return owner;
    }

    void copy(void* destination, const void* source, std::size_t bytes) const override {
        if (bytes == 0) return;
        check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream()), "copy memory");
        synchronize();
    }

    void fill(void* destination, std::uint8_t byte, std::size_t bytes) const override {
        if (bytes != 0) check(cudaMemsetAsync(destination, byte, bytes, stream()), "fill memory");
    }

    void sort(Span<std::uint64_t> keys, Span<std::uint32_t> values) const override {
        const auto spare_keys = allocate(keys.size_bytes()), spare_values = allocate(values.size_bytes());
        cub::DoubleBuffer key_pair(keys.data(), static_cast<std::uint64_t*>(spare_keys.get()));
        cub::DoubleBuffer value_pair(values.data(), static_cast<std::uint32_t*>(spare_values.get()));
        with_scratch("sort", [&](void* scratch, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_pair, value_pair,
                                                   static_cast<int>(keys.size()), 0, 64, stream());
        });
        if (key_pair.Current() == keys.data()) return;
        copy(keys.data(), key_pair.Current(), keys.size_bytes());
        copy(values.data(), value_pair.Current(), values.size_bytes());
    }

    void synchronize() const override { check(cudaStreamSynchronize(stream()), "finish its work"); }

    void add_up(Span<const std::uint32_t> counts, std::size_t* sums) const override {
        with_scratch("add up", [&](void* scratch, std::size_t& bytes) {
            return cub::DeviceScan::InclusiveScanInit(scratch, bytes, counts.data(), sums,
                                                      ::cuda::std::plus<std::size_t>(), std::size_t{0},
                                                      counts.size(), stream());
        });
    }

    void trace(const SceneView& scene, const RayReader& rays, const Query& query) const override {
        // One block holds the counter of rays, and after it the rays if they need gathering.
        const bool gathers = rays.packed == nullptr;
        const auto block =
            MemoryPool::only().allocate(sizeof(std::uint64_t) + (gathers ? rays.size() * sizeof(Ray) : 0));
        auto* counter = static_cast<std::uint64_t*>(block.get());
        auto* gathered = reinterpret_cast<Ray*>(counter + 1);
        set_to_zero(counter, sizeof(std::uint64_t));
        if (gathers)
            gather_rays<<<cuda::blocks_for(rays.size()), cuda::stage_block_size, 0, stream()>>>(rays,
                                                                                                gathered);
        Query whole = query;
        std::visit([&](auto& chosen) { chosen.aim(0, {gathers ? gathered : rays.packed, rays.size()}); },
                   whole);
        cuda::trace(scene, whole, counter);
    }

    void probe(std::size_t count, const AnswerProbes& stage) const override { for_each(count, stage); }

private:
    /// Runs one of CUB's algorithms. The first call only finds the bytes.
    template <class Algorithm>
    static void with_scratch(const char* action, const Algorithm& algorithm) {
        std::size_t bytes = 0;
        check(algorithm(nullptr, bytes), action);
        check(algorithm(MemoryPool::only().allocate(bytes).get(), bytes), action);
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
