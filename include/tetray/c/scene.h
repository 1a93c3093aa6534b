// Edit and commit. Include tetray/tetray.h.
#pragma once

#include "tetray/c/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A null device means the automatic one.
TetrayStatus tetray_scene_create(TetrayDevice device, TetrayScene* scene);
TetrayStatus tetray_scene_device(TetrayScene scene, TetrayDevice* device);

/// Transforms and precise rays are in the world. Every other position is relative to this.
TetrayStatus tetray_scene_origin(TetrayScene scene, TetrayVec3d* origin);
TetrayStatus tetray_scene_set_origin(TetrayScene scene, TetrayVec3d origin);

/// Adds one copy of the asset for each object-to-world transform. `copies` may be null.
TetrayStatus tetray_scene_add(TetrayScene scene, TetrayAsset asset, const TetrayTransform* transforms,
                              size_t count, TetrayCopies* copies);
TetrayStatus tetray_scene_add_precise(TetrayScene scene, TetrayAsset asset,
                                      const TetrayPreciseTransform* transforms, size_t count,
                                      TetrayCopies* copies);

/// What each add made, by `TetraySurfacePoint::copies`; in a loaded scene, by object.
TetrayStatus tetray_scene_copies_count(TetrayScene scene, size_t* count);
TetrayStatus tetray_scene_copies(TetrayScene scene, size_t index, TetrayCopies* copies);

/// For `tetray_copies_set_materials`. It may have no texture.
TetrayStatus tetray_scene_add_material(TetrayScene scene, const TetrayMaterial* material, uint32_t* index);

/// Where a picture is taken from, for choosing levels of detail. `tetray_camera_viewpoint` gives one.
typedef struct TetrayViewpoint {
    TetrayVec3 eye;
    float pixel_size;  ///< What one pixel spans at a distance of 1.
    float max_pixels;  ///< How far a level may seem to move the surface.
    TetrayVec3 forward;
    float half_diagonal;
} TetrayViewpoint;

typedef struct TetrayCommitOptions {
    bool has_viewpoint;
    TetrayViewpoint viewpoint;
    double duration;  ///< The seconds that the frame lasts; each ray sees it at its own time.
    uint32_t keys;    ///< The poses that wind and clips get in that time; 0 lets the library choose.
    float budget_distance, budget_pixels;  ///< A copy keeps its pose until it is off by more than both.
    uint64_t reserved[8];
} TetrayCommitOptions;

TetrayCommitOptions tetray_default_commit_options(void);

typedef struct TetrayCommitStats {
    double prepare_ms, pose_ms, refit_ms, top_ms;
    uint64_t posed, skipped, trees_rebuilt, placed, top_inserted;
    bool top_rebuilt;
    float top_inflation;
    uint32_t keys;
    bool lacks_keys;
    uint64_t instances, triangles, tetrahedra, bytes, shading_bytes;
    TetrayBox bounds;
    /// Instances whose vertices or transform are not usable. The array holds until the handle that gave it
    /// commits again or is released.
    const uint32_t* left_out;
    size_t left_out_count;
    uint64_t reserved[16];
} TetrayCommitStats;

/// Poses and refits what was edited. `stats` may be null, here and below.
TetrayStatus tetray_scene_commit(TetrayScene scene, const TetrayCommitOptions* options,
                                 TetrayCommitStats* stats);

/// Commits on another thread. Edits, commits and queries on the scene wait for it; snapshots do not.
TetrayStatus tetray_scene_commit_async(TetrayScene scene, const TetrayCommitOptions* options,
                                       TetrayCommit* commit);
TetrayStatus tetray_commit_is_ready(TetrayCommit commit, bool* is_ready);
/// Returns the status of the commit itself.
TetrayStatus tetray_commit_wait(TetrayCommit commit, TetrayCommitStats* stats);

/// The newest finished frame, as a scene that can be queried, scanned and rendered but not edited. Later
/// commits leave it as it is, and single rays take no lock on it.
TetrayStatus tetray_scene_snapshot(TetrayScene scene, TetrayScene* snapshot);

typedef enum TetrayForm { TETRAY_FORM_RIGID, TETRAY_FORM_EXACT, TETRAY_FORM_CAGE } TetrayForm;

