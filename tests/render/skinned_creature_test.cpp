#include <algorithm>
#include <numeric>
#include <set>

#include "animation/clip.h"
#include "animation/rig_view.h"
#include "io/builtin/models.h"
#include "render/fixtures.h"
#include "support/errors.h"
#include "tetray/scene_description.h"

namespace tetray::test {
namespace {

using builtin::skinned_creature;

std::vector<Vec3> posed(const Model& model, const Clip& clip, double time) {
    HostPose pose;
    const auto index = static_cast<std::uint32_t>(&clip - model.clips.data());
    ClipTable(model).sample(std::array{Play{index, 1, loop_time(time, clip.duration())}}, pose);
    const RigView rig{model.mesh.positions, {}, model.rig.influences_per_vertex, model.rig.influences};
    std::vector<Vec3> positions(model.mesh.positions.size());
    for (std::uint32_t i = 0; i < positions.size(); ++i) positions[i] = rig.position(pose, i);
    return positions;
}

float largest_gap(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    float largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) largest = max(largest, length(a[i] - b[i]));
    return largest;
}

TEST(SkinnedCreature, HasTheSizeOfTheBenchmarkAndIsTheSameEachTime) {
    const Model model = skinned_creature();
    EXPECT_NEAR(static_cast<double>(model.mesh.triangles.size()), 408'000, 4'080);
    EXPECT_EQ(model.rig.joints.size(), 18);
    const Model again = skinned_creature();
    EXPECT_TRUE(model.mesh.positions == again.mesh.positions);
    EXPECT_TRUE(model.mesh.triangles == again.mesh.triangles);
    EXPECT_EQ(skinned_creature(1).mesh.triangles.size() * 64, model.mesh.triangles.size());
}

TEST(SkinnedCreature, RefusesADetailOutOfRange) {
    EXPECT_THAT([] { skinned_creature(0); }, fails_with("detail is 0, but it must be from 1 to 32"));
    EXPECT_THAT([] { skinned_creature(33); }, fails_with("detail is 33"));
}

TEST(SkinnedCreature, IsOneClosedSurfaceWithoutHandles) {
    for (const std::uint32_t detail : {1, 3, 8}) {
        SCOPED_TRACE(detail);
        const Mesh mesh = skinned_creature(detail).mesh;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> edges, reversed;
        for (const auto& [a, b, c] : mesh.triangles) {
            edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
            reversed.insert(reversed.end(), {{b, a}, {c, b}, {a, c}});
        }
        std::ranges::sort(edges);
        std::ranges::sort(reversed);
        EXPECT_TRUE(edges == reversed);
        EXPECT_TRUE(std::ranges::adjacent_find(edges) == edges.end());

        std::vector<std::uint32_t> reached{0};
        std::vector<bool> is_reached(mesh.positions.size());
        is_reached[0] = true;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const auto& [from, to] : std::ranges::equal_range(
                     edges, reached[next], {}, [](const auto& edge) { return edge.first; })) {
                if (!is_reached[to]) reached.push_back(to);
                is_reached[to] = true;
            }
        }
        EXPECT_EQ(reached.size(), mesh.positions.size());
        // Euler's formula for a sphere. A handle, or a vertex where two sheets touch, would lower the sum.
        EXPECT_EQ(mesh.positions.size() + mesh.triangles.size() - edges.size() / 2, 2);
    }
}

TEST(SkinnedCreature, FacesOutwardWithNoFoldedTriangle) {
    const Mesh mesh = skinned_creature().mesh;
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 corner = mesh.positions[a];
        const Vec3 normal = cross(mesh.positions[b] - corner, mesh.positions[c] - corner);
        ASSERT_GT(dot(normal, mesh.normals[a]), 0);
        ASSERT_NEAR(length(mesh.normals[a]), 1, 1e-5);
        volume += dot(normal, corner) / 6;
    }
    EXPECT_GT(volume, 0.1);
}

TEST(SkinnedCreature, WeightsSumToOneAndChangeSmoothly) {
    const Model model = skinned_creature();
    const Rig& rig = model.rig;
    ASSERT_EQ(rig.influences_per_vertex, 4);
    ASSERT_EQ(rig.influences.size(), 4 * model.mesh.positions.size());
    std::vector<std::array<float, 18>> weights(model.mesh.positions.size());
    std::set<std::uint32_t> leading;
    for (std::size_t i = 0; i < rig.influences.size(); ++i) {
        const auto [joint, weight] = rig.influences[i];
        ASSERT_GE(weight, 0);
        weights[i / 4].at(joint) += weight;
        if (weight > 0.5F) leading.insert(joint);
    }
    EXPECT_EQ(leading.size(), rig.joints.size());
    for (const auto& own : weights) ASSERT_NEAR(std::reduce(own.begin(), own.end()), 1, 1e-6);
    float steepest = 0;
    for (const auto& [a, b, c] : model.mesh.triangles) {
        for (std::size_t joint = 0; joint < rig.joints.size(); ++joint)
            steepest = max(steepest, abs(weights[a][joint] - weights[b][joint]));
    }
    EXPECT_LT(steepest, 0.1F);
}

TEST(SkinnedCreature, ClipsLoopInPlaceAboveTheGroundAndMoveFar) {
    const Model model = skinned_creature(1);
    EXPECT_THAT(model.clips, testing::ElementsAre(testing::Field(&Clip::name, "hop"),
                                                  testing::Field(&Clip::name, "walk")));
    const Asset rest = bake(model);
    EXPECT_LT(largest_gap(std::vector(rest.rest_positions().begin(), rest.rest_positions().end()),
                          model.mesh.positions),
              1e-6F);
    for (const Clip& clip : model.clips) {
        SCOPED_TRACE(clip.name);
        constexpr int steps = 200;
        const std::vector<Vec3> first = posed(model, clip, 0);
        EXPECT_LT(largest_gap(first, posed(model, clip, clip.duration() * (1 - 1e-6))), 1e-4F);
        std::vector<Vec3> before = first;
        float farthest = 0;
        Box swept;
        for (int step = 1; step <= steps; ++step) {
            const std::vector<Vec3> now = posed(model, clip, double{clip.duration()} * step / steps);
            EXPECT_LT(largest_gap(before, now), 0.06F) << "a jump at step " << step;
            farthest = max(farthest, largest_gap(first, now));
            for (const Vec3 position : now) swept.grow(position);
            before = now;
        }
        EXPECT_GT(farthest, 0.4F);
        EXPECT_GT(swept.lower.y, -0.03F);
        EXPECT_LT(max_abs(swept.extent()), 2.2F);
    }
}

TEST(BuiltinScenes, EachOf81CreaturesHasItsOwnPlaceAndClipOffset) {
    std::set<float> columns, rows;
    std::set<std::pair<float, float>> places;
    std::set<double> offsets;
    for (const ObjectDescription& object : builtin_scene("creatures").objects) {
        if (!object.clip) continue;
        offsets.insert(object.clip_offsets.begin(), object.clip_offsets.end());
        for (const Transform& transform : object.transforms) {
            const Vec3 place = transform.translation();
            columns.insert(place.x);
            rows.insert(place.z);
            places.emplace(place.x, place.z);
        }
    }
    EXPECT_THAT((std::array{columns.size(), rows.size(), places.size(), offsets.size()}),
                testing::ElementsAre(9, 9, 81, 81));
}

}  // namespace
}  // namespace tetray::test
