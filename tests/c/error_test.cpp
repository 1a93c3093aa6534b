// Every misuse of the C API gives a code and a message.
#include <gmock/gmock.h>

#include <string>
#include <thread>

#include "c/fixtures.h"

namespace tetray::test {
namespace {

void expect(TetrayStatus status, TetrayStatus expected, const char* text) {
    EXPECT_EQ(status, expected) << text;
    EXPECT_THAT(tetray_last_error(), testing::HasSubstr(text));
}

struct CErrors : testing::Test, Row {
    CErrors() { ok(tetray_scene_commit(scene, nullptr, nullptr)); }

    TetrayStatus trace(TetrayScene on, const TetrayFilter* filter = nullptr) {
        return tetray_intersect(on, tetray_rays(&ray, 1), &hit, filter);
    }

    TetrayRay ray = tetray_ray({0, 0, 5}, {0, 0, -1});
    TetrayHit hit{};
};

TEST_F(CErrors, TheVersionIsTheHeaders) {
    const uint32_t version = tetray_version();
    EXPECT_EQ(version, TETRAY_HEADER_VERSION);
    EXPECT_EQ(tetray_version_string(), std::to_string(version / 10000) + '.' +
                                           std::to_string(version / 100 % 100) + '.' +
                                           std::to_string(version % 100));
}

TEST_F(CErrors, NullReleasedAndForeignHandlesAreRefused) {
    expect(trace(nullptr), TETRAY_ERROR_HANDLE, "tetray_intersect: it needs a scene, but the handle is null");
    expect(trace(reinterpret_cast<TetrayScene>(*asset.out())), TETRAY_ERROR_HANDLE, "is to an asset");
    EXPECT_EQ(tetray_release(nullptr), TETRAY_OK);

    TetrayScene old = nullptr;
    ok(tetray_scene_snapshot(scene, &old));
    expect(tetray_scene_commit(old, nullptr, nullptr), TETRAY_ERROR_HANDLE, "is to a snapshot");
    ok(tetray_release(old));
    Held<TetrayScene> in_its_slot;
    ok(tetray_scene_snapshot(scene, in_its_slot.out()));
    expect(trace(old), TETRAY_ERROR_HANDLE, "has been released");
    expect(tetray_release(old), TETRAY_ERROR_HANDLE, "has been released");
    EXPECT_EQ(trace(in_its_slot), TETRAY_OK);
    expect(tetray_scene_pose(scene, 0, nullptr, nullptr), TETRAY_ERROR_HANDLE, "from tetray_load_scene");
}

TEST_F(CErrors, HandlesGoInAnyOrder) {
    Held<TetrayScene> snapshot;
    ok(tetray_scene_snapshot(scene, snapshot.out()));
    for (void* handle : std::initializer_list<void*>{device, model, asset, scene}) ok(tetray_release(handle));
    ok(tetray_copies_set_still(copies));
    ok(trace(snapshot));
    EXPECT_EQ(hit.t, 4);
}

TEST_F(CErrors, ThreadsMakeAndReleaseHandlesAtOnce) {
    const auto churn = [&] {
        for (int round = 0; round < 20; ++round) {
            std::vector<Held<TetrayCopies>> slices(300);
            for (size_t i = 0; i < slices.size(); ++i)
                ok(tetray_copies_slice(copies, i % 3, 1, slices[i].out()));
            for (size_t i = 0; i < slices.size(); ++i) {
                uint32_t first = 0;
                size_t size = 0;
                ok(tetray_copies_range(slices[i], &first, &size));
                ASSERT_EQ(first, i % 3);
            }
        }
    };
    const std::jthread first(churn), second(churn), third(churn);
}

TEST_F(CErrors, BadPointersAndValuesAreNamed) {
    const TetrayStatus bad = TETRAY_ERROR_ARGUMENT;
    expect(tetray_scene_create(device, nullptr), bad, "the place for the new handle is null");
    expect(tetray_scene_origin(scene, nullptr), bad, "origin is null");
    expect(tetray_intersect(scene, tetray_rays(&ray, 1), nullptr, nullptr), bad, "hits is null");
    expect(tetray_intersect(scene, tetray_rays(nullptr, 1), &hit, nullptr), bad, "rays has 0 pointers");
    expect(tetray_intersect(scene, tetray_rays(&ray, SIZE_MAX), &hit, nullptr), bad, "no memory can");
    expect(
        tetray_intersect(scene, tetray_rays(&ray, 1), reinterpret_cast<TetrayHit*>(&hit.instance), nullptr),
        bad, "not aligned to 8");
    expect(tetray_device_copy(device, nullptr, &ray, 4), bad, "destination is null");
    expect(tetray_save(asset, nullptr), bad, "path is null");
    expect(set_culling_by_number(copies, 256), bad, "TetrayCulling is 256, but must be from 0 to 2");
    const TetrayFilter empty{};
    expect(trace(scene, &empty), bad, "the filter's function is null");
    EXPECT_EQ(tetray_intersect(scene, tetray_rays(nullptr, 0), nullptr, nullptr), TETRAY_OK);

    TetrayWind wind = tetray_default_wind();
    wind.reserved[3] = 1;
    expect(tetray_copies_set_wind(copies, &wind, 0), bad, "TetrayWind is not zero");
    EXPECT_EQ(trace(scene), TETRAY_OK) << "none of those was an edit";
}

TEST_F(CErrors, TheLibrarysErrorsKeepTheirWords) {
    const uint32_t beyond[] = {0, 1, 9};
    const TetrayMesh mesh{
        .vertex_count = 6, .triangle_count = 1, .positions = octahedron_positions, .triangles = beyond};
    Held<TetrayModel> broken;
    ok(tetray_model_create("broken", &mesh, broken.out()));
    TetrayAsset result = asset;
    expect(tetray_bake(broken, nullptr, &result), TETRAY_ERROR, "broken: triangle 0");
    EXPECT_EQ(result, nullptr);
    expect(tetray_load_asset("absent.tetray", &result), TETRAY_ERROR, "absent.tetray");

    const TetrayCamera camera = tetray_default_camera();
    expect(tetray_render(scene, &camera, nullptr, nullptr, 7, nullptr, nullptr), TETRAY_ERROR,
           "room for 7 pixels");

    ok(tetray_copies_remove(copies));
    expect(trace(scene), TETRAY_ERROR, "not committed");
    bool is_stale = false;
    ok(tetray_copies_is_stale(copies, &is_stale));
    EXPECT_TRUE(is_stale);
    expect(tetray_copies_set_still(copies), TETRAY_ERROR, "removed");
}

TEST_F(CErrors, NoExceptionEscapes) {
    const auto with = [&](bool (*accepts)(void*, size_t, const TetrayHit*)) {
        const TetrayFilter filter{accepts, nullptr};
        return trace(scene, &filter);
    };
    expect(with([](void*, size_t, const TetrayHit*) -> bool { throw std::bad_alloc(); }), TETRAY_ERROR_MEMORY,
           "memory");
    expect(with([](void*, size_t, const TetrayHit*) -> bool { throw std::logic_error("mine"); }),
           TETRAY_ERROR_UNKNOWN, "mine");
    expect(with([](void*, size_t, const TetrayHit*) -> bool { throw 7; }), TETRAY_ERROR_UNKNOWN,
           "unknown type");

    size_t offsets[2];
    const auto no_room = [](void*, size_t) -> TetrayHit* { return nullptr; };
    expect(tetray_intersect_all(scene, tetray_rays(&ray, 1), offsets, no_room, nullptr, nullptr),
           TETRAY_ERROR_MEMORY, "no room for 2 items");
    EXPECT_EQ(trace(scene), TETRAY_OK);
}

TEST_F(CErrors, EachThreadHasItsOwnMessage) {
    trace(nullptr);
    std::thread([] {
        EXPECT_STREQ(tetray_last_error(), "");
        tetray_copies_remove(nullptr);
    }).join();
    EXPECT_THAT(tetray_last_error(), testing::StartsWith("tetray_intersect: "));
}

}  // namespace
}  // namespace tetray::test
