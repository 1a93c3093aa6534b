// Numbered files as a vertex cache.
#include "formats_fixture.h"
#include "tetray/scene_description.h"

namespace tetray::test {
namespace {

class Sequences : public FormatsFixture {
protected:
    /// Two triangles. The second starts at the first's last corner if `z` is 0.
    void write_frame(const std::string& name, int z, std::string_view faces = "f 1 2 3\nf 4 2 5\n") const {
        folder.write(name, fmt::format("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 1 {}\nv 1 1 0\n{}", z, faces));
    }

    Model read_all(const std::string& pattern) const { return load(folder.path() / pattern, options); }
};

std::vector<float> times_of(const Model& model) {
    std::vector<float> times;
    for (const Frame& frame : model.clips.at(0).frames) times.push_back(frame.time);
    return times;
}

TEST_F(Sequences, FramesAreInNumericOrderAndVerticesThatPartStayApart) {
    write_frame("w_8.obj", 0);
    write_frame("w_009.OBJ", 1);
    write_frame("w_12.obj", 2);
    for (const std::string other : {"w_x.obj", "w_1.mtl", "w_1b.obj", "w_.obj", "v_1.obj"})
        folder.write(other, "");
    options.frames_per_second = 4;
    const Model model = read_all("w_####.obj");
    ASSERT_THAT(times_of(model), ElementsAre(0, 0.25F, 1));
    EXPECT_EQ(model.mesh.positions.size(), 5);
    EXPECT_EQ(model.mesh.positions, model.clips[0].frames[0].positions);
    EXPECT_EQ(model.files.size(), 3);
    for (int z = 0; z < 3; ++z) {
        EXPECT_THAT(corners_of(model.mesh, model.clips[0].frames[z].positions),
                    ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, is_near(0, 1, z), Vec3{1, 0, 0},
                                Vec3{1, 1, 0}));
    }
}

TEST_F(Sequences, EveryVertexFollowsItsOwnPathWhateverTheFramesShadingAndDiagonals) {
    std::mt19937 random(1);
    const auto place = [](Vec3 p, int frame) {
        return frame == 0 ? p : Vec3{p.y * p.y * frame, p.x - p.y * p.x, 0};
    };
    constexpr int side = 6;
    for (int frame = 0; frame < 5; ++frame) {
        std::string text = "vn 0 0 1\nvn 0 1 0\n";
        for (int i = 0; i < side * side; ++i) {
            const auto [row, column] = std::div(i, side);
            const Vec3 p = place({static_cast<float>(column), static_cast<float>(row), 0}, frame);
            text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
            if (row == 0 || column == 0) continue;
            text += fmt::format("usemtl m{4}\nf {0}//{4} {1}//{4} {2}//{4} {3}//{4}\n", i - side,
                                i - side + 1, i + 1, i, 1 + random() % 2);
        }
        folder.write(fmt::format("{}.obj", frame), text);
    }
    const Model model = read_all("#.obj");
    EXPECT_EQ(corners_of(model), corners_of(read_all("0.obj")));
    for (int frame = 0; frame < 5; ++frame) {
        std::vector<Vec3> expected = model.mesh.positions;
        for (Vec3& p : expected) p = place(p, frame);
        EXPECT_EQ(model.clips.at(0).frames.at(frame).positions, expected);
    }
}

TEST_F(Sequences, ErrorsNameTheFiles) {
    const auto expect_failure = [&](const std::string& text) {
        EXPECT_THAT([&] { read_all("w#.obj"); }, fails_with(text));
    };
    expect_failure("w#.obj: no file has this name");
    write_frame("w1.obj", 0);
    write_frame("w2.obj", 0, "f 1 2 3\n");
    const std::string first = (folder.path() / "w1.obj").string();
    expect_failure("w2.obj: has 5 vertices and 1 triangles, but " + first + " has 5 and 2");
    write_frame("w2.obj", 0, "f 4 2 5\nf 1 2 3\n");
    expect_failure("w2.obj: has 5 vertices and 2 triangles like " + first + ", but the triangles differ");
    write_frame("w02.obj", 0);
    expect_failure("are both frame 2");
    options.frames_per_second = 0;
    expect_failure("the frame rate is 0");
    write_frame("w#.obj", 0);
    EXPECT_THAT(read_all("w#.obj").clips, testing::IsEmpty());
}

TEST_F(Sequences, SceneFilesGiveTheRate) {
    for (const std::string name : {"a1.obj", "a2.obj", "b1.obj", "b3.obj"}) write_frame(name, 0);
    const auto objects = load_scene(folder.write("s.toml", R"(object = [
        { model = "a#.obj" }, { model = "a#.obj", fps = 2 }, { model = "b#.obj", fps = 2 }, { model = "./a#.obj" }])"))
                             .objects;
    EXPECT_THAT(times_of(*objects.at(0).model), ElementsAre(0, 1 / 30.0F));
    EXPECT_THAT(times_of(*objects.at(1).model), ElementsAre(0, 0.5F));
    EXPECT_THAT(times_of(*objects.at(2).model), ElementsAre(0, 1));
    EXPECT_EQ(objects.at(3).model, objects.at(0).model);
    EXPECT_EQ(load_scene(folder.path() / "a#.obj").objects.at(0).clip, 0);
    EXPECT_THAT([&] { load_scene(folder.write("s.toml", "object = { model = 'a1.obj', fps = 2 }")); },
                fails_with("line 1: fps is for a numbered sequence"));
}

using GltfSequences = GltfFixture;

TEST_F(GltfSequences, StillFilesMakeFrames) {
    folder.write("f1.glb", glb());
    folder.write("f2.glb", glb_with("/nodes/0/translation", "[0, 0, 2]"));
    EXPECT_THAT(load(folder.path() / "f#.glb").clips.at(0).frames.at(1).positions,
                ElementsAre(Vec3{0, 0, 2}, Vec3{1, 0, 2}, Vec3{0, 1, 2}));
    animate(0, 0, "translation", {0, 1}, {0, 0, 0, 1, 1, 1});
    folder.write("f3.glb", glb());
    EXPECT_THAT([&] { load(folder.path() / "f#.glb"); },
                fails_with("f3.glb: has a skin, morph targets or moving nodes"));
}

}  // namespace
}  // namespace tetray::test