/// The `TetrayHit::instance` of the first copy, and how many follow on.
TetrayStatus tetray_copies_range(TetrayCopies copies, uint32_t* first_instance, size_t* size);
/// Whether all of the copies are removed, which makes the calls below errors.
TetrayStatus tetray_copies_is_stale(TetrayCopies copies, bool* is_stale);
TetrayStatus tetray_copies_slice(TetrayCopies copies, size_t first, size_t count, TetrayCopies* slice);
TetrayStatus tetray_copies_asset(TetrayCopies copies, TetrayAsset* asset);
/// How the next commit traces them; it may bake a cage. The last two pointers may be null.
TetrayStatus tetray_copies_form(TetrayCopies copies, TetrayForm* form, size_t* tetrahedra, float* max_error);
/// Each copy's level of detail in the last commit.
TetrayStatus tetray_copies_levels(TetrayCopies copies, uint8_t* levels, size_t count);
/// The triangles that rays see of one copy, and the faces of its tetrahedra, as models that hold only a mesh.
TetrayStatus tetray_copies_posed_mesh(TetrayCopies copies, size_t copy, TetrayModel* model);
TetrayStatus tetray_copies_posed_cage(TetrayCopies copies, size_t copy, TetrayModel* model);

// In the edits below, `count` is the length of the whole array, which covers the copies one after the other.
// With `keys` above 1, each copy has that many sets of values in turn, spread over the frame's duration.

TetrayStatus tetray_copies_set_transforms(TetrayCopies copies, const TetrayTransform* transforms,
                                          size_t count, uint32_t keys);
TetrayStatus tetray_copies_set_precise_transforms(TetrayCopies copies,
                                                  const TetrayPreciseTransform* transforms, size_t count,
                                                  uint32_t keys);

/// These three take one value for each copy, or one for all.
TetrayStatus tetray_copies_set_masks(TetrayCopies copies, const uint32_t* masks, size_t count);
TetrayStatus tetray_copies_set_ids(TetrayCopies copies, const uint32_t* ids, size_t count);
TetrayStatus tetray_copies_set_materials(TetrayCopies copies, const uint32_t* materials, size_t count);

/// The side of a triangle that rays pass through.
typedef enum TetrayCulling { TETRAY_CULLING_NONE, TETRAY_CULLING_BACK, TETRAY_CULLING_FRONT } TetrayCulling;

TetrayStatus tetray_copies_set_culling(TetrayCopies copies, TetrayCulling culling);
TetrayStatus tetray_copies_set_asset(TetrayCopies copies, TetrayAsset asset);
/// Takes the copies out of the scene. The handle must still be released.
TetrayStatus tetray_copies_remove(TetrayCopies copies);

/// See tetray/wind.h.
typedef struct TetrayWind {
    float sway;  ///< The farthest that the top moves sideways, as a fraction of the height.
    TetrayVec3 direction, up;
    float frequency, lean, ripple, gustiness, gust_length, gust_period;
    uint32_t seed;
    TetrayVec3d anchor;
    uint64_t reserved[8];
} TetrayWind;

TetrayWind tetray_default_wind(void);

/// Bends the copies as they stand at `time` seconds. It acts on top of a clip.
TetrayStatus tetray_copies_set_wind(TetrayCopies copies, const TetrayWind* wind, double time);

/// Plays a clip, looping. `times` holds seconds: one for all copies, or one for each.
TetrayStatus tetray_copies_set_clip(TetrayCopies copies, size_t clip, const double* times, size_t count);

/// At the time t, the clip stands at `offset + speed * t` seconds.
typedef struct TetrayPlayback {
    uint32_t clip;
    float weight;
    double offset, speed;
} TetrayPlayback;

/// Blends clips at `time` seconds. Each copy has the same number of playbacks.
TetrayStatus tetray_copies_set_clips(TetrayCopies copies, const TetrayPlayback* playbacks, size_t count,
                                     double time);

/// A skinning matrix for each joint of each copy. With no morph weights, those keep their defaults.
TetrayStatus tetray_copies_set_joints(TetrayCopies copies, const TetrayTransform* joints, size_t count,
                                      const float* morph_weights, size_t morph_weight_count, uint32_t keys);

/// Pose each copy's `tetray_asset_cage_vertices` or `tetray_asset_rest_positions`, in object space.
TetrayStatus tetray_copies_set_cage_vertices(TetrayCopies copies, const TetrayVec3* vertices, size_t count,
                                             uint32_t keys);
TetrayStatus tetray_copies_set_vertices(TetrayCopies copies, const TetrayVec3* vertices, size_t count,
                                        uint32_t keys);

/// Returns the copies to the default pose: no wind, clip or given vertices.
TetrayStatus tetray_copies_set_still(TetrayCopies copies);

#ifdef __cplusplus
}
#endif
