#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/fail.h"
#include "io/builtin/frog.h"
#include "io/builtin/models.h"

namespace tetray::builtin {
namespace {

constexpr std::uint32_t influences_per_vertex = 4;

/// Chosen so that the net is a sphere with the benchmark's number of quads. A change of shape needs a new
/// one.
constexpr float cell_size = 0.036F;
constexpr Box bounds{{-0.9F, -0.08F, -0.67F}, {0.9F, 0.82F, 0.64F}};

struct BoneWeights {
    std::array<float, frog::bone_count> of{};

    friend BoneWeights operator+(BoneWeights a, const BoneWeights& b) {
        std::ranges::transform(a.of, b.of, a.of.begin(), std::plus());
        return a;
    }
    friend BoneWeights operator*(BoneWeights a, float factor) {
        for (float& weight : a.of) weight *= factor;
        return a;
    }
};

/// Weights spread along the skin and not through space, so a limb never drags another that lies beside it.
std::vector<BoneWeights> spread_weights(const QuadMesh& net) {
    constexpr int rounds = 5;
    std::vector<BoneWeights> weights(net.positions.size());
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i].of[frog::nearest_bone(net.positions[i])] = 1;
    for (int round = 0; round < rounds; ++round) blur(net.quads, weights);
    return weights;
}

/// Each weight that is kept gives up as much as the largest that is not, so that none vanishes with a jump.
void keep_strongest(const BoneWeights& weights, Span<Influence> kept) {
    std::array<Influence, influences_per_vertex + 1> best{};
    for (std::uint32_t bone = 0; bone < frog::bone_count; ++bone) {
        if (weights.of[bone] <= best.back().weight) continue;
        Influence next{bone, weights.of[bone]};
        for (Influence& place : best) {
            if (next.weight > place.weight) std::swap(next, place);
        }
    }
    float sum = 0;
    for (std::size_t i = 0; i < kept.size(); ++i) sum += best[i].weight - best.back().weight;
    for (std::size_t i = 0; i < kept.size(); ++i)
        kept[i] = {best[i].joint, (best[i].weight - best.back().weight) / sum};
}

Rig skeleton() {
    Rig rig{.influences_per_vertex = influences_per_vertex};
    for (std::uint32_t bone = 0; bone < frog::bone_count; ++bone) {
        const auto [parent, position] = frog::pivots[bone];
        rig.nodes.push_back(bone == frog::pelvis ? Node{.translation = position}
                                                 : Node{parent, position - frog::pivots[parent].position});
        rig.joints.push_back({bone, Transform::place(-position)});
    }
    return rig;
}

}  // namespace

Model skinned_creature(std::uint32_t detail) {
    if (detail < 1 || detail > max_creature_detail)
        fail("the creature's detail is {}, but it must be from 1 to {}", detail, max_creature_detail);
    const QuadMesh net = surface_net(frog::skin_distance, bounds, cell_size);
    const std::vector<BoneWeights> net_weights = spread_weights(net);
    Refinement skin = refine(net, frog::skin_distance, detail);
    Model model{.name = "skinned creature",
                .mesh = std::move(skin.mesh),
                .materials = {{.name = "skin", .base_color = {1, 1, 1, 1}}},
                .rig = skeleton(),
                .clips = frog::clips()};
    Mesh& mesh = model.mesh;
    mesh.colors.resize(mesh.positions.size());
    model.rig.influences.resize(mesh.positions.size() * influences_per_vertex);
    tbb::parallel_for(std::size_t{0}, mesh.positions.size(), [&](std::size_t i) {
        const Vec3 color = frog::skin_color(mesh.positions[i], mesh.normals[i]);
        mesh.colors[i] = {color.x, color.y, color.z, 1};
        const auto& [corners, shares] = skin.sources[i];
        BoneWeights weights;
        for (int k = 0; k < 4; ++k) weights = weights + net_weights[corners[k]] * shares[k];
        keep_strongest(weights,
                       Span(model.rig.influences).subspan(i * influences_per_vertex, influences_per_vertex));
    });
    return model;
}

}  // namespace tetray::builtin
