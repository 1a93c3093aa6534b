// Clipping, tree building, and the checks on a model.
#include <algorithm>
#include <map>

#include "bake/clip_triangle.h"
#include "bvh/build.h"
#include "core/fixtures.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

LatticePoint to_lattice(const Lattice& lattice, const Piece& piece, int index) {
    const auto [cell, order] = lattice.from_key(piece.tetrahedron_key);
    LatticePoint point;
    for (int step = 0; step < 3; ++step) {
        const int axis = axis_orders[order][step];
        point[axis] = cell[axis] * lattice_steps + unpack(piece.corners[index], step);
    }
    return point;
}

TEST(Clipping, PiecesStayInTheirTetrahedraAndKeepAClosedMeshClosed) {
    Random random(1);
    for (int trial = 0; trial < 60; ++trial) {
        // Coarse coordinates put many vertices on lattice planes, and small shifts put them just beside.
        const float jitter = trial % 3 == 0 ? 0 : trial % 3 == 1 ? 3e-5F : 0.3F;
        const Mesh mesh = bent(cube(2), [&](Vec3 p) { return p + random.in_cube(jitter); }).mesh;
        const auto cells = [&] { return static_cast<int>(1 + random.below(12)); };
        const Lattice lattice({{-2, -2, -2}, {2, 2, 2}},
                              trial % 2 == 0 ? Resolution{8, 8, 8} : Resolution{cells(), cells(), cells()});
        std::vector<Piece> pieces;
        for (const auto& [a, b, c] : mesh.triangles) {
            clip_triangle(lattice,
                          {snap_vertex(lattice, mesh.positions[a]), snap_vertex(lattice, mesh.positions[b]),
                           snap_vertex(lattice, mesh.positions[c])},
                          0, pieces);
        }
        std::map<std::pair<LatticePoint, LatticePoint>, int> balance;
        for (const Piece& piece : pieces) {
            for (int i = 0; i < 3; ++i) {
                const PackedPoint local = piece.corners[i];
                ASSERT_TRUE(lattice_steps >= unpack(local, 0) && unpack(local, 0) >= unpack(local, 1) &&
                            unpack(local, 1) >= unpack(local, 2));
                const LatticePoint from = to_lattice(lattice, piece, i);
                const LatticePoint to = to_lattice(lattice, piece, (i + 1) % 3);
                balance[std::minmax(from, to)] += from < to ? 1 : -1;
            }
        }
        EXPECT_GE(pieces.size(), mesh.triangles.size());
        EXPECT_TRUE(std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; })) << trial;
    }
}

TEST(TreeBuilding, HoldsEachBoxOnceWithinTheDepthLimit) {
    Random random(2);
    const std::vector<std::function<Box(int)>> layouts{
        [&](int) { return Box{{0, 0, 0}, {1, 1, 1}}; },
        [&](int) {
            const Vec3 p = random.in_cube(1);
            return Box{p, p};
        },
        // Nested shells that shrink by halves make the surface area heuristic peel off one at a time.
        [&](int i) {
            const float x = std::ldexp(1.0F, 38 - i % 90);
            return Box{{0, 0, 0}, {x, x, x}};
        }};
    for (const auto& layout : layouts) {
        for (const int count : {0, 1, 2, 9, 90, 20'000}) {
            std::vector<Box> boxes(count);
            for (int i = 0; i < count; ++i) boxes[i] = layout(i);
            const Topology tree = build_tree(boxes);
            EXPECT_LE(tree.level_starts.size() - 1, max_tree_depth);
            std::vector<int> uses(count);
            for (const NodeLinks& node : tree.nodes) {
                for (const Link link : node.children) {
                    if (link != no_child && is_leaf(link)) ++uses[index_of(link)];
                }
            }
            EXPECT_EQ(std::ranges::count(uses, 1), count);
        }
    }
}

TEST(Baking, RefusesABadModelByName) {
    const auto with = [](const std::function<void(Model&)>& spoil) {
        Model model = cube();
        spoil(model);
        return [model] { bake(model); };
    };
    EXPECT_THAT(with([](Model& m) { m.mesh.triangles.clear(); }), fails_with("cube: there are no triangles"));
    EXPECT_THAT(with([](Model& m) { m.mesh.triangles[5][1] = 9000; }),
                fails_with("cube: triangle 5 uses vertex 9000, but there are only 8"));
    EXPECT_THAT(with([&](Model& m) { m.mesh.positions[3].y = not_a_number; }),
                fails_with("cube: vertex 3 holds nan"));
    EXPECT_THAT(with([](Model& m) { m.mesh.positions[7].z = -infinity; }), fails_with("vertex 7 holds -inf"));
    EXPECT_THAT(with([](Model& m) { m.mesh.uvs.resize(3); }), fails_with("3 uvs for 8 vertices"));
    EXPECT_THAT(with([](Model& m) { m.mesh.materials.assign(12, 1); }),
                fails_with("triangle 0 uses material 1"));
    EXPECT_THAT(with([](Model& m) { m.materials = {{.base_color_texture = Texture{}}}; }),
                fails_with("material 0 uses image 0"));
    EXPECT_THAT(with([](Model& m) { m.rig.nodes = {{.parent = 0}}; }), fails_with("node 0 has parent 0"));
    EXPECT_THAT(with([](Model& m) { m.clips = {{"", {{.times = {0}, .values = {1, 2, 3}}}}}; }),
                fails_with("clip 0, channel 0 drives node 0"));

    const Rig rig{.nodes = {{}},
                  .joints = {{}},
                  .influences_per_vertex = 1,
                  .influences = std::vector<Influence>(8, {0, 1})};
    EXPECT_THAT(with([&](Model& m) { (m.rig = rig).influences[2].joint = 4; }),
                fails_with("vertex 2 uses joint 4, but there are only 1"));
    EXPECT_THAT(with([&](Model& m) { (m.rig = rig).joints[0].inverse_bind.rows[0].w = not_a_number; }),
                fails_with("joint 0 holds nan"));
    EXPECT_THAT(with([&](Model& m) { (m.rig = rig).nodes[0].scale.x = not_a_number; }),
                fails_with("node 0 holds nan"));
}

TEST(Baking, RefusesBadOptionsByName) {
    EXPECT_THAT([] { bake(cube(), {.tolerance = 0}); }, fails_with("the tolerance is 0"));
    const BakeOptions too_fine{.cage_resolution = std::array{4, 500, 4}};
    EXPECT_THAT([&] { bake(cube(), too_fine); },
                fails_with("the cage resolution is 500, but must be from 1 to 128"));
    EXPECT_THAT([] { bake(cube(), {.deform = Deform::exact}).cage_vertices(); },
                fails_with("it has no cage"));
}

TEST(Baking, AMeshWithNoAreaMakesAnEmptyCage) {
    Scene scene(Device({.kind = DeviceKind::cpu}));
    scene.add(bake(bent(cube(), [](Vec3) { return Vec3{1, 2, 3}; }), {.deform = Deform::cage}))
        .set_wind({}, 0);
    const CommitStats stats = scene.commit();
    EXPECT_EQ(stats.tetrahedra, 0);
    EXPECT_TRUE(stats.left_out.empty());
    EXPECT_FALSE(scene.intersect(Ray{{1, 2, 0}, {0, 0, 1}}));
}

}  // namespace
}  // namespace tetray::test
