#include "scene/top_tree.h"

#include <algorithm>

namespace tetray {

void TopTree::upload_placements(const Placements& placements) {
    Storage& storage = placement_storage_ = Storage(device_);
    place_.batch_of = storage.share(placements.batches);
    place_.transforms = storage.share(placements.transforms);
    place_.masks = storage.share(placements.masks);
    place_.instances = storage.allocate<Instance>(placements.transforms.size());
    place_.boxes = storage.allocate<Box>(placements.transforms.size());
    place_.summary = storage.allocate<CommitSummary>(1).data();
}

void TopTree::upload_batches(Span<const Batch> batches) {
    std::vector<PoseRange> ranges;
    std::vector<MotionView> motions;
    std::vector<Seating> seatings;
    for (const Batch& batch : batches) {
        seatings.push_back(
            {batch.first_instance(), static_cast<std::uint32_t>(ranges.size()), batch.seats()});
        for (const PosedLevel& level : batch.levels()) {
            ranges.push_back(level.range());
            motions.push_back(batch.motion_view(level));
            motions.back().copies = seatings.size() - 1;
        }
    }
    batch_storage_ = Storage(device_);
    place_.ranges = batch_storage_.upload(ranges);
    place_.seatings = batch_storage_.upload(seatings);
    motions_ = batch_storage_.upload(motions);
}

void TopTree::build() {
    std::vector<Box> boxes = to_host<Box>(device_, place_.boxes);
    // A copy that is left out still needs a leaf, for when it comes back.
    std::ranges::replace_if(boxes, [](const Box& box) { return box.is_empty(); }, Box{{0, 0, 0}, {0, 0, 0}});
    topology_ = build_tree(boxes);
    tree_storage_ = Storage(device_);
    links_ = tree_storage_.share(topology_.nodes);
    bounds_ = tree_storage_.allocate<NodeBounds>(links_.size());
}

void TopTree::update(bool rebuild, CommitStats& stats) {
    const Backend& backend = device_.backend();
    backend.set_to_zero(place_.summary, sizeof(CommitSummary));
    backend.for_each(place_.instances.size(), place_);
    if (rebuild) build();
    refit_on(backend, links_, topology_, bounds_, KnownBounds{place_.boxes});
    backend.for_each(1, Summarize{bounds_.data(), place_.summary});

    CommitSummary summary;
    device_.copy(&summary, place_.summary, sizeof summary);
    stats.top_rebuilt = rebuild;
    stats.bounds = summary.bounds;
    root_ = place_.instances.size() == 1 && summary.left_out == 0 ? leaf_flag : 0;
    if (summary.left_out == 0) return;
    const std::vector<Box> boxes = to_host<Box>(device_, place_.boxes);
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].is_empty()) stats.left_out.push_back(i);
    }
}

}  // namespace tetray
