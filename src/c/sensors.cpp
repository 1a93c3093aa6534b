#include "c/handles.h"
#include "c/pairs.h"

using namespace tetray;
using namespace tetray::c;

namespace {

ScanOptions scan_options_of(const TetrayScanOptions* given, const SceneObject& scene) {
    ScanOptions options = options_of(given);
    options.textures = scene.textures;
    return options;
}

}  // namespace

TetrayCameraSensor tetray_default_camera_sensor() {
    return defaults<TetrayCameraSensor>();
}

TetrayStatus tetray_capture(TetrayScene scene, const TetrayCameraSensor* cameras, size_t count,
                            const TetrayCameraImages* images) {
    return guard([&] {
        capture(get(scene).queries(), to_cpp(cameras, count, "cameras"), to_cpp(need(images, "images")));
    });
}

TetrayStatus tetray_even_beams(uint32_t count, float lowest, float highest, TetrayBeam* beams) {
    return guard(
        [&] { std::ranges::copy(even_beams(count, lowest, highest), view(beams, count, "beams").begin()); });
}

TetrayLidar tetray_default_lidar() {
    TetrayLidar lidar{};  // If memory has run out, this is one that every scan refuses.
    guard([&] {
        static const Lidar& kept = *new Lidar;
        lidar = to_c<TetrayLidar>(kept);
    });
    return lidar;
}

TetrayScanOptions tetray_default_scan_options() {
    return defaults<TetrayScanOptions>();
}

TetrayStatus tetray_scan(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                         const TetrayRangeImages* images, const TetrayScanOptions* options) {
    return guard([&] {
        const SceneObject& own = get(scene);
        scan(own.queries(), to_cpp(lidars, count, "lidars"), to_cpp(need(images, "images")),
             scan_options_of(options, own));
    });
}

TetrayStatus tetray_scan_points(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                                TetrayLidarPoint* (*make_room)(void* user, size_t count), void* user,
                                const TetrayScanOptions* options) {
    return guard([&] {
        const SceneObject& own = get(scene);
        scan_points(own.queries(), to_cpp(lidars, count, "lidars"), room_from(make_room, user),
                    scan_options_of(options, own));
    });
}
