#pragma once

#include <stdexcept>
#include <vector>

#include "tetray/model.h"
#include "tetray/tetray.h"

extern "C" {
TetrayStatus intersect_beyond(TetrayScene scene, const TetrayRay* rays, size_t size, float distance,
                              TetrayHit* hits);
TetrayStatus set_culling_by_number(TetrayCopies copies, int culling);
}

namespace tetray::test {

inline void ok(TetrayStatus status) {
    if (status != TETRAY_OK) throw std::runtime_error(tetray_last_error());
}

/// A handle that releases itself.
template <class Handle>
class Held {
public:
    Held() = default;
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { tetray_release(handle_); }

    operator Handle() const { return handle_; }
    Handle* out() { return &handle_; }

private:
    Handle handle_ = nullptr;
};

inline constexpr TetrayVec3 octahedron_positions[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
inline constexpr uint32_t octahedron_triangles[][3] = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4},
                                                       {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
inline constexpr TetrayMesh octahedron{.vertex_count = 6,
                                       .triangle_count = 8,
                                       .positions = octahedron_positions,
                                       .triangles = octahedron_triangles[0]};

inline Model octahedron_model() {
    Model model;
    for (const auto& [x, y, z] : octahedron_positions) model.mesh.positions.push_back({x, y, z});
    for (const auto& triangle : octahedron_triangles) model.mesh.triangles.push_back(std::to_array(triangle));
    return model;
}

/// Three octahedra at x = -2, 0 and 2, not yet committed.
struct Row {
    explicit Row(TetrayDeviceKind kind = TETRAY_DEVICE_CPU) {
        TetrayDeviceOptions options = tetray_default_device_options();
        options.kind = kind;
        ok(tetray_device_create(&options, device.out()));
        ok(tetray_model_create("octahedron", &octahedron, model.out()));
        ok(tetray_bake(model, nullptr, asset.out()));
        ok(tetray_scene_create(device, scene.out()));
        for (const float x : {-2.0F, 0.0F, 2.0F})
            places.push_back(tetray_place({x, 0, 0}, {0, 0, 0}, {1, 1, 1}));
        ok(tetray_scene_add(scene, asset, places.data(), places.size(), copies.out()));
    }

    Held<TetrayDevice> device;
    Held<TetrayModel> model;
    Held<TetrayAsset> asset;
    Held<TetrayScene> scene;
    Held<TetrayCopies> copies;
    std::vector<TetrayTransform> places;
};

/// A `make_room` whose `user` is a vector.
template <class T>
T* resize(void* user, size_t count) {
    auto& items = *static_cast<std::vector<T>*>(user);
    items.resize(count);
    return items.data();
}

}  // namespace tetray::test
