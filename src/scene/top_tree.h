// The records of all copies on the device, and the tree over them.
#pragma once

#include <set>

#include "scene/chosen.h"
#include "scene/contents.h"

namespace tetray {

class TopTree {
public:
    explicit TopTree(const Backend& backend);

    /// Places the changed copies, and refits, mends or rebuilds the tree.
    void update(Contents& contents, const RunView* runs, double duration, Changes& changes,
                CommitStats& stats);

    SceneView view(double duration) const;
    bool is_left_out(std::uint32_t instance) const { return left_out_.contains(instance); }
    std::size_t bytes() const;

private:
    struct Report {
        TreeReport tree;
        std::uint32_t left_out_count;
    };

    LivingTree tree() const;
    void make_room(const Contents& contents);
    void hear_report();
    void note_left_out(Span<const IdRange> placed);
    void place(Contents& contents, const RunView* runs, double duration, Changes& changes);
    void climb(Climbs climbs, bool follows_insertion = false) const;
    void refit_all() const;
    /// False if that would not do, and the tree must be rebuilt.
    bool insert_strays(std::size_t leaves, CommitStats& stats);
    float inflation() const { return 1 + report_.tree.growth; }
    void rebuild(std::size_t leaves);

    const Backend& backend_;
    DeviceArray<Instance> instances_;
    DeviceArray<InverseTransform> to_objects_;
    DeviceArray<Identity> identities_;
    DeviceArray<RigidSpan> spans_;
    DeviceArray<Box> boxes_;
    DeviceArray<std::uint32_t> homes_, strays_, newly_left_out_;
    DeviceArray<NodeLinks> links_;
    DeviceArray<NodeBounds> bounds_;
    DeviceArray<NodeState> states_;
    DeviceArray<Report> device_report_;
    Chosen chosen_;

    std::vector<std::uint32_t> level_starts_;  ///< As built. Later nodes come after these.
    Report report_{};
    std::set<std::uint32_t> left_out_;
    std::size_t insertions_ = 0, refits_ = 0;  ///< Since the last build.
    bool was_rebuilt_ = false;                 ///< Whether that was not the first.
};

}  // namespace tetray
