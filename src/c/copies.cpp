#include "c/handles.h"
#include "c/pairs.h"
#include "core/fail.h"

using namespace tetray;
using namespace tetray::c;

TetrayStatus tetray_copies_range(TetrayCopies copies, uint32_t* first_instance, size_t* size) {
    return guard([&] {
        need(first_instance, "first_instance") = get(copies).first_instance();
        need(size, "size") = get(copies).size();
    });
}

TetrayStatus tetray_copies_is_stale(TetrayCopies copies, bool* is_stale) {
    return guard([&] { need(is_stale, "is_stale") = get(copies).is_stale(); });
}

TetrayStatus tetray_copies_slice(TetrayCopies copies, size_t first, size_t count, TetrayCopies* slice) {
    return give(slice, [&] { return get(copies).slice(first, count); });
}

TetrayStatus tetray_copies_asset(TetrayCopies copies, TetrayAsset* asset) {
    return give(asset, [&] { return get(copies).asset(); });
}

TetrayStatus tetray_copies_form(TetrayCopies copies, TetrayForm* form, size_t* tetrahedra, float* max_error) {
    return guard([&] {
        const Copies& own = get(copies);
        need(form, "form") = to_c<TetrayForm>(own.form());
        if (tetrahedra != nullptr) *tetrahedra = own.tetrahedra();
        if (max_error != nullptr) *max_error = own.max_error();
    });
}

TetrayStatus tetray_copies_levels(TetrayCopies copies, uint8_t* levels, size_t count) {
    return guard([&] {
        const std::vector<uint8_t> all = get(copies).levels();
        if (count != all.size()) fail("there are {} copies, but room for {} levels", all.size(), count);
        std::ranges::copy(all, view(levels, count, "levels").begin());
    });
}

TetrayStatus tetray_copies_posed_mesh(TetrayCopies copies, size_t copy, TetrayModel* model) {
    return give(model, [&] { return Model{.mesh = get(copies).posed_mesh(copy)}; });
}

TetrayStatus tetray_copies_posed_cage(TetrayCopies copies, size_t copy, TetrayModel* model) {
    return give(model, [&] { return Model{.mesh = get(copies).posed_cage(copy)}; });
}

TetrayStatus tetray_copies_set_transforms(TetrayCopies copies, const TetrayTransform* transforms,
                                          size_t count, uint32_t keys) {
    return guard([&] { get(copies).set_transforms(view(transforms, count, "transforms"), keys); });
}

TetrayStatus tetray_copies_set_precise_transforms(TetrayCopies copies,
                                                  const TetrayPreciseTransform* transforms, size_t count,
                                                  uint32_t keys) {
    return guard([&] { get(copies).set_transforms(view(transforms, count, "transforms"), keys); });
}

TetrayStatus tetray_copies_set_masks(TetrayCopies copies, const uint32_t* masks, size_t count) {
    return guard([&] { get(copies).set_masks(view(masks, count, "masks")); });
}

TetrayStatus tetray_copies_set_ids(TetrayCopies copies, const uint32_t* ids, size_t count) {
    return guard([&] { get(copies).set_ids(view(ids, count, "ids")); });
}

TetrayStatus tetray_copies_set_materials(TetrayCopies copies, const uint32_t* materials, size_t count) {
    return guard([&] { get(copies).set_materials(view(materials, count, "materials")); });
}

TetrayStatus tetray_copies_set_culling(TetrayCopies copies, TetrayCulling culling) {
    return guard([&] { get(copies).set_culling(to_cpp(culling)); });
}

TetrayStatus tetray_copies_set_asset(TetrayCopies copies, TetrayAsset asset) {
    return guard([&] { get(copies).set_asset(get(asset)); });
}

TetrayStatus tetray_copies_remove(TetrayCopies copies) {
    return guard([&] { get(copies).remove(); });
}

TetrayWind tetray_default_wind() {
    return defaults<TetrayWind>();
}

TetrayStatus tetray_copies_set_wind(TetrayCopies copies, const TetrayWind* wind, double time) {
    return guard([&] { get(copies).set_wind(options_of(wind), time); });
}

TetrayStatus tetray_copies_set_clip(TetrayCopies copies, size_t clip, const double* times, size_t count) {
    return guard([&] { get(copies).set_clip(clip, view(times, count, "times")); });
}

TetrayStatus tetray_copies_set_clips(TetrayCopies copies, const TetrayPlayback* playbacks, size_t count,
                                     double time) {
    return guard([&] { get(copies).set_clips(view(playbacks, count, "playbacks"), time); });
}

TetrayStatus tetray_copies_set_joints(TetrayCopies copies, const TetrayTransform* joints, size_t count,
                                      const float* morph_weights, size_t morph_weight_count, uint32_t keys) {
    return guard([&] {
        get(copies).set_joints(view(joints, count, "joints"),
                               view(morph_weights, morph_weight_count, "morph_weights"), keys);
    });
}

TetrayStatus tetray_copies_set_cage_vertices(TetrayCopies copies, const TetrayVec3* vertices, size_t count,
                                             uint32_t keys) {
    return guard([&] { get(copies).set_cage_vertices(view(vertices, count, "vertices"), keys); });
}

TetrayStatus tetray_copies_set_vertices(TetrayCopies copies, const TetrayVec3* vertices, size_t count,
                                        uint32_t keys) {
    return guard([&] { get(copies).set_vertices(view(vertices, count, "vertices"), keys); });
}

TetrayStatus tetray_copies_set_still(TetrayCopies copies) {
    return guard([&] { get(copies).set_still(); });
}
