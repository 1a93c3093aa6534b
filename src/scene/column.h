// An array that is edited from the host or from the device, and read on either. Only what is out of date
// moves.
#pragma once

#include <cstring>
#include <vector>

#include "device/device_array.h"
#include "scene/ids.h"

namespace tetray {

/// Limits a write to the items whose entry in `owners` is `owner`; to all if that is null.
struct Ownership {
    const std::uint32_t* owners = nullptr;
    std::uint32_t owner = 0;
};

/// One item for each word that is written.
struct CopyWords {
    const std::uint32_t* source;  ///< Null for zeros.
    std::uint32_t* destination;
    std::uint32_t words_per_item, source_stride;
    Ownership ownership;
    bool has_indices = false;  ///< Whether each source item ends with a word that says where it goes.

    TETRAY_HD void operator()(std::size_t word) const {
        const std::size_t item = word / words_per_item, part = word - item * words_per_item;
        if (ownership.owners != nullptr && ownership.owners[item] != ownership.owner) return;
        const std::size_t place = has_indices ? source[item * source_stride + words_per_item] : item;
        destination[place * words_per_item + part] =
            source != nullptr ? source[item * source_stride + part] : 0;
    }
};

template <class T>
class Column {
public:
    explicit Column(const Backend& backend) : backend_(&backend), device_(backend), scratch_(backend) {}

    std::size_t size() const { return host_.size(); }
    std::size_t bytes() const { return backend_->is_host() ? size() * sizeof(T) : device_.bytes(); }

    void grow(std::size_t size, const T& value = {}) {
        if (size <= host_.size()) return;
        if (!backend_->is_host()) device_.grow(size);
        const auto known = static_cast<std::uint32_t>(host_.size());
        host_.resize(size, value);
        overwrite({known, static_cast<std::uint32_t>(size) - known});
    }

    /// The caller must write all of it.
    Span<T> overwrite(IdRange range) {
        if (!backend_->is_host()) newer_on_host_.add(range);
        return range.of(Span(host_));
    }

    /// Takes every `stride`th item from device memory, or zeros from null.
    void write_from_device(IdRange range, const T* source, std::uint32_t stride, Ownership ownership) {
        on_device();
        if (ownership.owners != nullptr) ownership.owners += range.first;
        backend_->for_each(
            std::size_t{range.count} * words,
            CopyWords{reinterpret_cast<const std::uint32_t*>(source),
                      device_words() + std::size_t{range.first} * words, words, stride * words, ownership});
        backend_->synchronize();
        newer_on_device_.add(range);
    }

    Span<const T> on_host() {
        if (newer_on_device_.is_empty()) return host_;
        on_device();
        for (const IdRange range : newer_on_device_.ranges())
            backend_->copy(&host_[range.first], device_.data() + range.first, range.count * sizeof(T));
        newer_on_device_.clear();
        return host_;
    }

    /// Null while it is empty.
    const T* on_device() {
        if (backend_->is_host()) return host_.empty() ? nullptr : host_.data();
        // A copy of its own costs a range about as much as so many bytes do.
        constexpr std::size_t bytes_per_copy = 16 << 10;
        std::vector<std::uint32_t> gathered;
        const Span<const IdRange> ranges = newer_on_host_.ranges();
        for (const IdRange range : ranges) {
            if (ranges.size() == 1 || range.count * sizeof(T) >= bytes_per_copy) {
                backend_->copy(device_.data() + range.first, &host_[range.first], range.count * sizeof(T));
                continue;
            }
            for (std::uint32_t i = range.first; i < range.end(); ++i) {
                gathered.resize(gathered.size() + words + 1, i);
                std::memcpy(&gathered[gathered.size() - words - 1], &host_[i], sizeof(T));
            }
        }
        if (!gathered.empty()) {
            backend_->for_each(
                gathered.size() / (words + 1) * words,
                CopyWords{scratch_.assign(gathered), device_words(), words, words + 1, {}, true});
        }
        newer_on_host_.clear();
        return device_.data();
    }

private:
    static constexpr std::uint32_t words = sizeof(T) / 4;

    std::uint32_t* device_words() const { return reinterpret_cast<std::uint32_t*>(device_.data()); }

    const Backend* backend_;
    std::vector<T> host_;
    DeviceArray<T> device_;
    DeviceArray<std::uint32_t> scratch_;
    IdSet newer_on_host_, newer_on_device_;  ///< Where both have an item, the host's is the newer.
};

}  // namespace tetray
