#include "core/fail.h"
#include "core/stopwatch.h"
#include "scene/detail.h"
#include "scene/scene_state.h"

namespace tetray {
namespace {

void count(const SceneState& scene, CommitStats& stats) {
    stats.instances = scene.placements.transforms.size();
    stats.bytes = scene.top_tree.bytes();
    for (const Batch& batch : scene.batches) {
        stats.triangles += batch.asset().model().mesh.triangles.size() * batch.size();
        stats.tetrahedra += batch.tetrahedra();
        stats.bytes += batch.bytes();
    }
    for (const auto& [data, resident] : scene.residents) {
        stats.bytes += resident.bytes();
        stats.shading_bytes += resident.shading_bytes();
    }
}

}  // namespace

CommitStats SceneState::commit(const std::optional<Viewpoint>& viewpoint) {
    if (viewpoint) check_viewpoint(*viewpoint);
    const Backend& backend = device.backend();
    CommitStats stats;
    Stopwatch stopwatch;
    const auto run_stage = [&](double& milliseconds, const auto& stage) {
        backend.on_host(stage);
        backend.synchronize();
        milliseconds = stopwatch.lap();
    };

    snapshot.reset();
    run_stage(stats.prepare_ms, [&] {
        for (Batch& batch : batches)
            pending.batches |= batch.prepare(viewpoint, part_of(placements.transforms, batch));
        if (pending.batches) top_tree.upload_batches(batches);
        if (pending.placements) top_tree.upload_placements(placements);
    });
    run_stage(stats.pose_ms, [&] {
        for (Batch& batch : batches) batch.pose(top_tree.transforms());
    });
    run_stage(stats.refit_ms, [&] {
        for (Batch& batch : batches) batch.refit();
    });
    run_stage(stats.top_ms, [&] { top_tree.update(pending.rebuild, stats); });

    pending = {false, false, false};
    snapshot = top_tree.snapshot();
    left_out = stats.left_out;
    count(*this, stats);
    return stats;
}

const Snapshot& SceneState::committed() const {
    if (!snapshot) fail("the scene has edits that are not committed; call commit before a query");
    return *snapshot;
}

}  // namespace tetray
