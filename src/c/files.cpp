#include "c/handles.h"
#include "c/pairs.h"

using namespace tetray;
using namespace tetray::c;

namespace {

/// Stands in front of `work`. Without tetray::io it does not call it, so what that names need not be linked.
template <class Work>
auto with_io(const Work& work) {
    return [&]() -> std::invoke_result_t<Work> {
        if constexpr (TETRAY_HAS_IO) {
            return work();
        } else {
            refuse(TETRAY_ERROR_UNSUPPORTED,
                   "this build reads and writes no files, because TETRAY_IO was off");
        }
    };
}

LoadOptions load_options_of(const TetrayLoadOptions* given) {
    LoadOptions options = options_of(given);
    if (given != nullptr && given->warn != nullptr)
        options.warn = [given](const std::string& line) { given->warn(given->user, line.c_str()); };
    return options;
}

template <class Item>
void hand_over(const std::vector<Item>& items, const auto& room) {
    std::ranges::copy(items, room(items.size()).begin());
}

}  // namespace

TetrayLoadOptions tetray_default_load_options() {
    return defaults<TetrayLoadOptions>();
}

TetrayStatus tetray_load(const char* path, const TetrayLoadOptions* options, TetrayModel* model) {
    return give(model, with_io([&] { return load(need_text(path, "path"), load_options_of(options)); }));
}

TetrayStatus tetray_save(TetrayAsset asset, const char* path) {
    return guard(with_io([&] { save(get(asset), need_text(path, "path")); }));
}

TetrayStatus tetray_load_asset(const char* path, TetrayAsset* asset) {
    return give(asset, with_io([&] { return load_asset(need_text(path, "path")); }));
}

TetrayStatus tetray_save_png(uint32_t width, uint32_t height, const uint8_t* rgba, const char* path) {
    return guard(with_io([&] { save_png(image_of(width, height, rgba), need_text(path, "path")); }));
}

TetrayStatus tetray_load_beams(const char* path, TetrayBeam* (*make_room)(void* user, size_t count),
                               void* user) {
    return guard(
        with_io([&] { hand_over(load_beams(need_text(path, "path")), room_from(make_room, user)); }));
}

TetrayStatus tetray_save_points(const TetrayLidarPoint* points, size_t count, const char* path) {
    return guard(with_io([&] { save_points(view(points, count, "points"), need_text(path, "path")); }));
}

TetrayStatus tetray_load_scene(const char* path_or_name, const TetrayLoadOptions* options,
                               TetrayDevice device, TetrayScene* scene) {
    const auto work = [&] {
        const Device own = device_or_automatic(device);
        const SceneDescription file =
            load_scene(need_text(path_or_name, "path_or_name"), load_options_of(options));
        return LoadedScene{AnimatedScene(file, own), file.lighting, file.shutter};
    };
    return give(scene, with_io(work));
}

TetrayStatus tetray_scene_pose(TetrayScene scene, double time, const TetrayCommitOptions* options,
                               TetrayCommitStats* stats) {
    return guard(with_io([&] {
        SceneObject& own = get(scene);
        own.stats = own.loaded().animated.pose(time, options_of(options));
        give_stats(own.stats, stats);
    }));
}

TetrayStatus tetray_scene_camera(TetrayScene scene, float aspect_ratio, TetrayCamera* camera) {
    return guard(with_io([&] {
        TetrayCamera& result = need(camera, "camera");
        result = to_c<TetrayCamera>(get(scene).loaded().animated.camera(aspect_ratio));
    }));
}

TetrayStatus tetray_scene_lighting(TetrayScene scene, TetrayLighting* lighting) {
    return guard(
        with_io([&] { need(lighting, "lighting") = to_c<TetrayLighting>(get(scene).loaded().lighting); }));
}

TetrayStatus tetray_scene_shutter(TetrayScene scene, double* shutter) {
    return guard(with_io([&] { need(shutter, "shutter") = get(scene).loaded().shutter; }));
}

TetrayStatus tetray_scene_lidars(TetrayScene scene, const TetrayLidar** lidars, size_t* count) {
    return guard(with_io([&] {
        LoadedScene& own = get(scene).loaded();
        own.lidars = own.animated.lidars();
        own.c_lidars.resize(own.lidars.size());
        std::ranges::transform(own.lidars, own.c_lidars.begin(), to_c<TetrayLidar>);
        need(lidars, "lidars") = own.c_lidars.data();
        need(count, "count") = own.c_lidars.size();
    }));
}

TetrayStatus tetray_scene_scan(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                               const TetrayRangeImages* images, const TetrayScanOptions* options) {
    return guard(with_io([&] {
        get(scene).loaded().animated.scan(to_cpp(lidars, count, "lidars"), to_cpp(need(images, "images")),
                                          options_of(options));
    }));
}

TetrayStatus tetray_scene_scan_points(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                                      TetrayLidarPoint* (*make_room)(void* user, size_t count), void* user,
                                      const TetrayScanOptions* options) {
    return guard(with_io([&] {
        const auto room = room_from(make_room, user);
        hand_over(
            get(scene).loaded().animated.scan_points(to_cpp(lidars, count, "lidars"), options_of(options)),
            room);
    }));
}
