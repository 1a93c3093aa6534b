#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "device/backend.h"

namespace tetray {

/// A host copy of an array in host or device memory.
template <class T>
std::vector<T> to_host(const Device& device, Span<const T> values) {
    std::vector<T> copy(values.size());
    device.copy(copy.data(), values.data(), values.size_bytes());
    return copy;
}

/// Owns the device arrays behind a view, and counts their bytes.
class Storage {
public:
    explicit Storage(Device device) : device_(std::move(device)) {}

    /// An uninitialised array.
    template <class T>
    Span<T> allocate(std::size_t size) {
        blocks_.push_back(device_.allocate(size * sizeof(T)));
        bytes_ += size * sizeof(T);
        return {static_cast<T*>(blocks_.back().get()), size};
    }

    /// A copy of a host array.
    template <class T>
    Span<const T> upload(Span<const T> values) {
        const Span<T> copy = allocate<T>(values.size());
        device_.copy(copy.data(), values.data(), values.size_bytes());
        return copy;
    }

    template <class T>
    Span<const T> upload(const std::vector<T>& values) {
        return upload(Span<const T>(values));
    }

    /// A host array that outlives this storage, as kernels see it: the CPU reads it where it lies.
    template <class T>
    Span<const T> share(const std::vector<T>& values) {
        if (!device_.backend().is_host()) return upload(values);
        bytes_ += values.size() * sizeof(T);
        return values;
    }

    std::size_t bytes() const { return bytes_; }

private:
    Device device_;
    std::vector<std::shared_ptr<void>> blocks_;
    std::size_t bytes_ = 0;
};

}  // namespace tetray
