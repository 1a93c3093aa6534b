// Many sensors share one numbering of rays, pixels or slots, in which each has a section.
#pragma once

#include <cstddef>
#include <limits>

#include "tetray/math.h"

namespace tetray {

/// The last item whose `start` is at most `number`. The starts ascend, from at most that.
template <class Item, class Number, class Start>
TETRAY_HD std::size_t section_of(Span<const Item> items, Number number, const Start& start) {
    std::size_t low = 0;
    for (std::size_t count = items.size(); count > 1; count -= count / 2) {
        if (start(items[low + count / 2]) <= number) low += count / 2;
    }
    return low;
}

template <class T>
TETRAY_HD void write_if_wanted(Span<T> channel, std::size_t index, const T& value) {
    if (!channel.empty()) channel[index] = value;
}

}  // namespace tetray
