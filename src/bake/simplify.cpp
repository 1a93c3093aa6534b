#include "bake/simplify.h"

#include <meshoptimizer.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace tetray {
namespace {

/// Weights of the point of a triangle that is nearest to `point`.
Vec3 nearest_weights(Vec3 point, const std::array<Vec3, 3>& corners) {
    const Vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const auto area = [&](int i) {
        return dot(normal, cross(corners[(i + 1) % 3] - point, corners[(i + 2) % 3] - point));
    };
    const Vec3 areas{area(0), area(1), area(2)};
    if (min(areas.x, min(areas.y, areas.z)) > 0) return areas / (areas.x + areas.y + areas.z);
    std::array<float, 3> best{1, 0, 0};
    float least = infinity;
    for (int i = 0; i < 3; ++i) {
        const Vec3 edge = corners[(i + 1) % 3] - corners[i];
        const float share =
            dot(edge, edge) > 0 ? std::clamp(dot(point - corners[i], edge) / dot(edge, edge), 0.0F, 1.0F) : 0;
        const float distance = length(corners[i] + edge * share - point);
        if (distance >= least) continue;
        least = distance;
        best = {};
        best[i] = 1 - share;
        best[(i + 1) % 3] = share;
    }
    return tetray::bit_cast<Vec3>(best);
}

/// The triangles at each place where vertices lie.
std::vector<std::vector<std::uint32_t>> triangles_at(Span<const Triangle> triangles,
                                                     Span<const std::uint32_t> places) {
    std::vector<std::vector<std::uint32_t>> lists(places.size());
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        for (const std::uint32_t vertex : triangles[i]) lists[places[vertex]].push_back(i);
    }
    return lists;
}

template <class T>
std::vector<T> pick(const std::vector<T>& values, Span<const std::uint32_t> vertices,
                    std::size_t per_vertex = 1) {
    std::vector<T> picked;
    for (std::size_t i = 0; i < vertices.size() && !values.empty(); ++i)
        std::ranges::copy(Span(values).subspan(vertices[i] * per_vertex, per_vertex),
                          std::back_inserter(picked));
    return picked;
}

}  // namespace

std::vector<std::vector<Triangle>> simplify(const AnimatedMesh& mesh, const RestMesh& rest,
                                            const Trials* trials, Span<const float> distances) {
    // How each vertex moves in a few poses is an attribute, so that joints keep the vertices that bend them.
    // meshoptimizer takes up to 32 numbers, and sums their squares.
    constexpr std::size_t most_poses = 8;
    constexpr float pose_weight = 0.5F;
    const std::size_t pose_count = trials != nullptr ? most_poses : 0;
    const std::size_t count = rest.positions.size();
    std::vector<Vec3> moves(pose_count * count);
    tbb::parallel_for(std::size_t{0}, pose_count, [&](std::size_t i) {
        HostPose pose;
        trials->pose((2 * i + 1) * trials->size() / (2 * pose_count), pose);
        const RigView rig = mesh.rig();
        for (std::uint32_t vertex = 0; vertex < count; ++vertex)
            moves[vertex * pose_count + i] = rig.position(pose, vertex) - rest.positions[vertex];
    });
    const float scale = meshopt_simplifyScale(&rest.positions[0].x, count, sizeof(Vec3));
    const std::vector<float> weights(3 * pose_count, scale > 0 ? pose_weight / scale : 0);

    std::vector<std::uint8_t> is_locked(count);
    for (std::size_t i = 0; i < rest.is_masked.size(); ++i) {
        for (const std::uint32_t vertex : rest.triangles[i]) is_locked[vertex] |= rest.is_masked[i];
    }
    // Without textures, the seams between flat faces need not stay.
    const unsigned options =
        meshopt_SimplifyErrorAbsolute | (mesh.model().images.empty() ? meshopt_SimplifyPermissive : 0);
    std::vector<std::vector<Triangle>> results;
    std::vector<Triangle> triangles(rest.triangles.begin(), rest.triangles.end());
    for (std::size_t i = 0; i < distances.size() && !triangles.empty(); ++i) {
        const std::size_t indices = meshopt_simplifyWithAttributes(
            triangles[0].data(), triangles[0].data(), 3 * triangles.size(), &rest.positions[0].x, count,
            sizeof(Vec3), reinterpret_cast<const float*>(moves.data()), pose_count * sizeof(Vec3),
            weights.data(), weights.size(), is_locked.data(), 0, distances[i], options, nullptr);
        triangles.resize(indices / 3);
        results.push_back(triangles);
    }
    return results;
}

