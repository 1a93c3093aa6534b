#include "scene/scene_state.h"

#include "core/fail.h"

namespace tetray {
namespace {

/// A frame that nobody holds is freed after so many commits without use.
constexpr std::uint64_t idle_commits = 16;

void check_options(const CommitOptions& options) {
    constexpr double least_duration = 1e-12, most_duration = 1e9;
    if (options.duration != 0)
        check_between<double>("the frame's duration", options.duration, least_duration, most_duration);
    if (options.keys != 0) check_between("the number of keys", options.keys, 2U, max_keys);
    check_between<float>("budget: distance", options.budget.distance, 0, max_coordinate);
    check_between<float>("budget: pixels", options.budget.pixels, 0, max_coordinate);
    if (options.budget.pixels > 0 && !options.viewpoint) fail("a budget in pixels needs a viewpoint");
    if (!options.viewpoint) return;
    const Viewpoint& viewpoint = *options.viewpoint;
    if (!is_in_range(viewpoint.eye) || !is_in_range(viewpoint.forward))
        fail("viewpoint: eye and forward must be finite and within {}", max_coordinate);
    check_between<float>("viewpoint: pixel_size", viewpoint.pixel_size, 0, max_coordinate);
    check_between<float>("viewpoint: half_diagonal", viewpoint.half_diagonal, 0, max_coordinate);
    check_between<float>("viewpoint: max_pixels", viewpoint.max_pixels, 0, max_coordinate);
}

}  // namespace

SceneState::~SceneState() {
    if (running_.valid()) running_.wait();
}

void SceneState::wait_for_commit() {
    std::unique_lock lock(mutex_);
    commit_ended_.wait(lock, [&] { return !is_committing_; });
}

CommitStats SceneState::commit(const CommitOptions& options) {
    check_options(options);
    read([&](Contents& /*contents*/) { begin_commit(true); });
    return finish_commit(options);
}

std::shared_future<CommitStats> SceneState::commit_async(const CommitOptions& options) {
    check_options(options);
    return read([&](Contents& /*contents*/) {
        begin_commit(false);
        try {
            return running_ =
                       std::async(std::launch::async, [this, options] { return finish_commit(options); });
        } catch (...) {
            end_commit(nullptr);
            throw;
        }
    });
}

void SceneState::begin_commit(bool may_reuse) {
    const std::scoped_lock lock(mutex_);
    is_committing_ = true;
    if (!may_reuse) return;
    const std::weak_ptr<const SceneFrame> held = newest_;
    newest_.reset();
    newest_ = held.lock();
}

std::shared_ptr<SceneState::Slot> SceneState::take_free_slot() {
    ++commit_count_;
    // The slots lie in the order of their use, so the last free one has the least to catch up with.
    const auto is_free = [](const std::shared_ptr<Slot>& slot) { return !slot->is_lent; };
    const auto found = std::find_if(slots_.rbegin(), slots_.rend(), is_free);
    std::shared_ptr<Slot> slot = found != slots_.rend() ? *found : std::make_shared<Slot>(contents_);
    // A snapshot keeps its own frame alive.
    std::erase_if(slots_, [&](const auto& other) {
        return other == slot || other->last_commit + idle_commits < commit_count_;
    });
    slot->last_commit = commit_count_;
    return slot;
}

CommitStats SceneState::finish_commit(const CommitOptions& options) try {
    std::shared_ptr<Slot> slot;
    CommitStats stats = device().backend().on_host([&] {
        Changes changes = contents_.take_changes();
        for (const auto& each : slots_) each->frame.fall_behind(changes);
        slot = take_free_slot();
        return slot->frame.catch_up(contents_, options);
    });
    slots_.push_back(slot);

    stats.instances = contents_.live_copies();
    stats.triangles = contents_.triangles();
    stats.bytes = contents_.bytes();
    for (const auto& each : slots_) stats.bytes += each->frame.bytes();
    for (const auto& asset : contents_.assets().all()) {
        if (!asset) continue;
        stats.bytes += asset->resident.bytes();
        stats.shading_bytes += asset->resident.shading_bytes();
    }
    slot->is_lent = true;
    end_commit({&slot->frame, [slot](const SceneFrame* /*frame*/) { slot->is_lent = false; }});
    return stats;
} catch (...) {
    end_commit(nullptr);
    throw;
}

void SceneState::end_commit(std::shared_ptr<const SceneFrame> frame) {
    const std::scoped_lock lock(mutex_);
    has_edits_ = frame == nullptr;
    if (frame) newest_ = std::move(frame);
    is_committing_ = false;
    commit_ended_.notify_all();
}

std::shared_ptr<const SceneFrame> SceneState::committed_frame() {
    std::unique_lock lock(mutex_);
    commit_ended_.wait(lock, [&] { return !is_committing_; });
    if (has_edits_) fail("the scene has edits that are not committed; call commit before a query");
    return newest_;
}

std::shared_ptr<const SceneFrame> SceneState::newest_frame() {
    std::unique_lock lock(mutex_);
    commit_ended_.wait(lock, [&] { return newest_ || !is_committing_; });
    if (!newest_) fail("the scene has no finished frame; call commit before taking a snapshot");
    return newest_;
}

}  // namespace tetray
