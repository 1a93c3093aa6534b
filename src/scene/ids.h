// Ranges of numbers: sets of them, and their reuse.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "tetray/math.h"

namespace tetray {

struct IdRange {
    std::uint32_t first = 0, count = 0;

    std::uint32_t end() const { return first + count; }

    IdRange within(IdRange other) const {
        const std::uint32_t begin = std::max(first, other.first);
        return {begin, std::max(std::min(end(), other.end()), begin) - begin};
    }

    template <class T>
    Span<T> of(Span<T> all) const {
        return all.subspan(first, count);
    }

    friend bool operator==(const IdRange&, const IdRange&) = default;
};

/// The longest ranges within `range` whose entries in `values` are `wanted`.
std::vector<IdRange> ranges_of(std::uint32_t wanted, Span<const std::uint32_t> values, IdRange range);

class IdSet {
public:
    void add(IdRange range);
    void add(IdSet& other);
    void clear() { *this = {}; }
    bool is_empty() const { return ranges_.empty(); }

    /// Ascending, and apart from each other.
    Span<const IdRange> ranges();
    std::vector<IdRange> ranges_within(IdRange range);

private:
    std::vector<IdRange> ranges_;
    std::size_t merged_ = 0;  ///< So many of them, from the first on, are as `ranges` gives them.
};

/// Hands out the smallest gap that fits, or else new numbers.
class IdPool {
public:
    IdRange take(std::uint32_t count);
    void give_back(IdRange range);

    /// Above every number that is out.
    std::uint32_t end() const { return end_; }

private:
    IdRange close_gap(std::map<std::uint32_t, std::uint32_t>::iterator gap);

    std::map<std::uint32_t, std::uint32_t> gaps_;                 ///< Each one's count, by its first.
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_count_;  ///< The same pairs, the other way round.
    std::uint32_t end_ = 0;
};

/// Items that keep their indices. A removed one becomes `T{}`, and a later one takes its place.
template <class T>
class Slots {
public:
    std::uint32_t add(T item) {
        const std::uint32_t index = indices_.take(1).first;
        if (index == items_.size()) items_.emplace_back();
        items_[index] = std::move(item);
        return index;
    }

    void remove(std::uint32_t index) {
        items_[index] = {};
        indices_.give_back({index, 1});
    }

    std::uint32_t size() const { return items_.size(); }
    T& operator[](std::uint32_t index) { return items_[index]; }
    const T& operator[](std::uint32_t index) const { return items_[index]; }
    const std::vector<T>& all() const { return items_; }

private:
    std::vector<T> items_;
    IdPool indices_;
};

}  // namespace tetray
