#include "c/handles.h"
#include "c/pairs.h"
#include "core/fail.h"

using namespace tetray;
using namespace tetray::c;

namespace {

template <class C>
TetrayStatus add(TetrayScene scene, TetrayAsset asset, const C* transforms, size_t count,
                 TetrayCopies* copies, const char* function = __builtin_FUNCTION()) {
    const auto work = [&] {
        return get(scene).edit().add(get(asset), view(transforms, count, "transforms"));
    };
    return copies != nullptr ? give(copies, work, function) : guard(work, function);
}

/// Calls `read` with the snapshot, or with the scene, which then need not be committed.
auto from_either(const SceneObject& scene, const auto& read) {
    const Snapshot* snapshot = std::get_if<Snapshot>(&scene.held);
    return snapshot != nullptr ? read(*snapshot) : read(scene.read());
}

}  // namespace

TetrayStatus tetray_scene_create(TetrayDevice device, TetrayScene* scene) {
    return give(scene, [&] { return Scene(device_or_automatic(device)); });
}

TetrayStatus tetray_scene_device(TetrayScene scene, TetrayDevice* device) {
    return give(device,
                [&] { return from_either(get(scene), [](const auto& own) { return own.device(); }); });
}

TetrayStatus tetray_scene_origin(TetrayScene scene, TetrayVec3d* origin) {
    return guard([&] {
        need(origin, "origin") =
            to_c<TetrayVec3d>(from_either(get(scene), [](const auto& own) { return own.origin(); }));
    });
}

TetrayStatus tetray_scene_set_origin(TetrayScene scene, TetrayVec3d origin) {
    return guard([&] {
        if constexpr (TETRAY_HAS_IO) {
            if (auto* file = std::get_if<LoadedScene>(&get(scene).held))
                return file->animated.set_origin(to_cpp(origin));
        }
        get(scene).edit().set_origin(to_cpp(origin));
    });
}

TetrayStatus tetray_scene_add(TetrayScene scene, TetrayAsset asset, const TetrayTransform* transforms,
                              size_t count, TetrayCopies* copies) {
    return add(scene, asset, transforms, count, copies);
}

TetrayStatus tetray_scene_add_precise(TetrayScene scene, TetrayAsset asset,
                                      const TetrayPreciseTransform* transforms, size_t count,
                                      TetrayCopies* copies) {
    return add(scene, asset, transforms, count, copies);
}

TetrayStatus tetray_scene_copies_count(TetrayScene scene, size_t* count) {
    return guard([&] { need(count, "count") = get(scene).read().copies().size(); });
}

TetrayStatus tetray_scene_copies(TetrayScene scene, size_t index, TetrayCopies* copies) {
    return give(copies, [&] {
        const std::vector<Copies> all = get(scene).read().copies();
        if (index >= all.size())
            fail("the index is {}, but the scene has only {} sets of copies", index, all.size());
        return all[index];
    });
}

TetrayStatus tetray_scene_add_material(TetrayScene scene, const TetrayMaterial* material, uint32_t* index) {
    return guard([&] {
        uint32_t& result = need(index, "index");
        result = get(scene).edit().add_material(to_cpp(need(material, "material")));
    });
}

TetrayCommitOptions tetray_default_commit_options() {
    return defaults<TetrayCommitOptions>();
}

TetrayStatus tetray_scene_commit(TetrayScene scene, const TetrayCommitOptions* options,
                                 TetrayCommitStats* stats) {
    return guard([&] {
        SceneObject& own = get(scene);
        own.stats = own.edit().commit(options_of(options));
        give_stats(own.stats, stats);
    });
}

TetrayStatus tetray_scene_commit_async(TetrayScene scene, const TetrayCommitOptions* options,
                                       TetrayCommit* commit) {
    return give(commit, [&] { return get(scene).edit().commit_async(options_of(options)); });
}

TetrayStatus tetray_commit_is_ready(TetrayCommit commit, bool* is_ready) {
    return guard([&] {
        need(is_ready, "is_ready") =
            get(commit).wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
}

TetrayStatus tetray_commit_wait(TetrayCommit commit, TetrayCommitStats* stats) {
    return guard([&] { give_stats(get(commit).get(), stats); });
}

TetrayStatus tetray_scene_snapshot(TetrayScene scene, TetrayScene* snapshot) {
    return give(snapshot, [&] { return SceneObject{get(scene).read().snapshot(), get(scene).textures}; });
}
