#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "device/backend.h"

namespace tetray {

/// An array on a device whose size changes, seldom with an allocation. New elements are uninitialised.
template <class T>
class DeviceArray {
public:
    /// The backend must outlive it.
    explicit DeviceArray(const Backend& backend) : backend_(&backend) {}
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;
    DeviceArray(DeviceArray&&) noexcept = default;
    DeviceArray& operator=(DeviceArray&&) noexcept = default;
    ~DeviceArray() = default;

    T* data() const { return static_cast<T*>(memory_.get()); }
    std::size_t size() const { return size_; }
    Span<T> span() const { return {data(), size_}; }
    std::size_t bytes() const { return capacity_ * sizeof(T); }

    /// Returns whether the array has moved, and so lost its elements.
    bool resize(std::size_t size) {
        const bool moves = size > capacity_ || size < capacity_ / 4;
        if (moves) {
            const std::size_t capacity = capacity_for(size);
            *this = DeviceArray(*backend_);
            memory_ = backend_->allocate(capacity * sizeof(T));
            capacity_ = capacity;
        }
        size_ = size;
        return moves;
    }

    /// Keeps the elements, and never shrinks.
    void grow(std::size_t size) {
        if (size > capacity_) {
            const std::size_t capacity = capacity_for(size);
            std::shared_ptr<void> memory = backend_->allocate(capacity * sizeof(T));
            backend_->copy(memory.get(), data(), size_ * sizeof(T));
            memory_ = std::move(memory);
            capacity_ = capacity;
        }
        size_ = std::max(size_, size);
    }

    /// Keeps the first elements, and all the memory.
    void cut(std::size_t size) { size_ = size; }

    /// From host or device memory.
    T* assign(Span<const T> values) {
        resize(values.size());
        backend_->copy(data(), values.data(), values.size_bytes());
        return data();
    }

    std::vector<T> download() const {
        std::vector<T> values(size_);
        backend_->copy(values.data(), data(), size_ * sizeof(T));
        return values;
    }

private:
    /// An array that has had to grow will have to again.
    std::size_t capacity_for(std::size_t size) const {
        return size > capacity_ ? std::max(size, capacity_ + capacity_ / 4) : size;
    }

    const Backend* backend_;
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace tetray
