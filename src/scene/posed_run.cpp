#include "scene/posed_run.h"

#include "scene/key_count.h"

namespace tetray {
namespace {

/// Wind and clips change a tree slowly, so it is measured only after one refit in so many.
constexpr std::uint32_t refits_per_measurement = 8;

bool has_budget(const CommitWork& work) {
    return work.shows_last_commit && (work.options.budget.distance > 0 || work.options.budget.pixels > 0);
}

}  // namespace

PosedRun::PosedRun(const Backend& backend, std::uint32_t index, std::uint64_t serial)
    : backend_(&backend),
      index_(index),
      serial_(serial),
      drivers_(backend),
      midway_drivers_(backend),
      seats_(backend),
      measures_(backend),
      device_views_(backend) {}

void PosedRun::prepare(CommitWork& work, const Layout& layout, Seating seating) {
    const Run& own = run(work);
    if (seating.seats.empty()) seating.levels = {{&work.contents.asset_of(own).resident, layout}};
    const bool has_new_seats = seating.seats != seating_.seats;
    seating_ = std::move(seating);
    if (has_new_seats) {
        seats_.assign(seating_.seats);
        work.changes.records.add(own.ids);
    }
    tetrahedra_ = 0;
    const auto add_tetrahedra = [&](std::uint32_t level, std::size_t copies) {
        const Cage* cage = seating_.levels[level].layout.cage;
        tetrahedra_ += cage != nullptr ? copies * cage->tetrahedra.size() : 0;
    };
    if (seating_.seats.empty()) add_tetrahedra(0, own.live);
    for (std::uint32_t level = 0; level < seating_.levels.size(); ++level)
        add_tetrahedra(level, seating_.levels[level].posers.size());

    // Poses that are to be kept need the keys that they have.
    const std::vector<IdRange> edited = work.changes.poses.ranges_within(own.ids);
    const bool keeps_poses = std::exchange(duration_, work.options.duration) == work.options.duration &&
                             (has_budget(work) || edited != std::vector{own.ids});
    if (!edited.empty() || levels_.empty()) {
        const std::uint32_t wanted =
            first_key_count(own, work.contents.copies_of(index_, own.ids), work.options);
        // Given joints or vertices decide the count, for a wind on top of them too.
        const std::uint32_t least =
            work.options.duration != 0 && own.motion.given_keys > 1 ? own.motion.given_keys : wanted;
        work.stats.lacks_keys |= least < wanted;
        keys_ = keeps_poses && measures_keys(own.motion, work.options) ? std::max(keys_, least) : least;
    }
    has_old_poses_ = !make_room(work) && !has_new_seats;
    choose_copies(work, has_old_poses_ ? Span(edited) : Span(&own.ids, 1));
}

bool PosedRun::make_room(CommitWork& work) {
    const Run& own = run(work);
    bool is_lost = drivers_.prepare(own, work.contents.asset_of(own), keys_);
    while (levels_.size() > seating_.levels.size()) levels_.pop_back();
    while (levels_.size() < seating_.levels.size()) levels_.emplace_back(*backend_);
    for (std::size_t i = 0; i < levels_.size(); ++i) {
        const auto& [resident, layout, posers] = seating_.levels[i];
        is_lost |=
            levels_[i].seat(*resident, layout, seating_.seats.empty() ? own.ids.count : posers.size(), keys_);
    }
    return is_lost;
}

void PosedRun::choose_copies(CommitWork& work, Span<const IdRange> edited) {
    const Run& own = run(work);
    std::vector<IdRange> ranges;
    for (const IdRange range : edited)
        std::ranges::copy(work.contents.copies_of(index_, range), std::back_inserter(ranges));
    for (std::size_t i = 0; i < levels_.size(); ++i) {
        PosedLevel& level = levels_[i];
        if (ranges.empty() || !level.is_posed()) {
            level.copies.choose(IdRange{});
            level.places.choose(IdRange{});
        } else if (seating_.seats.empty()) {
            level.copies.choose(ranges, own.ids.first);
            level.places.choose(ranges, own.ids.first);
        } else {
            level.copies.choose(seating_.levels[i].posers);
            level.places.choose(IdRange{0, level.copies.size()});
        }
    }
}

KeyTimes PosedRun::key_times(const CommitWork& work) const {
    return {keys_, 0, keys_ > 1 ? work.options.duration / (keys_ - 1) : 0};
}

void PosedRun::pose(CommitWork& work) {
    const Run& own = run(work);
    for (;;) {
        for (PosedLevel& level : levels_) {
            if (level.copies.size() == 0) continue;
            drivers_.aim(work.contents, own, level.copies, key_times(work), work.options.duration);
            // A shared pose is seen from many distances, and costs little.
            if (has_old_poses_ && has_budget(work) && !seating_.shares_poses) skip_within_budget(work, level);
            const PoseVertices stage{level.sitting(own.motion, drivers_.view(),
                                                   own.inputs ? own.inputs->vertices.data() : nullptr)};
            backend_->for_each(stage.size(), stage);
        }
        const std::uint32_t keys = measures_keys(own.motion, work.options) ? judge_keys(work) : keys_;
        if (keys == keys_) return;
        keys_ = keys;
        make_room(work);
        has_old_poses_ = false;
        choose_copies(work, {&own.ids, 1});
    }
}

std::vector<float> PosedRun::measure_drift(CommitWork& work, const PosedLevel& level, const Drivers& drivers,
                                           bool is_midway) {
    const Run& own = run(work);
    MeasureDrift stage{
        level.sitting(own.motion, drivers.view(), own.inputs ? own.inputs->vertices.data() : nullptr),
        is_midway};
    measures_.resize(std::size_t{level.copies.size()} * stage.times());
    backend_->set_to_zero(measures_.data(), measures_.span().size_bytes());
    stage.squares = reinterpret_cast<std::uint32_t*>(measures_.data());
    backend_->for_each(stage.size(), stage);
    std::vector<float> drifts = measures_.download();
    for (float& drift : drifts) drift = std::sqrt(drift);
    return drifts;
}

void PosedRun::skip_within_budget(CommitWork& work, PosedLevel& level) {
    const Run& own = run(work);
    const std::vector<float> drifts = measure_drift(work, level, drivers_, false);
    Viewpoint viewpoint = work.options.viewpoint.value_or(Viewpoint{});
    viewpoint.max_pixels = work.options.budget.pixels;
    measures_.resize(level.copies.size());
    backend_->for_each(level.copies.size(),
                       FindAllowances{level.copies.on_device(), level.places.on_device(), level.forest(),
                                      work.contents.placements_on_device(work.options.duration),
                                      own.ids.first, work.contents.asset_of(own).asset.model().origin,
                                      work.options.budget.distance, viewpoint, measures_.data()});
    const std::vector<float> allowances = measures_.download();

    std::vector<std::uint32_t> copies, places;
    for (std::size_t entry = 0; entry < allowances.size(); ++entry) {
        const std::uint32_t copy = level.copies.on_host()[entry];
        if (std::ranges::max(Span(drifts).subspan(entry * keys_, keys_)) <= allowances[entry]) {
            work.put_off.poses.add({own.ids.first + copy, 1});
            work.put_off.runs.add({index_, 1});
            ++work.stats.skipped;
        } else {
            copies.push_back(copy);
            places.push_back(level.places.on_host()[entry]);
        }
    }
    level.copies.choose(std::move(copies));
    level.places.choose(std::move(places));
}

std::uint32_t PosedRun::judge_keys(CommitWork& work) {
    const Run& own = run(work);
    SceneAsset& asset = work.contents.asset_of(own);
    KeyVerdict verdict(own, asset.asset, key_times(work));
    midway_drivers_.prepare(own, asset, keys_ - 1);
    for (const PosedLevel& level : levels_) {
        if (level.copies.size() == 0) continue;
        midway_drivers_.aim(work.contents, own, level.copies, key_times(work).midway(),
                            work.options.duration);
        verdict.add(level.copies.on_host(), measure_drift(work, level, midway_drivers_, true));
    }
    const std::uint32_t next = verdict.next_key_count();
    work.stats.lacks_keys |= next == keys_ && !verdict.is_met();
    return next;
}

void PosedRun::refit(CommitWork& work) {
    const Run& own = run(work);
    const bool is_unforeseen = own.motion.given || own.motion.rig == RigSource::joints;
    bool has_refitted = false;
    for (PosedLevel& level : levels_) {
        const Selection copies = level.copies.on_host();
        if (copies.count == 0) continue;
        has_refitted = true;
        level.refit();
        if (is_unforeseen || refits_ % refits_per_measurement == 0)
            work.stats.trees_rebuilt += level.mend_trees();
        work.stats.posed += copies.count;
        work.stats.keys = std::max(work.stats.keys, keys_);
        if (!seating_.seats.empty()) {
            work.changes.boxes.add(own.ids);
        } else if (copies.list == nullptr) {
            work.changes.boxes.add({own.ids.first + copies.first, copies.count});
        } else {
            for (std::uint32_t i = 0; i < copies.count; ++i)
                work.changes.boxes.add({own.ids.first + copies[i], 1});
        }
    }
    refits_ += has_refitted ? 1 : 0;
}

RunView PosedRun::publish(CommitWork& work) {
    const Run& own = run(work);
    std::vector<LevelView> views;
    views.reserve(levels_.size());
    for (const PosedLevel& level : levels_) {
        views.push_back(level.view(own.motion, drivers_.view()));
        views.back().motion.asset = own.asset;
    }
    const auto reads_alike = [](const LevelView& a, const LevelView& b) {
        const auto parts = [](const LevelView& view) {
            const DriversView& drivers = view.motion.drivers;
            return std::tuple(view.geometry, view.forest.links, view.forest.bounds, view.vertices, view.keys,
                              view.motion.has_given_vertices, drivers.sways, drivers.wind_keys,
                              drivers.rig_keys, drivers.rig_poses.joints, drivers.rig_poses.morph_weights,
                              drivers.rig_poses.frames, drivers.rig_poses.frames_per_copy);
        };
        return parts(a) == parts(b);
    };
    if (!std::ranges::equal(views, views_, reads_alike)) {
        views_ = std::move(views);
        device_views_.assign(views_);
        work.changes.records.add(own.ids);
    }
    return {device_views_.data(), seating_.seats.empty() ? nullptr : seats_.data(), own.ids.first,
            work.contents.asset_of(own).asset.model().origin};
}

std::size_t PosedRun::bytes() const {
    std::size_t sum = drivers_.bytes() + midway_drivers_.bytes() + seats_.bytes() + device_views_.bytes();
    for (const PosedLevel& level : levels_) sum += level.bytes();
    return sum;
}

}  // namespace tetray
