#include "bake/clip_steps.h"

#include <tbb/parallel_for.h>

namespace tetray {

std::vector<float> measure_clip_steps(const AnimatedMesh& mesh, const Cage* cage, std::uint32_t clip) {
    const float duration = mesh.clips().durations()[clip];
    const std::size_t vertex_count =
        cage != nullptr ? cage->rest_vertices.size() : mesh.rest_positions().size();
    const RigView rig = mesh.rig();
    const auto pose_at = [&](std::size_t step) {
        HostPose pose;
        const Play play{clip, 1, min(static_cast<float>(step) / clip_steps_per_second, duration)};
        mesh.clips().sample({&play, 1}, pose);
        std::vector<Vec3> positions(vertex_count);
        for (std::uint32_t i = 0; i < vertex_count; ++i)
            positions[i] = cage != nullptr ? cage->binding.view().position(pose, i) : rig.position(pose, i);
        return positions;
    };
    std::vector<float> chords(clip_step_count(duration));
    constexpr std::size_t steps_per_task = 16;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, chords.size(), steps_per_task),
                      [&](const auto& range) {
                          std::vector<Vec3> before = pose_at(range.begin());
                          for (std::size_t step = range.begin(); step != range.end(); ++step) {
                              std::vector<Vec3> after = pose_at(step + 1);
                              for (std::size_t i = 0; i < vertex_count; ++i)
                                  chords[step] = max(chords[step], length(after[i] - before[i]));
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
