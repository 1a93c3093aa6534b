// The records of all copies on the device, and the tree over them.
#pragma once

#include <optional>
#include <vector>

#include "scene/batch.h"

namespace tetray {

/// Where each copy stands, as the caller gave it.
struct Placements {
    std::vector<Transform> transforms;
    std::vector<std::uint32_t> masks;
    std::vector<std::uint32_t> batches;
};

/// What queries read. It is fixed from one commit to the next.
struct Snapshot {
    SceneView scene;
    Span<const Transform> transforms;
    Span<const MotionView> motions;
};

class TopTree {
public:
    explicit TopTree(const Device& device)
        : device_(device), placement_storage_(device), batch_storage_(device), tree_storage_(device) {}

    void upload_placements(const Placements& placements);
    void upload_batches(Span<const Batch> batches);
    Span<const Transform> transforms() const { return place_.transforms; }

    /// Follows the copies' new poses with a refit, or with a new tree. Fills in the bounds and problems.
    void update(bool rebuild, CommitStats& stats);

    Snapshot snapshot() const {
        return {{links_.data(), bounds_.data(), place_.instances, root_}, place_.transforms, motions_};
    }
    std::size_t bytes() const {
        return placement_storage_.bytes() + batch_storage_.bytes() + tree_storage_.bytes();
    }

private:
    void build();

    Device device_;
    Storage placement_storage_;
    Storage batch_storage_;
    Storage tree_storage_;
    PlaceInstances place_{};
    Span<const MotionView> motions_;
    Topology topology_;
    Span<const NodeLinks> links_;
    Span<NodeBounds> bounds_;
    Link root_ = 0;
};

}  // namespace tetray
