#include "bake/fit/probes.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace tetray::fit {
namespace {

using Points = Vector3<Packed>;

template <class View>
Points in_each_pose(const View& view, const PoseBlock& block, std::uint32_t vertex) {
    const auto at = [&](int lane) { return view.position(block.poses[lane], vertex); };
    const Vec3 a = at(0), b = at(1), c = at(2), d = at(3);
    return {Packed{a.x, b.x, c.x, d.x}, Packed{a.y, b.y, c.y, d.y}, Packed{a.z, b.z, c.z, d.z}};
}

Points residual(const Probe& probe, const std::array<Points, 4>& corners, const PoseBlock& block) {
    const auto times = [](const Points& p, float w) { return Points{p.x * w, p.y * w, p.z * w}; };
    Points sum = times(corners[0], probe.weights[0]);
    for (int i = 1; i < 4; ++i) sum += times(corners[i], probe.weights[i]);
    for (int i = 0; i < 3; ++i) sum = sum - times(block.positions[probe.mesh_vertices[i]], probe.source[i]);
    return sum;
}

void keep_worse(Worst& worst, const Worst& other) {
    if (other.distance > worst.distance || (other.distance == worst.distance && other.pose < worst.pose))
        worst = other;
}

/// What one thread has found.
struct Findings {
    std::vector<Worst> worst;
    std::vector<Points> cage;
    PoseBlock own_block;

    void measure(Span<const Patch> patches, const BindingView& binding, const PoseBlock& block) {
        worst.resize(patches.size());
        cage.resize(binding.starts.size() - 1);
        for (std::uint32_t i = 0; i < cage.size(); ++i) cage[i] = in_each_pose(binding, block, i);
        for (std::size_t i = 0; i < patches.size(); ++i) {
            const auto [a, b, c, d] = patches[i].vertices;
            const std::array corners{cage[a], cage[b], cage[c], cage[d]};
            Packed squares{};
            for (const Probe& probe : patches[i].probes) {
                const Points error = residual(probe, corners, block);
                // A NaN counts as infinity.
                squares = max(squares, min(dot(error, error), Packed{} + infinity));
            }
            for (int lane = 0; lane < PoseBlock::size; ++lane)
                keep_worse(worst[i], {std::sqrt(squares[lane]), block.numbers[lane]});
        }
    }
};

/// `block_of(i, scratch)` gives each block.
template <class BlockOf>
std::vector<Worst> measure_blocks(Span<const Patch> patches, const Binding& binding, std::size_t count,
                                  const BlockOf& block_of) {
    tbb::enumerable_thread_specific<Findings> threads;
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        Findings& own = threads.local();
        own.measure(patches, binding.view(), block_of(i, own.own_block));
    });
    std::vector<Worst> worst(patches.size());
    for (const Findings& own : threads) {
        for (std::size_t i = 0; i < worst.size(); ++i) keep_worse(worst[i], own.worst[i]);
    }
    return worst;
}

}  // namespace

void PoseBlock::load(const Trials& trials, Span<const std::uint32_t> chosen) {
    for (std::size_t lane = 0; lane < size; ++lane) {
        numbers[lane] = chosen[std::min(lane, chosen.size() - 1)];
        trials.pose(numbers[lane], poses[lane]);
    }
    const RigView rig = trials.mesh().rig();
    positions.resize(rig.bind_positions.size());
    for (std::uint32_t i = 0; i < positions.size(); ++i) positions[i] = in_each_pose(rig, *this, i);
}

std::vector<Worst> measure(Span<const Patch> patches, const Binding& binding, Span<const PoseBlock> blocks) {
    return measure_blocks(patches, binding, blocks.size(),
                          [&](std::size_t i, PoseBlock&) -> const PoseBlock& { return blocks[i]; });
}

std::vector<Worst> measure(Span<const Patch> patches, const Binding& binding, const Trials& trials,
                           std::size_t first_pose) {
    std::vector<std::uint32_t> poses(trials.size() - first_pose);
    std::iota(poses.begin(), poses.end(), first_pose);
    return measure_blocks(patches, binding, (poses.size() + PoseBlock::size - 1) / PoseBlock::size,
                          [&](std::size_t i, PoseBlock& scratch) -> const PoseBlock& {
                              scratch.load(trials, Span(poses).subspan(i * PoseBlock::size));
                              return scratch;
                          });
}

std::vector<Vec3> residuals(const Patch& patch, const Binding& binding, Span<const PoseBlock> blocks,
                            std::uint32_t pose) {
    const auto found = std::ranges::find_if(
        blocks, [&](const PoseBlock& b) { return std::ranges::count(b.numbers, pose) != 0; });
    if (found == blocks.end()) return {};
    const PoseBlock& block = *found;
    const auto lane = std::ranges::find(block.numbers, pose) - block.numbers.begin();
    std::array<Points, 4> corners;
    for (int i = 0; i < 4; ++i) corners[i] = in_each_pose(binding.view(), block, patch.vertices[i]);
    std::vector<Vec3> result;
    for (const Probe& probe : patch.probes) {
        const Points error = residual(probe, corners, block);
        result.push_back({error.x[lane], error.y[lane], error.z[lane]});
    }
    return result;
}

}  // namespace tetray::fit