std::vector<StandIn> find_stand_ins(const RestMesh& full, Span<const Triangle> simplified) {
    std::vector<std::uint32_t> places(full.positions.size());
    meshopt_generatePositionRemap(places.data(), &full.positions[0].x, places.size(), sizeof(Vec3));
    const auto full_at = triangles_at(full.triangles, places),
               simplified_at = triangles_at(simplified, places);

    struct Match {
        std::uint32_t triangle = no_index;
        Vec3 weights{};
        float distance = infinity;
    };
    const auto match = [&](std::uint32_t vertex, std::uint32_t triangle) {
        const auto [a, b, c] = simplified[triangle];
        const std::array corners{full.positions[a], full.positions[b], full.positions[c]};
        const Vec3 weights = nearest_weights(full.positions[vertex], corners);
        return Match{triangle, weights,
                     length(interpolate(corners[0], corners[1], corners[2], weights.y, weights.z) -
                            full.positions[vertex])};
    };
    // Matches spread from the vertices that were kept. Each place tries the triangles around its neighbours'
    // matches.
    std::vector<Match> matches(places.size());
    std::vector<std::uint32_t> queue;
    for (std::uint32_t place = 0; place < places.size(); ++place) {
        if (simplified_at[place].empty()) continue;
        matches[place] = match(place, simplified_at[place].front());
        queue.push_back(place);
    }
    std::vector<std::uint32_t> tried(places.size(), no_index);
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const std::uint32_t from = matches[queue[next]].triangle;
        for (const std::uint32_t triangle : full_at[queue[next]]) {
            for (const std::uint32_t vertex : full.triangles[triangle]) {
                const std::uint32_t place = places[vertex];
                if (!simplified_at[place].empty() || std::exchange(tried[place], from) == from) continue;
                Match& best = matches[place];
                const float known = best.distance;
                for (const std::uint32_t corner : simplified[from]) {
                    for (const std::uint32_t candidate : simplified_at[places[corner]])
                        best = std::ranges::min(best, match(place, candidate), {}, &Match::distance);
                }
                if (best.distance < known) queue.push_back(place);
            }
        }
    }

    std::vector<StandIn> stand_ins;
    for (std::uint32_t vertex = 0; vertex < places.size(); ++vertex) {
        const Match& best = matches[places[vertex]];
        if (full_at[places[vertex]].empty()) continue;
        if (best.triangle == no_index) return {};
        stand_ins.push_back({vertex, simplified[best.triangle], best.weights});
    }
    return stand_ins;
}

Model submodel(const Model& model, Span<const Triangle> triangles, std::vector<SourcePoint>& origins) {
    const Mesh& mesh = model.mesh;
    std::vector<SourcePoint> points(mesh.positions.size(), {no_index});
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        for (int corner = 0; corner < 3; ++corner)
            points[mesh.triangles[i][corner]] = {i, corner == 1 ? 1.0F : 0.0F, corner == 2 ? 1.0F : 0.0F};
    }
    // Kept vertices stay in order, so the run of a morph target stays a run.
    std::vector<std::uint32_t> kept(triangles[0].data(), triangles[0].data() + 3 * triangles.size());
    std::ranges::sort(kept);
    kept.erase(std::ranges::unique(kept).begin(), kept.end());
    const auto number_of = [&](std::size_t vertex) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(kept, vertex) - kept.begin());
    };
    origins = pick(points, kept);

    Model part{model.name,
               {pick(mesh.positions, kept),
                {},
                pick(mesh.normals, kept),
                pick(mesh.uvs, kept),
                pick(mesh.colors, kept)},
               model.materials,
               {},
               model.rig,
               model.clips};
    part.origin = model.origin;
    for (const auto& [a, b, c] : triangles) {
        part.mesh.triangles.push_back({number_of(a), number_of(b), number_of(c)});
        if (!mesh.materials.empty()) part.mesh.materials.push_back(mesh.materials[points[a].triangle]);
    }
    // Only alpha masks read its images; shading reads the model's own.
    part.images.resize(model.images.size());
    for (Material& material : part.materials) {
        if (material.alpha_cutoff <= 0) material.base_color_texture.reset();
        if (const auto& texture = material.base_color_texture)
            part.images[texture->image] = model.images[texture->image];
    }
    part.rig.influences = pick(model.rig.influences, kept, model.rig.influences_per_vertex);
    for (MorphTarget& target : part.rig.morph_targets) {
        const std::uint32_t first = number_of(target.first_vertex);
        std::vector<std::uint32_t> run(
            kept.begin() + first,
            kept.begin() + number_of(target.first_vertex + target.position_offsets.size()));
        for (std::uint32_t& vertex : run) vertex -= target.first_vertex;
        target = {first, pick(target.position_offsets, run), pick(target.normal_offsets, run), target.weight};
    }
    for (Clip& clip : part.clips) {
        for (Frame& frame : clip.frames) frame.positions = pick(frame.positions, kept);
    }
    return part;
}

}  // namespace tetray
