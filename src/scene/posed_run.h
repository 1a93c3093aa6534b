// One run's poses in one frame.
#pragma once

#include <vector>

#include "scene/drivers.h"
#include "scene/posed_level.h"
#include "scene/seating.h"

namespace tetray {

/// What the stages of one commit share.
struct CommitWork {
    Contents& contents;
    const CommitOptions& options;
    Changes& changes;  ///< What the frame has to catch up with. Posing adds to its placements.
    Changes& put_off;  ///< What the next commit must look at again.
    CommitStats& stats;
    bool shows_last_commit;  ///< Otherwise its poses are older than those last seen, and none may be kept.
};

class PosedRun {
public:
    PosedRun(const Backend& backend, std::uint32_t index, std::uint64_t serial);

    std::uint64_t serial() const { return serial_; }

    /// The stages of a commit, in order. They do nothing for copies that are up to date.
    void prepare(CommitWork& work, const Layout& layout, Seating seating);
    void pose(CommitWork& work);
    void refit(CommitWork& work);
    RunView publish(CommitWork& work);

    const PosedLevel& level_of(std::size_t copy) const { return levels_[level_number(copy)]; }
    std::uint32_t level_number(std::size_t copy) const {
        return seating_.seats.empty() ? 0 : seating_.seats[copy].level;
    }
    std::size_t tetrahedra() const { return tetrahedra_; }
    std::size_t bytes() const;

private:
    const Run& run(const CommitWork& work) const { return work.contents.runs()[index_]; }
    KeyTimes key_times(const CommitWork& work) const;

    /// Returns whether the poses that it held are lost.
    bool make_room(CommitWork& work);
    void choose_copies(CommitWork& work, Span<const IdRange> edited);
    /// For each chosen copy, and each of its keys or spans.
    std::vector<float> measure_drift(CommitWork& work, const PosedLevel& level, const Drivers& drivers,
                                     bool is_midway);
    void skip_within_budget(CommitWork& work, PosedLevel& level);
    /// The count to pose again with, or the present one.
    std::uint32_t judge_keys(CommitWork& work);

    const Backend* backend_;
    std::uint32_t index_;
    std::uint64_t serial_;
    Seating seating_;
    std::uint32_t keys_ = 1;
    double duration_ = 0;
    bool has_old_poses_ = false;
    std::uint32_t refits_ = 0;
    std::size_t tetrahedra_ = 0;

    Drivers drivers_, midway_drivers_;
    std::vector<PosedLevel> levels_;
    DeviceArray<Seat> seats_;
    DeviceArray<float> measures_;
    std::vector<LevelView> views_;
    DeviceArray<LevelView> device_views_;
};

}  // namespace tetray
