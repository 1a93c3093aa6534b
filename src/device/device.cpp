#include "tetray/device.h"

#include <tbb/info.h>

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "device/backends.h"

namespace tetray {
namespace {

DeviceInfo cuda_info() {
    if constexpr (TETRAY_HAS_CUDA) return probe_cuda();
    return {DeviceKind::cuda, false,
            "this build has no CUDA back end, because nvcc was not found or not wanted"};
}

std::shared_ptr<const Backend> make_backend(const DeviceOptions& options) {
    if (options.threads < 0) fail("the thread count is {}, but must not be negative", options.threads);
    const int cores = tbb::info::default_concurrency();
    const int threads = options.threads == 0 ? cores : std::min(options.threads, cores);
    if (options.kind != DeviceKind::cpu) {
        const DeviceInfo cuda = cuda_info();
        if constexpr (TETRAY_HAS_CUDA) {
            if (cuda.available) return make_cuda_backend(cuda, threads);
        }
        if (options.kind == DeviceKind::cuda) fail("CUDA is not available: {}", cuda.description);
    }
    return make_cpu_backend(threads);
}

}  // namespace

void*& cuda::current_stream() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the value of cudaStreamPerThread, in builds without CUDA
    // too.
    thread_local void* stream = reinterpret_cast<void*>(2);
    return stream;
}

UseStream::UseStream(void* stream) : previous_(std::exchange(cuda::current_stream(), stream)) {}

UseStream::~UseStream() {
    cuda::current_stream() = previous_;
}

std::vector<DeviceInfo> list_devices() {
    return {Device({.kind = DeviceKind::cpu}).info(), cuda_info()};
}

Device::Device(const DeviceOptions& options) : backend_(make_backend(options)) {}

const DeviceInfo& Device::info() const {
    return backend_->info();
}

std::shared_ptr<void> Device::allocate(std::size_t bytes) const {
    return backend_->allocate(bytes);
}

void Device::copy(void* destination, const void* source, std::size_t bytes) const {
    backend_->copy(destination, source, bytes);
}

}  // namespace tetray
