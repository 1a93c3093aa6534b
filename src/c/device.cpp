#include "c/handles.h"
#include "c/pairs.h"

using namespace tetray;
using namespace tetray::c;

TetrayDeviceOptions tetray_default_device_options() {
    return defaults<TetrayDeviceOptions>();
}

TetrayStatus tetray_device_create(const TetrayDeviceOptions* options, TetrayDevice* device) {
    return give(device, [&] { return Device(options_of(options)); });
}

TetrayStatus tetray_device_info(TetrayDevice device, TetrayDeviceInfo* info) {
    return guard([&] {
        const DeviceInfo& own = get(device).info();
        need(info, "info") = {to_c<TetrayDeviceKind>(own.kind), own.description.c_str()};
    });
}

TetrayStatus tetray_device_allocate(TetrayDevice device, size_t bytes, TetrayBuffer* buffer, void** data) {
    return give(buffer, [&] {
        need(data, "data") = nullptr;
        std::shared_ptr<void> memory = get(device).allocate(bytes);
        *data = memory.get();
        return memory;
    });
}

TetrayStatus tetray_device_copy(TetrayDevice device, void* destination, const void* source, size_t bytes) {
    return guard([&] {
        get(device).copy(view_as<char>(destination, bytes, "destination").data(),
                         view_as<char>(source, bytes, "source").data(), bytes);
    });
}

TetrayStatus tetray_use_stream(void* stream) {
    return guard([&] {
        thread_local std::optional<UseStream> used;
        used.emplace(stream);
    });
}
