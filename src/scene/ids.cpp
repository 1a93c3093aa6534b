#include "scene/ids.h"

namespace tetray {

std::vector<IdRange> ranges_of(std::uint32_t wanted, Span<const std::uint32_t> values, IdRange range) {
    std::vector<IdRange> ranges;
    const auto end = values.begin() + range.end();
    for (auto at = values.begin() + range.first; (at = std::find(at, end, wanted)) != end;) {
        const auto first = static_cast<std::uint32_t>(at - values.begin());
        at = std::find_if(at, end, [wanted](std::uint32_t value) { return value != wanted; });
        ranges.push_back({first, static_cast<std::uint32_t>(at - values.begin()) - first});
    }
    return ranges;
}

void IdSet::add(IdRange range) {
    if (range.count == 0) return;
    if (!ranges_.empty() && ranges_.back().first <= range.first && range.first <= ranges_.back().end()) {
        ranges_.back().count = std::max(ranges_.back().end(), range.end()) - ranges_.back().first;
        return;
    }
    ranges_.push_back(range);
    constexpr std::size_t least_backlog = 1024;
    if (ranges_.size() > 2 * merged_ + least_backlog) ranges();
}

void IdSet::add(IdSet& other) {
    for (const IdRange range : other.ranges()) add(range);
}

Span<const IdRange> IdSet::ranges() {
    if (merged_ == ranges_.size()) return ranges_;
    std::ranges::sort(ranges_, {}, &IdRange::first);
    merged_ = ranges_.size();
    for (const IdRange range : std::exchange(ranges_, {})) add(range);
    merged_ = ranges_.size();
    return ranges_;
}

std::vector<IdRange> IdSet::ranges_within(IdRange range) {
    const Span<const IdRange> all = ranges();
    std::vector<IdRange> found;
    for (auto at = std::ranges::upper_bound(all, range.first, {}, &IdRange::end);
         at != all.end() && at->first < range.end(); ++at)
        found.push_back(at->within(range));
    return found;
}

IdRange IdPool::take(std::uint32_t count) {
    const auto best = by_count_.lower_bound({count, 0});
    if (best == by_count_.end() || count == 0) return {std::exchange(end_, end_ + count), count};
    const IdRange gap = close_gap(gaps_.find(best->second));
    give_back({gap.first + count, gap.count - count});
    return {gap.first, count};
}

void IdPool::give_back(IdRange range) {
    if (range.count == 0) return;
    if (const auto next = gaps_.find(range.end()); next != gaps_.end()) range.count += close_gap(next).count;
    if (auto before = gaps_.lower_bound(range.first); before != gaps_.begin()) {
        --before;
        if (before->first + before->second == range.first) {
            const IdRange gap = close_gap(before);
            range = {gap.first, gap.count + range.count};
        }
    }
    if (range.end() == end_) {
        end_ = range.first;
    } else {
        gaps_.emplace(range.first, range.count);
        by_count_.emplace(range.count, range.first);
    }
}

IdRange IdPool::close_gap(std::map<std::uint32_t, std::uint32_t>::iterator gap) {
    const IdRange range{gap->first, gap->second};
    by_count_.erase({range.count, range.first});
    gaps_.erase(gap);
    return range;
}

}  // namespace tetray
