#include "c/handles.h"

#include <tbb/concurrent_vector.h>

#include <atomic>
#include <bit>
#include <mutex>

namespace tetray::c {
namespace {

/// A handle holds its slot's index plus one in its low half. The high half is a serial number, so that a
/// released handle does not match a slot that is used again.
struct Slot {
    std::atomic<const void*> handle = nullptr;
    const char* kind = nullptr;
    std::shared_ptr<void> object;
    std::uint32_t next_free = no_id;
};

struct Table {
    tbb::concurrent_vector<Slot> slots;   ///< They never move.
    std::atomic<std::uint32_t> size = 0;  ///< The slots that are fully made.
    std::mutex mutex;                     ///< Held to change anything.
    std::uint32_t first_free = no_id;
    std::uint64_t serial = 0;
};

/// It is never destroyed, so that handles may be released while the program exits.
Table& table() {
    static Table& only = *new Table;
    return only;
}

std::uint32_t index_of(const void* handle) {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(handle)) - 1;
}

Slot& find(const void* handle, const char* wanted) {
    if (handle == nullptr) refuse(TETRAY_ERROR_HANDLE, "it needs {}, but the handle is null", wanted);
    Table& all = table();
    const std::uint32_t index = index_of(handle);
    if (index >= all.size || all.slots[index].handle != handle)
        refuse(TETRAY_ERROR_HANDLE, "it needs {}, but the handle has been released or was never given",
               wanted);
    return all.slots[index];
}

}  // namespace

void* enter(std::shared_ptr<void> object, const char* kind) {
    Table& all = table();
    const std::scoped_lock lock(all.mutex);
    if (all.first_free == no_id) {
        all.slots.grow_to_at_least(all.size + 1);
        all.first_free = all.size++;
    }
    Slot& slot = all.slots[all.first_free];
    void* handle = std::bit_cast<void*>(++all.serial << 32 | (all.first_free + 1));
    all.first_free = slot.next_free;
    slot.kind = kind;
    slot.object = std::move(object);
    slot.handle = handle;
    return handle;
}

void* look_up(const void* handle, const char* kind) {
    const Slot& slot = find(handle, kind);
    if (slot.kind != kind)
        refuse(TETRAY_ERROR_HANDLE, "it needs {}, but the handle is to {}", kind, slot.kind);
    return slot.object.get();
}

void release(const void* handle) {
    std::shared_ptr<void> object;  // Freeing it may wait for a commit, so it outlasts the lock.
    Table& all = table();
    const std::scoped_lock lock(all.mutex);
    Slot& slot = find(handle, "a live handle");
    slot.handle = nullptr;
    object = std::move(slot.object);
    slot.next_free = std::exchange(all.first_free, index_of(handle));
}

const Model& ModelObject::read() const {
    const Asset* asset = std::get_if<Asset>(&held);
    return asset != nullptr ? asset->model() : std::get<Model>(held);
}

Model& ModelObject::edit() {
    if (std::holds_alternative<Asset>(held)) held = Model(read());
    return std::get<Model>(held);
}

const Queries& SceneObject::queries() const {
    if (const Snapshot* snapshot = std::get_if<Snapshot>(&held)) return *snapshot;
    return read();
}

const Scene& SceneObject::read() const {
    if (const Scene* scene = std::get_if<Scene>(&held)) return *scene;
    if (const LoadedScene* file = std::get_if<LoadedScene>(&held)) return file->animated.scene();
    refuse(TETRAY_ERROR_HANDLE, "it needs a scene, but the handle is to a snapshot");
}

Scene& SceneObject::edit() {
    if (Scene* scene = std::get_if<Scene>(&held)) return *scene;
    refuse(TETRAY_ERROR_HANDLE, "it needs a scene from tetray_scene_create, but the handle is to {}",
           std::holds_alternative<Snapshot>(held) ? "a snapshot"
                                                  : "a loaded one, which tetray_scene_pose commits");
}

LoadedScene& SceneObject::loaded() {
    if (LoadedScene* file = std::get_if<LoadedScene>(&held)) return *file;
    refuse(TETRAY_ERROR_HANDLE, "it needs a scene from tetray_load_scene");
}

}  // namespace tetray::c
