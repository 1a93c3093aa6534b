// Devices, their memory and their streams. Include tetray/tetray.h.
#pragma once

#include "tetray/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum TetrayDeviceKind {
    TETRAY_DEVICE_AUTOMATIC,  ///< CUDA where it works, and the CPU otherwise. No other kind falls back.
    TETRAY_DEVICE_CPU,
    TETRAY_DEVICE_CUDA
} TetrayDeviceKind;

typedef struct TetrayDeviceOptions {
    TetrayDeviceKind kind;
    int threads;  ///< CPU threads; 0 uses every core.
    uint64_t reserved[8];
} TetrayDeviceOptions;

TetrayDeviceOptions tetray_default_device_options(void);

/// If the device is absent, the error says why.
TetrayStatus tetray_device_create(const TetrayDeviceOptions* options, TetrayDevice* device);

typedef struct TetrayDeviceInfo {
    TetrayDeviceKind kind;
    const char* description;  ///< It lives as long as the handle.
    uint64_t reserved[8];
} TetrayDeviceInfo;

TetrayStatus tetray_device_info(TetrayDevice device, TetrayDeviceInfo* info);

/// Uninitialised device memory at `*data`, until the buffer is released.
TetrayStatus tetray_device_allocate(TetrayDevice device, size_t bytes, TetrayBuffer* buffer, void** data);

/// Copies between host and device memory, in any direction, and returns when that is done.
TetrayStatus tetray_device_copy(TetrayDevice device, void* destination, const void* source, size_t bytes);

/// From now on this thread's CUDA work goes on the given `cudaStream_t`, after what is queued there. Null
/// returns to the default stream. Calls still return when their work is done.
TetrayStatus tetray_use_stream(void* stream);

#ifdef __cplusplus
}
#endif
