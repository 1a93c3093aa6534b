#include "bake/details.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace tetray {
namespace {

/// As fractions of the diagonal.
constexpr std::array simplifying_distances{0.0003F, 0.001F, 0.003F, 0.008F, 0.02F, 0.05F};
constexpr float coarsest_tolerance = 0.16F;

/// A simplified mesh is kept if it has at most this share of the triangles of the one before.
constexpr double worthwhile_share = 0.7;

/// From one level of a cage to the next, which about halves its tetrahedra.
constexpr float tolerance_step = 1.5F;

/// The share of a caged level's error that may go to simplifying. Only a coarser cage speeds up the update.
constexpr float simplifying_share = 0.15F;

/// Wind is smooth, so a few of its poses show how it parts a vertex from its stand-in.
constexpr std::size_t wind_pose_count = 64;

struct Extremes {
    std::vector<float> distances;  ///< By simplified mesh.
    Box reach;

    void add(const Extremes& other) {
        distances.resize(other.distances.size());
        std::ranges::transform(distances, other.distances, distances.begin(), std::ranges::max);
        reach.grow(other.reach);
    }
};

/// `pose_mesh(i, positions)` poses the full mesh.
template <class PoseMesh>
Extremes find_extremes(Span<const Span<const StandIn>> meshes, std::size_t pose_count,
                       const PoseMesh& pose_mesh) {
    tbb::enumerable_thread_specific<std::pair<Extremes, std::vector<Vec3>>> threads;
    tbb::parallel_for(std::size_t{0}, pose_count, [&](std::size_t pose) {
        auto& [known, positions] = threads.local();
        pose_mesh(pose, positions);
        Extremes found;
        for (const Vec3 position : positions) found.reach.grow(position);
        for (const Span<const StandIn> stand_ins : meshes) {
            float square = 0;
            for (const auto& [vertex, triangle, weights] : stand_ins) {
                const Vec3 gap = interpolate(positions[triangle[0]], positions[triangle[1]],
                                             positions[triangle[2]], weights.y, weights.z) -
                                 positions[vertex];
                square = max(square, dot(gap, gap));
            }
            found.distances.push_back(std::sqrt(square));
        }
        known.add(found);
    });
    Extremes all;
    for (const auto& [found, positions] : threads) all.add(found);
    return all;
}

bool has_trials(const AnimatedMesh& mesh) {
    return mesh.has_rig() && Trials::can_cover(mesh);
}

}  // namespace

Details::Details(const AssetData& full) : full_(full) {
    const AnimatedMesh& mesh = full.mesh();
    const std::optional<Trials> trials = has_trials(mesh) ? std::make_optional<Trials>(mesh) : std::nullopt;
    std::array distances = simplifying_distances;
    for (float& distance : distances) distance *= mesh.diagonal();
    const std::vector<std::vector<Triangle>> candidates =
        simplify(mesh, full.rest_mesh(), trials ? &*trials : nullptr, distances);
    std::vector<Span<const Triangle>> kept{mesh.model().mesh.triangles};
    for (const std::vector<Triangle>& triangles : candidates) {
        if (!triangles.empty() && static_cast<double>(triangles.size()) <=
                                      worthwhile_share * static_cast<double>(kept.back().size()))
            kept.emplace_back(triangles);
    }
    simplified_.resize(kept.size() - 1);
    tbb::parallel_for(std::size_t{0}, simplified_.size(), [&](std::size_t i) {
        Simplified& own = simplified_[i];
        own.stand_ins = find_stand_ins(full.rest_mesh(), kept[i + 1]);
        own.asset =
            std::make_unique<AssetData>(submodel(mesh.model(), kept[i + 1], own.origins), full.options());
    });
    std::erase_if(simplified_, [](const Simplified& own) { return own.stand_ins.empty(); });
}

const Ladder& Details::ladder(const Need& motion, Form form) const {
    const bool has_cage = form == Form::cage;
    return ladders_.get({motion, has_cage}, [&] {
        if (motion.rig && !has_trials(full_.mesh())) return Ladder{};
        Ladder ladder = measure_meshes(motion);
        if (has_cage) ladder.levels = cage_levels(motion, ladder.levels);
        return ladder;
    });
}

Ladder Details::measure_meshes(const Need& motion) const {
    const AnimatedMesh& mesh = full_.mesh();
    const Span<const Vec3> rest = mesh.rest_positions();
    std::vector<Span<const StandIn>> stand_ins(simplified_.size());
    std::ranges::transform(simplified_, stand_ins.begin(),
                           [](const Simplified& own) { return Span(own.stand_ins); });

    const auto trials = motion.rig ? std::make_unique<Trials>(mesh) : nullptr;
    const Deformation wind = motion.wind ? sample_winds(*motion.wind, mesh.rest_bounds()) : Deformation{};
    const std::size_t pose_count = std::max(trials ? trials->size() : 1, wind.move ? wind_pose_count : 1);
    const Extremes extremes =
        find_extremes(stand_ins, pose_count, [&](std::size_t number, std::vector<Vec3>& positions) {
            HostPose pose;
            if (trials) trials->pose(number % trials->size(), pose);
            const RigView rig = mesh.rig();
            positions.resize(rest.size());
            for (std::uint32_t i = 0; i < positions.size(); ++i) {
                const Vec3 position = trials ? rig.position(pose, i) : rest[i];
                positions[i] = wind.move ? wind.move(number % wind.pose_count, position) : position;
            }
        });

    Ladder ladder{{}, extremes.reach};
    for (std::size_t i = 0; i < simplified_.size(); ++i) {
        while (!ladder.levels.empty() && ladder.levels.back().error >= extremes.distances[i])
            ladder.levels.pop_back();
        ladder.levels.push_back(
            {simplified_[i].asset.get(), &simplified_[i].origins, motion, extremes.distances[i]});
    }
    return ladder;
}

std::vector<Level> Details::cage_levels(const Need& motion, Span<const Level> meshes) const {
    std::vector<Level> levels;
    for (float tolerance = tolerance_step * full_.options().tolerance; tolerance <= coarsest_tolerance;) {
        const float error = tolerance * full_.mesh().diagonal();
        Level level{&full_, nullptr, motion, 0};
        for (const Level& mesh : meshes) level = mesh.error <= simplifying_share * error ? mesh : level;
        level.need.coarse_tolerance = error - level.error;
        level.error = error;
        levels.push_back(level);
        tolerance *= tolerance_step;
    }
    return levels;
}

}  // namespace tetray
