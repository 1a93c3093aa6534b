// Pictures of a committed scene or a snapshot. Include tetray/tetray.h.
#pragma once

#include "tetray/c/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A right-handed pinhole camera. Its positions are relative to `tetray_scene_origin`.
typedef struct TetrayCamera {
    TetrayVec3 eye, target, up;
    float fov;  ///< Vertical, in degrees.
    uint64_t reserved[8];
} TetrayCamera;

TetrayCamera tetray_default_camera(void);

/// A view that holds all of `bounds`. The aspect ratio is width over height.
TetrayStatus tetray_camera_framing(TetrayBox bounds, float aspect_ratio, TetrayCamera* camera);

/// For levels of detail in a picture of this many pixels.
TetrayStatus tetray_camera_viewpoint(const TetrayCamera* camera, uint32_t width, uint32_t height,
                                     TetrayViewpoint* viewpoint);

typedef struct TetraySun {
    TetrayVec3 direction;  ///< Toward the sun.
    TetrayVec3 color;
    float radius;  ///< Of its disc, in degrees.
} TetraySun;

/// See tetray/render.h.
typedef struct TetraySky {
    TetrayVec3 horizon, ground;
    float glow, clouds, haze_distance, bounce;
} TetraySky;

typedef struct TetrayEnvironment {
    TetrayVec3 color;  ///< The same everywhere, or with a sky, at the zenith.
    bool has_sky;
    TetraySky sky;
} TetrayEnvironment;

typedef struct TetrayLighting {
    bool has_sun, has_environment;
    TetraySun sun;
    TetrayEnvironment environment;
    const TetrayVec3* tints;  ///< They multiply the colours of copies, by `TetrayHit::instance`.
    size_t tint_count;
    uint64_t reserved[16];
} TetrayLighting;

TetrayLighting tetray_default_lighting(void);

typedef struct TetrayRenderOptions {
    uint32_t width, height;
    uint32_t samples;  ///< Per pixel.
    uint32_t seed;
    /// If not null, it is called now and then, on the calling thread, with the fraction done.
    void (*progress)(void* user, double fraction);
    void* user;
    uint64_t reserved[16];
} TetrayRenderOptions;

TetrayRenderOptions tetray_default_render_options(void);

/// Writes `pixel_count` pixels, which must be width times height, to host memory in rows from top to bottom:
/// as linear radiance, and tone-mapped as four bytes of sRGB and alpha. Either array may be null.
TetrayStatus tetray_render(TetrayScene scene, const TetrayCamera* camera, const TetrayLighting* lighting,
                           const TetrayRenderOptions* options, size_t pixel_count, TetrayVec3* radiance,
                           uint8_t* rgba);

#ifdef __cplusplus
}
#endif
