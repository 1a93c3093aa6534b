// What each kind of handle stands for, and the table that holds them.
#pragma once

#include <memory>
#include <variant>

#include "c/arguments.h"
#include "tetray/animated_scene.h"
#include "tetray/sensors.h"

namespace tetray::c {

/// A model of its own, or that of an asset until it is edited.
struct ModelObject {
    std::variant<Model, Asset> held;

    const Model& read() const;
    Model& edit();
};

struct LoadedScene {
    AnimatedScene animated;
    Lighting lighting;
    double shutter;
    std::vector<Lidar> lidars{};  ///< The last that were asked for, which C's point into.
    std::vector<TetrayLidar> c_lidars{};
};

struct SceneObject {
    std::variant<Scene, Snapshot, LoadedScene> held;
    TextureCache textures{};
    CommitStats stats{};  ///< The last ones, which C's point into.

    const Queries& queries() const;

    /// Each of these throws for a scene of another sort.
    const Scene& read() const;
    Scene& edit();
    LoadedScene& loaded();
};

template <class Handle>
struct Kind;

#define TETRAY_KIND(Handle, Held, words)      \
    template <>                               \
    struct Kind<Handle> {                     \
        using Object = Held;                  \
        static constexpr char name[] = words; \
    }

TETRAY_KIND(TetrayDevice, Device, "a device");
TETRAY_KIND(TetrayBuffer, std::shared_ptr<void>, "a buffer");
TETRAY_KIND(TetrayModel, ModelObject, "a model");
TETRAY_KIND(TetrayAsset, Asset, "an asset");
TETRAY_KIND(TetrayScene, SceneObject, "a scene");
TETRAY_KIND(TetrayCopies, Copies, "copies");
TETRAY_KIND(TetrayCommit, std::shared_future<CommitStats>, "a commit");

/// A kind is known by the address of its name. Looking up takes no lock, so it does not slow threads that
/// query one scene.
void* enter(std::shared_ptr<void> object, const char* kind);
void* look_up(const void* handle, const char* kind);
void release(const void* handle);

template <class Handle>
auto& get(Handle handle) {
    return *static_cast<Kind<Handle>::Object*>(look_up(handle, Kind<Handle>::name));
}

/// Sets `*result` to a handle to what `make` returns, or to null if that throws.
template <class Handle, class Make>
TetrayStatus give(Handle* result, const Make& make, const char* function = __builtin_FUNCTION()) noexcept {
    return guard(
        [&] {
            need(result, "the place for the new handle") = nullptr;
            using Object = Kind<Handle>::Object;
            *result =
                static_cast<Handle>(enter(std::make_shared<Object>(Object{make()}), Kind<Handle>::name));
        },
        function);
}

inline Device device_or_automatic(TetrayDevice device) {
    return device != nullptr ? get(device) : Device();
}

}  // namespace tetray::c
