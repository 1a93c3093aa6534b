#include "bake/animated_mesh.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "bake/check_model.h"
#include "core/fail.h"
#include "core/packed.h"

namespace tetray {
namespace {

/// A second call changes no bit, so a baked model can be baked again.
void normalize_weights(Rig& rig) {
    // Summing n weights, dividing and summing again rounds each at most 2n - 1 times.
    const float slack = 2 * roundoff * static_cast<float>(rig.influences_per_vertex);
    for (std::size_t first = 0; first < rig.influences.size(); first += rig.influences_per_vertex) {
        const Span<Influence> influences(&rig.influences[first], rig.influences_per_vertex);
        float sum = 0;
        for (const Influence& influence : influences) sum += influence.weight;
        if (sum == 0 || abs(sum - 1) <= slack) continue;
        for (Influence& influence : influences) influence.weight /= sum;
    }
}

}  // namespace

AnimatedMesh::AnimatedMesh(Model model) : model_(std::move(model)) {
    if (model_.name.empty()) model_.name = "model";
    if (model_.materials.empty()) model_.materials.emplace_back();
    check_model(model_);
    normalize_weights(model_.rig);
    clips_ = ClipTable(model_);
    clips_.sample({}, default_pose_);
    tabulate_morphs();
    tabulate_frames();
    pose_at_rest();
}

void AnimatedMesh::tabulate_morphs() {
    const auto for_each_offset = [&](const auto& visit) {
        for (const MorphTarget& target : model_.rig.morph_targets) {
            for (std::size_t i = 0; i < target.position_offsets.size(); ++i) {
                const Vec3 normal = target.normal_offsets.empty() ? Vec3{0, 0, 0} : target.normal_offsets[i];
                if (max_abs(target.position_offsets[i]) == 0 && max_abs(normal) == 0) continue;
                visit(target.first_vertex + i,
                      MorphOffset{target.weight, target.position_offsets[i], normal});
            }
        }
    };
    if (model_.rig.morph_targets.empty()) return;
    morph_starts_.resize(model_.mesh.positions.size() + 1);
    for_each_offset([&](std::size_t vertex, const MorphOffset&) { ++morph_starts_[vertex + 1]; });
    std::partial_sum(morph_starts_.begin(), morph_starts_.end(), morph_starts_.begin());
    morph_offsets_.resize(morph_starts_.back());
    std::vector<std::uint32_t> cursors = morph_starts_;
    for_each_offset(
        [&](std::size_t vertex, const MorphOffset& offset) { morph_offsets_[cursors[vertex]++] = offset; });
}

void AnimatedMesh::tabulate_frames() {
    for (const Clip& clip : model_.clips) {
        for (const Frame& frame : clip.frames) {
            std::ranges::transform(frame.positions, model_.mesh.positions, std::back_inserter(frame_offsets_),
                                   std::minus());
        }
    }
}

void AnimatedMesh::pose_at_rest() {
    const Mesh& mesh = model_.mesh;
    rest_positions_.resize(mesh.positions.size() + 1);
    std::ranges::copy(mesh.positions, rest_positions_.begin());
    if (!model_.rig.influences.empty() || !morph_starts_.empty()) {
        const RigView view = rig();
        const RigPose pose = default_pose_;
        rest_normals_.resize(mesh.normals.size());
        tbb::parallel_for(std::size_t{0}, mesh.positions.size(), [&](std::size_t i) {
            rest_positions_[i] = view.position(pose, i);
            if (!rest_normals_.empty()) rest_normals_[i] = view.normal(pose, i);
        });
        const auto bad =
            std::ranges::find_if_not(rest_positions_, [](Vec3 position) { return is_in_range(position); });
        if (bad != rest_positions_.end()) {
            fail("{}: its joints put vertex {} at ({}, {}, {}), which is not finite or is beyond {}",
                 model_.name, bad - rest_positions_.begin(), bad->x, bad->y, bad->z, max_coordinate);
        }
    }
    auto bounds = PackedBox::empty();
    for (const Triangle& triangle : mesh.triangles) {
        auto box = PackedBox::empty();
        for (const std::uint32_t vertex : triangle) box.grow(load_packed(rest_positions_.data(), vertex));
        bounds.grow(box);
    }
    rest_bounds_ = bounds.unpacked();
}

}  // namespace tetray
