// How many poses wind and clips need in a frame that lasts.
#pragma once

#include "core/selection.h"
#include "scene/pose_stages.h"
#include "scene/run.h"

namespace tetray {

/// Whether the count is left to measurement.
bool measures_keys(const Motion& motion, const CommitOptions& options);

/// For wind and clips: the count that was asked for, or else the least that leaves no swing unseen between
/// two keys.
std::uint32_t first_key_count(const Run& run, Span<const IdRange> copies, const CommitOptions& options);

/// Judges the errors midway between keys.
class KeyVerdict {
public:
    KeyVerdict(const Run& run, const Asset& asset, KeyTimes times);

    /// `errors` has an entry for each span of each copy.
    void add(Selection copies, Span<const float> errors);

    bool is_met() const { return worst_ <= limit_; }
    /// The present count if more would not help.
    std::uint32_t next_key_count() const;

private:
    bool jumps(std::uint32_t copy, std::uint32_t span) const;

    const Run& run_;
    const AssetData& asset_;
    KeyTimes times_;
    float limit_;
    float worst_ = 0, worst_curable_ = 0;
};

}  // namespace tetray
