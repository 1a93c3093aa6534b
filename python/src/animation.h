// Python's `AnimatedScene`.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "scenes.h"
#include "tetray/animated_scene.h"
#include "tetray/error.h"

namespace tetray::python {

class HeldAnimation final : public HeldScene {
public:
    /// `AnimatedScene` serves one thread at a time.
    struct Guarded {
        AnimatedScene animated;
        std::mutex mutex;
        std::atomic<std::thread::id> scanning_thread;

        Guarded(const SceneDescription& description, const Device& device) : animated(description, device) {}
    };

    // The scene is not itself const, and Python may edit it as any other.
    HeldAnimation(const std::shared_ptr<Guarded>& guarded, nb::object own_description)
        : HeldScene({guarded, const_cast<Scene*>(&guarded->animated.scene())}),
          description(std::move(own_description)),
          guarded_(guarded) {
        lighting = nb::cast<const SceneDescription&>(description).lighting;
    }

    /// Returns `work(animated)`, under the terms of `interruptibly`.
    template <class Work>
    auto run(Work work) {
        wait_for_turn();
        return interruptibly(
            [guarded = guarded_, work] {
                const std::scoped_lock lock(guarded->mutex);
                return std::invoke(work, guarded->animated);
            },
            {}, &commit);
    }

    /// Calls `work(animated)` on this thread, as work that reports its progress must be.
    void scan(const Call& call, double time, const std::function<void(AnimatedScene&)>& work) {
        // The first commit may bake, which reports nothing.
        if (!has_scanned_) run([time](AnimatedScene& animated) { animated.pose(time); });
        has_scanned_ = true;
        wait_for_turn();
        call.run([&] {
            const std::scoped_lock lock(guarded_->mutex);
            guarded_->scanning_thread = std::this_thread::get_id();
            const auto end = [](Guarded* guarded) { guarded->scanning_thread = std::thread::id(); };
            const std::unique_ptr<Guarded, decltype(end)> scanning(guarded_.get());
            work(guarded_->animated);
        });
    }

    const nb::object description;

private:
    void wait_for_turn() {
        if (guarded_->scanning_thread == std::this_thread::get_id())
            throw Error("a scene cannot be posed from inside its own scan");
        settle();
    }

    std::shared_ptr<Guarded> guarded_;
    bool has_scanned_ = false;
};

void define_scans(nb::class_<HeldAnimation, HeldScene>& type);

}  // namespace tetray::python
