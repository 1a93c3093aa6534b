// Versions, errors, handles and plain values. Include tetray/tetray.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Of these headers: 10000 * major + 100 * minor + patch.
#define TETRAY_HEADER_VERSION 100

/// The same number for the library that is loaded, and as text such as "0.1.0".
uint32_t tetray_version(void);
const char* tetray_version_string(void);

typedef enum TetrayStatus {
    TETRAY_OK = 0,
    /// Bad input, uncommitted edits, stale copies, an absent device, a file or a passed limit.
    TETRAY_ERROR = 1,
    TETRAY_ERROR_ARGUMENT = 2,     ///< A null or misaligned pointer, or a value that its type does not name.
    TETRAY_ERROR_HANDLE = 3,       ///< A handle that is null, released or of another kind.
    TETRAY_ERROR_MEMORY = 4,       ///< Host memory ran out.
    TETRAY_ERROR_UNSUPPORTED = 5,  ///< The library was built without what the call needs.
    TETRAY_ERROR_UNKNOWN = 6       ///< Any other exception, such as one from a callback.
} TetrayStatus;

/// One line about this thread's last failure, or "" if it has had none. It holds until the next failure.
const char* tetray_last_error(void);

/// Handles are numbers that the library looks up, and point to nothing.
typedef struct TetrayDeviceTag* TetrayDevice;
typedef struct TetrayBufferTag* TetrayBuffer;
typedef struct TetrayModelTag* TetrayModel;
typedef struct TetrayAssetTag* TetrayAsset;
typedef struct TetraySceneTag* TetrayScene;
typedef struct TetrayCopiesTag* TetrayCopies;
typedef struct TetrayCommitTag* TetrayCommit;

/// Gives up a handle of any kind; null is allowed. What other objects still use lives on, so copies stay in
/// their scene and a scene keeps its device and assets.
TetrayStatus tetray_release(void* handle);

/// The instance and triangle of a miss, and any other index that is absent.
#define TETRAY_NO_ID 0xFFFFFFFFU

typedef struct TetrayVec2 {
    float x, y;
} TetrayVec2;

typedef struct TetrayVec3 {
    float x, y, z;
} TetrayVec3;

typedef struct TetrayVec3d {
    double x, y, z;
} TetrayVec3d;

typedef struct TetrayVec4 {
    float x, y, z, w;
} TetrayVec4;

typedef struct TetrayBox {
    TetrayVec3 lower, upper;
} TetrayBox;

/// An affine map: a row-major 3 x 4 matrix.
typedef struct TetrayTransform {
    float rows[3][4];
} TetrayTransform;

typedef struct TetrayPreciseTransform {
    double rows[3][4];
} TetrayPreciseTransform;

/// Scales, then rotates about x, y and z in that order (degrees, right-handed), then moves to `position`.
TetrayTransform tetray_place(TetrayVec3 position, TetrayVec3 rotation, TetrayVec3 scale);

#ifdef __cplusplus
}
#endif
