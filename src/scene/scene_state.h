// What a `Scene` and its `Copies` share: the contents, the frames, and who may touch which when.
#pragma once

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <vector>

#include "scene/scene_frame.h"

namespace tetray {

class SceneState {
public:
    explicit SceneState(const Device& device) : contents_(device) {}
    SceneState(const SceneState&) = delete;
    SceneState& operator=(const SceneState&) = delete;
    ~SceneState();

    const Device& device() const { return contents_.device(); }

    /// Calls `function(contents)` once no commit is running.
    template <class Function>
    auto read(const Function& function) {
        const std::scoped_lock turn(turn_mutex_);
        wait_for_commit();
        return function(contents_);
    }

    /// The same for a function that changes them, unless it throws.
    template <class Function>
    void edit(const Function& function) {
        read([&](Contents& contents) {
            function(contents);
            has_edits_ = true;
        });
    }

    CommitStats commit(const CommitOptions& options);
    std::shared_future<CommitStats> commit_async(const CommitOptions& options);

    /// The frame of the last commit that was started. Throws on uncommitted edits.
    std::shared_ptr<const SceneFrame> committed_frame();
    std::shared_ptr<const SceneFrame> newest_frame();

private:
    struct Slot {
        SceneFrame frame;
        std::atomic<bool> is_lent = false;
        std::uint64_t last_commit = 0;

        explicit Slot(const Contents& contents) : frame(contents) {}
    };

    void wait_for_commit();
    /// With `may_reuse`, the newest frame is overwritten unless someone else holds it.
    void begin_commit(bool may_reuse);
    CommitStats finish_commit(const CommitOptions& options);
    std::shared_ptr<Slot> take_free_slot();
    void end_commit(std::shared_ptr<const SceneFrame> frame);

    std::mutex turn_mutex_;  ///< Held by whoever uses the contents, but for a commit.
    Contents contents_;
    std::vector<std::shared_ptr<Slot>> slots_;
    std::uint64_t commit_count_ = 0;
    std::shared_future<CommitStats> running_;
    std::atomic<bool> has_edits_ = true;

    std::mutex mutex_;  ///< Guards the members below.
    std::condition_variable commit_ended_;
    bool is_committing_ = false;
    std::shared_ptr<const SceneFrame> newest_;
};

}  // namespace tetray
