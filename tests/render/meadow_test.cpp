#include "io/builtin/meadow.h"

#include <algorithm>

#include "io/builtin/models.h"
#include "render/fixtures.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TEST(Meadow, HasTheSizeOfTheBenchmark) {
    std::vector<std::pair<std::size_t, std::size_t>> copies_and_triangles;
    std::size_t tetrahedra = 0;
    for (const ObjectDescription& object : meadow_objects().objects) {
        copies_and_triangles.emplace_back(object.transforms.size(), object.model->mesh.triangles.size());
        tetrahedra += object.transforms.size() * bake(*object.model, object.bake).cage_tetrahedra().size();
    }
    using testing::Pair;
    EXPECT_THAT(copies_and_triangles,
                testing::ElementsAre(Pair(3000, 120'000), Pair(100, 1'583'776), Pair(162, 408'320)));
    EXPECT_GE(tetrahedra, 2'800'000);
}

TEST(Meadow, TheSeedMovesCopiesAndLeavesModelsAlone) {
    const auto creatures = [](std::uint32_t seed) {
        const SceneDescription scene = meadow_objects({0, 0, 50, seed, 20});
        EXPECT_EQ(scene.objects.size(), 1);
        EXPECT_EQ(scene.camera.value_or(Camera{}).eye.z, -21);
        return scene.objects.at(0);
    };
    const ObjectDescription first = creatures(1);
    const ObjectDescription second = creatures(2);
    EXPECT_TRUE(first.model->mesh.positions == second.model->mesh.positions);
    EXPECT_NE(first.transforms[0].rows, second.transforms[0].rows);
    for (const Transform& transform : first.transforms) EXPECT_LE(max_abs(transform.translation()), 20);
}

TEST(Meadow, TheCreatureIsClosedAndFacesOutward) {
    const Mesh mesh = builtin::creature().mesh;
    const auto key = [](std::uint64_t from, std::uint64_t to) { return from << 32 | to; };
    std::vector<std::uint64_t> edges;
    std::vector<std::uint64_t> reversed;
    for (const auto& [a, b, c] : mesh.triangles) {
        edges.insert(edges.end(), {key(a, b), key(b, c), key(c, a)});
        reversed.insert(reversed.end(), {key(b, a), key(c, b), key(a, c)});
        const Vec3 corner = mesh.positions[a];
        const Vec3 normal = normalize(cross(mesh.positions[b] - corner, mesh.positions[c] - corner));
        ASSERT_GT(dot(normal, mesh.normals[a]), 0.99F);
        ASSERT_GT(dot(normal, corner - Vec3{0, 0.7F, 0}), 0);
    }
    std::ranges::sort(edges);
    std::ranges::sort(reversed);
    EXPECT_TRUE(edges == reversed);
    EXPECT_TRUE(std::ranges::adjacent_find(edges) == edges.end());
}

TEST(BuiltinScenes, TheMeadowKeepsEveryCopyAndAddsARigidGround) {
    std::vector<std::pair<std::size_t, bool>> copies_and_wind;
    for (const ObjectDescription& object : builtin_scene("meadow").objects) {
        copies_and_wind.emplace_back(object.transforms.size(), object.wind.has_value());
    }
    using testing::Pair;
    EXPECT_THAT(copies_and_wind,
                testing::ElementsAre(Pair(3000, true), Pair(100, true), Pair(162, true), Pair(1, false)));
}

TEST(BuiltinScenes, AnUnknownNameListsTheKnownOnes) {
    EXPECT_THAT([] { builtin_scene("medow"); }, fails_with("\"medow\", only: meadow, creatures"));
}

}  // namespace
}  // namespace tetray::test
