// Cameras that measure, and lidars. Include tetray/tetray.h; tetray/sensors.h defines each quantity.
#pragma once

#include "tetray/c/render.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A pinhole camera with one ray through the centre of each pixel, at the start of the frame.
typedef struct TetrayCameraSensor {
    TetrayCamera camera;
    uint32_t width, height;
    bool has_end_camera;
    TetrayCamera end_camera;  ///< At the end of the frame, if it moves.
    uint32_t mask;
    uint64_t reserved[8];
} TetrayCameraSensor;

TetrayCameraSensor tetray_default_camera_sensor(void);

/// Where images go, in host or device memory: camera after camera, in rows from top to bottom. A null one is
/// not made. Start from zeros.
typedef struct TetrayCameraImages {
    size_t size;    ///< The length of each array: the pixels of all cameras.
    float* depths;  ///< Along the camera's axis; infinite for a miss.
    float* ranges;  ///< From the eye.
    TetrayVec3* normals;
    uint32_t* instances;
    uint32_t* ids;
    TetrayVec2* motions;  ///< Pixels to the right and down that the point moves until the frame ends.
    uint64_t reserved[8];
} TetrayCameraImages;

/// Traces all the cameras together.
TetrayStatus tetray_capture(TetrayScene scene, const TetrayCameraSensor* cameras, size_t count,
                            const TetrayCameraImages* images);

/// Where a lidar is. Its own frame has x forward, y to the left and z up.
typedef struct TetraySensorPose {
    TetrayVec3d position;  ///< In the world.
    TetrayVec3 forward, up;
    double time;  ///< Seconds, on the clock of `TetrayScanOptions::time`.
} TetraySensorPose;

/// One row of a range image: degrees up, degrees to the left of its column, and seconds after that.
typedef struct TetrayBeam {
    float elevation, azimuth, delay;
} TetrayBeam;

/// Writes `count` beams at even steps, from the highest down to the lowest elevation.
TetrayStatus tetray_even_beams(uint32_t count, float lowest, float highest, TetrayBeam* beams);

typedef struct TetrayPulse {
    TetrayVec3 direction;  ///< In the sensor's frame.
    float time;            ///< Seconds into the sweep.
} TetrayPulse;

typedef enum TetrayScanPattern {
    TETRAY_PATTERN_SPINNING,
    TETRAY_PATTERN_RASTER,
    TETRAY_PATTERN_ZIGZAG
} TetrayScanPattern;

typedef enum TetrayKeptEchoes { TETRAY_KEEP_FIRST, TETRAY_KEEP_STRONGEST, TETRAY_KEEP_LAST } TetrayKeptEchoes;

/// Its range image has `beam_count` x `columns` x `returns` slots, or else `pulse_count` x `returns`.
typedef struct TetrayLidar {
    const TetraySensorPose* poses;  ///< One, or keys at ascending times that span the sweep.
    size_t pose_count;
    TetrayVec3d velocity, spin;  ///< They move a lone pose: world units and degrees a second.
    TetrayScanPattern pattern;
    const TetrayBeam* beams;
    size_t beam_count;
    uint32_t columns;
    float azimuth_from, azimuth_to;  ///< Degrees to the left of forward.
    double period;                   ///< The seconds that a sweep takes.
    const TetrayPulse* pulses;       ///< If there are any, they are one row in place of the pattern.
    size_t pulse_count;
    double start;  ///< Seconds into the frame at which the sweep begins.
    float min_range, max_range;
    uint32_t mask;
    float divergence;  ///< The full angle of the beam, in degrees. At 0 a pulse is one ray.
    uint32_t subrays;
    float range_resolution, threshold;
    uint32_t returns;  ///< The most echoes that a pulse reports.
    TetrayKeptEchoes keep;
    uint64_t reserved[16];
} TetrayLidar;

/// A spinning lidar of 64 beams at the origin. Its arrays belong to the library, and are never freed.
TetrayLidar tetray_default_lidar(void);

typedef enum TetrayPointFrame {
    TETRAY_FRAME_WORLD,
    TETRAY_FRAME_SENSOR,
    TETRAY_FRAME_SWEEP
} TetrayPointFrame;

typedef struct TetrayScanOptions {
    double time;  ///< Seconds on the clock of the lidars' poses at which the frame begins.
    TetrayPointFrame frame;
    bool intensities;  ///< Whether `tetray_scan_points` finds them, or leaves zeros.
    uint64_t reserved[8];
} TetrayScanOptions;

TetrayScanOptions tetray_default_scan_options(void);

/// Where range images go, in host or device memory: lidar after lidar. A null one is not made. Start from
/// zeros.
typedef struct TetrayRangeImages {
    size_t size;    ///< The length of each array: the slots of all lidars.
    float* ranges;  ///< Infinite without an echo.
    float* intensities;
    TetrayVec3d* positions;
    float* times;
    uint32_t* instances;
    uint32_t* ids;
    uint64_t reserved[8];
} TetrayRangeImages;

/// Traces all the lidars together. Each pulse sees the scene at its own time. The scene's handle keeps the
/// textures that intensities need on its device, from one scan to the next.
TetrayStatus tetray_scan(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                         const TetrayRangeImages* images, const TetrayScanOptions* options);

typedef struct TetrayLidarPoint {
    TetrayVec3d position;
    float range, intensity, time;
    uint32_t instance, id, column;
    uint16_t beam, lidar, return_number, return_count;
} TetrayLidarPoint;

/// The slots that hold an echo. `make_room` is as for `tetray_intersect_all`.
TetrayStatus tetray_scan_points(TetrayScene scene, const TetrayLidar* lidars, size_t count,
                                TetrayLidarPoint* (*make_room)(void* user, size_t count), void* user,
                                const TetrayScanOptions* options);

#ifdef __cplusplus
}
#endif
