#include "bake/clip_steps.h"

#include <tbb/parallel_for.h>

namespace tetray {
namespace {

std::vector<Vec3> posed_at(const AnimatedMesh& mesh, const Cage* cage, std::uint32_t clip, float time) {
    HostPose pose;
    const Play play{clip, 1, min(time, mesh.clips().durations()[clip])};
    mesh.clips().sample({&play, 1}, pose);
    const RigView rig = mesh.rig();
    std::vector<Vec3> positions(cage != nullptr ? cage->rest_vertices.size() : mesh.rest_positions().size());
    for (std::uint32_t i = 0; i < positions.size(); ++i)
        positions[i] = cage != nullptr ? cage->binding.view().position(pose, i) : rig.position(pose, i);
    return positions;
}

float farthest_move(Span<const Vec3> before, Span<const Vec3> after) {
    float most = 0;
    for (std::size_t i = 0; i < before.size(); ++i) most = max(most, length(after[i] - before[i]));
    return most;
}

}  // namespace

float measure_loop_jump(const AnimatedMesh& mesh, std::uint32_t clip) {
    return farthest_move(posed_at(mesh, nullptr, clip, 0), posed_at(mesh, nullptr, clip, infinity));
}

std::vector<float> measure_clip_steps(const AnimatedMesh& mesh, const Cage* cage, std::uint32_t clip) {
    const float duration = mesh.clips().durations()[clip];
    const auto pose_at = [&](std::size_t step) {
        return posed_at(mesh, cage, clip, static_cast<float>(step) / clip_steps_per_second);
    };
    std::vector<float> chords(clip_step_count(duration));
    constexpr std::size_t steps_per_task = 16;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, chords.size(), steps_per_task),
                      [&](const auto& range) {
                          std::vector<Vec3> before = pose_at(range.begin());
                          for (std::size_t step = range.begin(); step != range.end(); ++step) {
                              std::vector<Vec3> after = pose_at(step + 1);
                              chords[step] = farthest_move(before, after);
                              before = std::move(after);
                          }
                      });
    // A vertex that turns back within a step goes no farther than it does in the steps on either side.
    std::vector<float> steps = chords;
    for (std::size_t i = 0; i + 1 < chords.size(); ++i) {
        steps[i] = max(steps[i], chords[i + 1]);
        steps[i + 1] = max(steps[i + 1], chords[i]);
    }
    return steps;
}

}  // namespace tetray
