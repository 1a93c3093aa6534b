// Models, scenes and pictures from and to files. Include tetray/tetray.h.
// In a library built with TETRAY_IO=OFF, each of these returns `TETRAY_ERROR_UNSUPPORTED`.
#pragma once

#include "tetray/c/sensors.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TetrayLoadOptions {
    bool allow_outside_files;  ///< Whether a model may name files outside its own folder.
    double frames_per_second;  ///< The rate of a numbered sequence.
    /// Hears of each texture or material library that is missing. If it is null, standard error does.
    void (*warn)(void* user, const char* message);
    void* user;
    uint64_t reserved[8];
} TetrayLoadOptions;

TetrayLoadOptions tetray_default_load_options(void);

/// Reads a .gltf, .glb, .obj, .ply, .stl, .fbx or .tetray file, or a numbered sequence.
TetrayStatus tetray_load(const char* path, const TetrayLoadOptions* options, TetrayModel* model);

/// An asset and its bakes, to and from a .tetray file. Files are written whole or not at all.
TetrayStatus tetray_save(TetrayAsset asset, const char* path);
TetrayStatus tetray_load_asset(const char* path, TetrayAsset* asset);

/// Writes pixels such as `tetray_render` gives.
TetrayStatus tetray_save_png(uint32_t width, uint32_t height, const uint8_t* rgba, const char* path);

/// Reads a table with the columns elevation and, optionally, azimuth and delay, into host memory that
/// `make_room` gives.
TetrayStatus tetray_load_beams(const char* path, TetrayBeam* (*make_room)(void* user, size_t count),
                               void* user);

/// Writes points in host memory to a .ply or .npy file.
TetrayStatus tetray_save_points(const TetrayLidarPoint* points, size_t count, const char* path);

/// Bakes a scene file (.toml), a built-in scene such as "meadow", or a model file onto a device, which may be
/// null for the automatic one. Such a scene takes no more copies, and `tetray_scene_pose` commits it.
TetrayStatus tetray_load_scene(const char* path_or_name, const TetrayLoadOptions* options,
                               TetrayDevice device, TetrayScene* scene);

/// Sets every wind, clip, velocity and spin of a loaded scene to `time` seconds, and commits.
TetrayStatus tetray_scene_pose(TetrayScene scene, double time, const TetrayCommitOptions* options,
                               TetrayCommitStats* stats);

/// A loaded scene's camera, or one that frames it. It may move the scene's origin: pose afterwards.
TetrayStatus tetray_scene_camera(TetrayScene scene, float aspect_ratio, TetrayCamera* camera);

/// A loaded scene's lights, whose tints live as long as the handle.
TetrayStatus tetray_scene_lighting(TetrayScene scene, TetrayLighting* lighting);

/// The seconds that a loaded scene's pictures last, for `TetrayCommitOptions::duration`.
TetrayStatus tetray_scene_shutter(TetrayScene scene, double* shutter);

/// A loaded scene's lidars, or one that sweeps its camera's view. They hold until this is called again or the
/// handle is released. After this and the next two, pose the scene before a query.
TetrayStatus tetray_scene_lidars(TetrayScene scene, const TetrayLidar** lidars, size_t* count);

/// As `tetray_scan` and `tetray_scan_points` into host memory, but they pose a loaded scene themselves, as
/// often as sweeps from `TetrayScanOptions::time` on need.
TetrayStatus tetray_scene_scan(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                               const TetrayRangeImages* images, const TetrayScanOptions* options);
TetrayStatus tetray_scene_scan_points(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                                      TetrayLidarPoint* (*make_room)(void* user, size_t count), void* user,
                                      const TetrayScanOptions* options);

#ifdef __cplusplus
}
#endif
