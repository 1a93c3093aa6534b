// Where scenes are posed and traced, and memory that lives there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "tetray/math.h"

namespace tetray {

enum class DeviceKind : std::uint8_t { automatic, cpu, cuda };

struct DeviceOptions {
    /// `automatic` takes CUDA where it works and the CPU otherwise. No other kind falls back.
    DeviceKind kind = DeviceKind::automatic;
    /// CPU threads for baking, posing and tracing; 0 uses every core.
    int threads = 0;
};

struct DeviceInfo {
    DeviceKind kind = DeviceKind::cpu;
    bool available = false;
    /// What the device is, such as "NVIDIA H100 80GB HBM3", or why it is not available.
    std::string description;
};

/// One entry for the CPU and one for CUDA.
std::vector<DeviceInfo> list_devices();

class Backend;

/// A shared handle to a device. CUDA means the first visible GPU.
class Device {
public:
    /// Throws if the device is absent.
    explicit Device(const DeviceOptions& options = {});

    const DeviceInfo& info() const;

    /// Uninitialised device memory, freed with its last owner.
    std::shared_ptr<void> allocate(std::size_t bytes) const;

    /// Copies between host and device memory, in any direction, and returns when that is done.
    void copy(void* destination, const void* source, std::size_t bytes) const;

    /// The library's own view of the device.
    const Backend& backend() const { return *backend_; }

private:
    std::shared_ptr<const Backend> backend_;
};

/// While it lives, this thread's CUDA work goes on the given `cudaStream_t`, after what is queued there.
/// Calls still return when their work is done. Without one, work follows the default stream.
class UseStream {
public:
    explicit UseStream(void* stream);
    UseStream(const UseStream&) = delete;
    UseStream& operator=(const UseStream&) = delete;
    ~UseStream();

private:
    void* previous_;
};

/// An array in a device's memory. Only code that runs on that device may read the elements of `span()`.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// The elements are uninitialised.
    Buffer(const Device& device, std::size_t size)
        : device_(device), memory_(device.allocate(size * sizeof(T))), size_(size) {}

    Buffer(const Device& device, Span<const T> values) : Buffer(device, values.size()) {
        device_.copy(memory_.get(), values.data(), values.size_bytes());
    }

    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&&) noexcept = default;
    ~Buffer() = default;

    std::size_t size() const { return size_; }
    Span<T> span() { return {static_cast<T*>(memory_.get()), size_}; }
    Span<const T> span() const { return {static_cast<const T*>(memory_.get()), size_}; }

    std::vector<T> download() const {
        std::vector<T> values(size_);
        device_.copy(values.data(), memory_.get(), size_ * sizeof(T));
        return values;
    }

private:
    Device device_;
    std::shared_ptr<void> memory_;
    std::size_t size_;
};

}  // namespace tetray
