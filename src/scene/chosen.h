#pragma once

#include <numeric>
#include <vector>

#include "core/selection.h"
#include "device/device_array.h"
#include "scene/ids.h"

namespace tetray {

/// Owns a `Selection`, for the host and for the device.
class Chosen {
public:
    explicit Chosen(const Backend& backend) : device_list_(backend) {}

    void choose(IdRange range) {
        list_.clear();
        range_ = range;
    }

    void choose(std::vector<std::uint32_t> list) {
        list_ = std::move(list);
        range_ = {0, static_cast<std::uint32_t>(list_.size())};
        if (!list_.empty()) device_list_.assign(list_);
    }

    /// The numbers in the ranges, less `base`.
    void choose(Span<const IdRange> ranges, std::uint32_t base = 0) {
        if (ranges.size() == 1) return choose(IdRange{ranges[0].first - base, ranges[0].count});
        std::vector<std::uint32_t> list;
        for (const IdRange range : ranges) {
            list.resize(list.size() + range.count);
            std::iota(list.end() - range.count, list.end(), range.first - base);
        }
        choose(std::move(list));
    }

    std::uint32_t size() const { return range_.count; }
    Selection on_host() const { return {list_.empty() ? nullptr : list_.data(), range_.first, range_.count}; }
    Selection on_device() const {
        return {list_.empty() ? nullptr : device_list_.data(), range_.first, range_.count};
    }

private:
    IdRange range_;
    std::vector<std::uint32_t> list_;
    DeviceArray<std::uint32_t> device_list_;
};

}  // namespace tetray
