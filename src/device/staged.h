// A caller's array, wherever it lies, as an array on the device.
#pragma once

#include <memory>
#include <type_traits>

#include "device/backend.h"

namespace tetray {

/// Host memory that the device cannot read gets a stand-in there: filled now if `T` is const, and otherwise
/// copied back by `finish`.
template <class T>
class Staged {
public:
    Staged(const Backend& backend, Span<T> values)
        : backend_(backend), original_(values), on_device_(values) {
        if (backend.is_host() || values.empty() || backend.is_device_only(values.data())) return;
        stand_in_ = backend.allocate(values.size_bytes());
        on_device_ = {static_cast<T*>(stand_in_.get()), values.size()};
        if constexpr (std::is_const_v<T>) backend.copy(stand_in_.get(), values.data(), values.size_bytes());
    }

    Span<T> span() const { return on_device_; }

    /// Waits until the caller's array holds the results.
    void finish() const {
        if (stand_in_) backend_.copy(original_.data(), stand_in_.get(), original_.size_bytes());
        backend_.synchronize();
    }

private:
    const Backend& backend_;
    Span<T> original_;
    Span<T> on_device_;
    std::shared_ptr<void> stand_in_;
};

}  // namespace tetray
