// Everything that queries read and commits write. A scene has a second frame while someone holds the first.
#pragma once

#include <map>

#include "scene/posed_run.h"
#include "scene/top_tree.h"

namespace tetray {

class SceneFrame {
public:
    /// It starts with all of the contents to catch up with.
    explicit SceneFrame(const Contents& contents);

    /// Only this may be called while others read the frame.
    void fall_behind(Changes& changes) {
        changes_.add(changes);
        ++commits_behind_;
    }

    /// After it throws, the frame is of no more use.
    CommitStats catch_up(Contents& contents, const CommitOptions& options);

    const Device& device() const { return device_; }
    const SceneView& view() const { return view_; }
    Vec3d origin() const { return origin_; }
    double duration() const { return options_.duration; }
    const std::vector<std::shared_ptr<SceneAsset>>& assets() const { return assets_; }
    const std::vector<Material>& materials() const { return materials_; }
    /// Null for a rigid run at full detail.
    const PosedRun* posed_run(std::uint32_t run) const;
    bool is_left_out(std::uint32_t instance) const { return top_tree_.is_left_out(instance); }
    std::size_t bytes() const { return pose_bytes_ + run_views_.bytes() + top_tree_.bytes(); }

private:
    /// Adds the changes that new options and moves bring.
    void follow_options(Contents& contents, const CommitOptions& options);
    /// Returns null if the run needs no poses.
    PosedRun* prepare_run(CommitWork& work, std::uint32_t index);
    void publish(CommitWork& work, std::uint32_t index, const RunView& view);

    Device device_;
    std::vector<std::shared_ptr<SceneAsset>> assets_;
    std::vector<Material> materials_;
    Vec3d origin_{0, 0, 0};
    CommitOptions options_;
    Changes changes_;
    std::size_t commits_behind_ = 0;

    std::map<std::uint32_t, PosedRun> posed_runs_;
    std::size_t pose_bytes_ = 0, tetrahedra_ = 0;
    Column<RunView> run_views_;
    TopTree top_tree_;
    SceneView view_{};
};

}  // namespace tetray
