// Models, scenes and pictures from and to files. Include tetray/tetray.h.
// In a library built with TETRAY_IO=OFF, each of these returns `TETRAY_ERROR_UNSUPPORTED`.
#pragma once

#include "tetray/c/render.h"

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

#ifdef __cplusplus
}
#endif
