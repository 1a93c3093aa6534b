// Queries see whole frames, whatever commits meanwhile.
#include <algorithm>

#include <thread>

#include "core/rigs.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Async);

/// A row of cubes whose fronts all lie at the depth of the frame's number: half by their transforms, half by
/// their vertices.
class Stage {
public:
    explicit Stage(const Device& device)
        : scene(device), rigid_(scene.add(asset_, row_of(count))), bent_(scene.add(asset_, row_of(count))) {}

    Scene scene;

    void set_frame(int frame) {
        const Vec3 shift{0, 0, static_cast<float>(frame)};
        std::vector<Transform> row = row_of(count);
        for (Transform& place : row) place = Transform::place(place.translation() + shift);
        rigid_.set_transforms(row);
        const std::vector<Vec3> cage =
            bent(asset_.cage_vertices(), [&](Vec3 p) { return p + shift + Vec3{0, 4, 0}; });
        std::vector<Vec3> all;
        for (std::size_t i = 0; i < count; ++i) all.insert(all.end(), cage.begin(), cage.end());
        bent_.set_cage_vertices(all);
        if (extra_) extra_->remove();
        extra_ = scene.add(bake(cube()), Transform::place(shift + Vec3{0, 8, 0}));
    }

    /// The frame that all rays agree on, or -1.
    static int frame_seen(const Queries& queries) {
        std::vector<Ray> rays{{{0, 8, -11}, {0, 0, 1}}};
        for (std::size_t i = 0; i < 2 * count; ++i)
            rays.push_back(
                {{4.0F * static_cast<float>(i >> 1), 4.0F * static_cast<float>(i % 2), -11}, {0, 0, 1}});
        const std::vector<Hit> hits = queries.intersect(rays);
        const auto agrees = [&](const Hit& hit) { return abs(hit.t - hits[0].t) < 0.01F; };
        return std::ranges::all_of(hits, agrees) ? static_cast<int>(std::lround(hits[0].t)) - 10 : -1;
    }

private:
    static constexpr std::size_t count = 300;

    Asset asset_ = bake(cube(), {.cage_resolution = {{1, 1, 1}}});
    Copies rigid_, bent_;
    std::optional<Copies> extra_;
};

TEST_P(Async, AQueryRightAfterACommitSeesTheNewFrameAndASnapshotTheOld) {
    Stage stage(device());
    EXPECT_THAT([&] { stage.scene.snapshot(); }, fails_with("no finished frame"));
    stage.set_frame(0);
    stage.scene.commit_async();
    for (int frame = 1; frame < 20; ++frame) {
        const Snapshot before = stage.scene.snapshot();
        stage.set_frame(frame);
        EXPECT_EQ(Stage::frame_seen(stage.scene.snapshot()), frame - 1);
        stage.scene.commit_async();
        EXPECT_EQ(Stage::frame_seen(before), frame - 1);
        EXPECT_EQ(Stage::frame_seen(stage.scene), frame);
    }
    stage.set_frame(20);
    const Snapshot last = stage.scene.snapshot();
    stage.scene.commit_async();
    stage = Stage(device());
    EXPECT_EQ(Stage::frame_seen(last), 19);
}

TEST_P(Async, OtherThreadsSeeWholeFramesInOrder) {
    constexpr int frames = 60;
    Stage stage(device());
    stage.set_frame(0);
    stage.scene.commit();
    const auto watch = [&](bool uses_snapshots) {
        for (int last = 0; last < frames;) {
            try {
                const int seen = uses_snapshots ? Stage::frame_seen(stage.scene.snapshot())
                                                : Stage::frame_seen(stage.scene);
                ASSERT_GE(seen, std::exchange(last, seen));
            } catch (const Error& error) {
                ASSERT_FALSE(uses_snapshots);
                ASSERT_THAT(error.what(), testing::HasSubstr("not committed"));
            }
        }
    };
    const std::jthread first(watch, true), second(watch, true), third(watch, false);
    for (int frame = 1; frame <= frames; ++frame) {
        stage.set_frame(frame);
        frame % 3 == 0 ? void(stage.scene.commit()) : void(stage.scene.commit_async());
    }
}

TEST_P(Async, AFailedCommitKeepsTheOldFrameAndTheEdits) {
    const Asset asset = bake(sphere(4), {.deform = Deform::cage, .tolerance = 0.001F});
    Scene scene(device());
    Copies copy = scene.add(asset);
    scene.commit();
    // Only the commit finds that no cage can follow the wind on so thin a copy.
    copy.set_wind({}, 0);
    copy.set_transforms(std::array{Transform::place({0, 0, 0}, {0, 0, 0}, {1e-4F, 1, 1})});
    EXPECT_THAT([&] { scene.commit_async().get(); }, fails_with("no cage meets"));
    EXPECT_THAT([&] { scene.intersect(Ray{}); }, fails_with("not committed"));
    EXPECT_EQ(scene.snapshot().intersect(Ray{{0.5F, 0, -5}}).instance, 0);

    copy.set_transforms(std::array{Transform::place({8, 0, 0})});
    copy.set_wind({}, 0);
    scene.commit();
    EXPECT_EQ(instance_at(scene, 8), 0);
}

}  // namespace
}  // namespace tetray::test
