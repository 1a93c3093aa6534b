#include "bake/fit/rig_fit.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace tetray::fit {
namespace {

constexpr std::size_t first_watched = 32;
constexpr std::size_t watched_per_check = 24;

/// A cell is split if the mean errors of two of its components differ by this share of its largest.
constexpr float least_gap = 0.1F;

std::vector<Patch> patches_of(Span<const StudiedCell> cells) {
    std::vector<Patch> patches;
    for (const StudiedCell& cell : cells) patches.push_back({cell.vertices, cell.probes});
    return patches;
}

}  // namespace

RigFit::RigFit(const Trials& trials)
    : trials_(trials), features_(trials.mesh()), welds_(find_welds(trials.mesh(), features_)) {
    std::vector<std::uint32_t> poses(std::min(first_watched, trials.size()));
    for (std::size_t i = 0; i < poses.size(); ++i)
        poses[i] = (2 * i + 1) * trials.size() / (2 * poses.size());
    watch(poses);
}

void RigFit::watch(Span<const std::uint32_t> poses) {
    const std::size_t first = watched_.size();
    watched_.resize(first + (poses.size() + PoseBlock::size - 1) / PoseBlock::size);
    tbb::parallel_for(first, watched_.size(), [&](std::size_t i) {
        watched_[i].load(trials_, poses.subspan((i - first) * PoseBlock::size));
    });
}

void RigFit::study(StudiedCell& cell) const {
    cell.find_probes(trials_.mesh().model().mesh.triangles, welds_);
    cell.moments = Moments(cell.probes, features_);
}

void RigFit::bind(Span<const StudiedCell> cells, Span<const Vec3> rest_vertices, CageWeights weights) {
    std::vector<WeightedCell> weighted;
    // What counts is the largest error, however finely a part is meshed.

    for (const StudiedCell& cell : cells)
        weighted.push_back(
            {cell.vertices, &cell.moments, cell.weight / static_cast<double>(cell.probes.size())});
    vertex_features_ = weights == CageWeights::fitted
                           ? solve_features(weighted, rest_vertices, features_, trials_.mesh())
                           : nearest_features(rest_vertices, features_, trials_.mesh());
    binding_ = make_binding(vertex_features_, features_, trials_.mesh());
    worst_ = measure(patches_of(cells), binding_, watched_);
}

void RigFit::measure_in_all_poses(Span<const StudiedCell> cells) {
    const std::vector<Worst> known = std::exchange(worst_, measure(patches_of(cells), binding_, trials_));
    std::vector<Worst> surprises;
    for (std::size_t i = 0; i < worst_.size(); ++i) {
        if (worst_[i].distance > known[i].distance) surprises.push_back(worst_[i]);
    }
    std::ranges::stable_sort(surprises, std::greater(), &Worst::distance);
    std::vector<std::uint32_t> poses;
    for (const Worst& surprise : surprises) {
        if (poses.size() < watched_per_check && std::ranges::count(poses, surprise.pose) == 0)
            poses.push_back(surprise.pose);
    }
    watch(poses);
}

std::optional<std::array<Surface, 2>> RigFit::split(const StudiedCell& cell, std::size_t index) const {
    const DisjointSets::Labels components = cell.find_components();
    const std::vector<Vec3> errors =
        residuals({cell.vertices, cell.probes}, binding_, watched_, worst_[index].pose);
    if (components.count < 2 || errors.empty()) return std::nullopt;

    std::vector<Vec3> means(components.count, Vec3{0, 0, 0});
    std::vector<float> sizes(components.count);
    for (std::size_t i = 0; i < errors.size(); ++i)
        means[components.of[i]] += (errors[i] - means[components.of[i]]) / ++sizes[components.of[i]];
    const auto distance_from = [](Vec3 center) {
        return [center](Vec3 other) { return length(other - center); };
    };
    const Vec3 worst =
        means[components.of[std::ranges::max_element(errors, {}, distance_from({0, 0, 0})) - errors.begin()]];
    const Vec3 opposite = std::ranges::max(means, {}, distance_from(worst));

    if (!(length(worst - opposite) > least_gap * worst_[index].distance)) return std::nullopt;

    const auto goes_with_worst = [&](std::size_t polygon) {
        const Vec3 mean = means[components.of[cell.probe_of[cell.surface.polygons[polygon].first_corner]]];
        return length(mean - worst) < length(mean - opposite);
    };
    return std::array{cell.surface.subset(goes_with_worst),
                      cell.surface.subset(std::not_fn(goes_with_worst))};
}

Binding RigFit::binding_with(Span<const std::uint32_t> mesh_vertices) {
    for (const std::uint32_t vertex : mesh_vertices)
        vertex_features_.emplace_back(features_.of(vertex).begin(), features_.of(vertex).end());
    return make_binding(vertex_features_, features_, trials_.mesh());
}

float RigFit::error_of_exact(Span<const Cell> cells, const Binding& binding) const {
    if (cells.empty()) return 0;
    const std::vector<Triangle>& triangles = trials_.mesh().model().mesh.triangles;
    std::vector<std::vector<Probe>> probes(cells.size());
    std::vector<Patch> patches;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        for (const Polygon& polygon : cells[i].surface.polygons) {
            for (const SurfaceCorner& corner : cells[i].surface.corners_of(polygon))
                probes[i].push_back(to_probe(corner, triangles[polygon.triangle]));
        }
        patches.push_back({cells[i].vertices, probes[i]});
    }
    return std::ranges::max(measure(patches, binding, trials_), {}, &Worst::distance).distance;
}

}  // namespace tetray::fit
