// Models from arrays, and baking them. Include tetray/tetray.h.
#pragma once

#include "tetray/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Only `positions` and `triangles` are required; the other arrays may be null. Start from zeros.
typedef struct TetrayMesh {
    size_t vertex_count;
    size_t triangle_count;
    const TetrayVec3* positions;
    const uint32_t* triangles;  ///< Three vertex indices each, counter-clockwise when seen from the front.
    const TetrayVec3* normals;  ///< Per vertex, as are the next two.
    const TetrayVec2* uvs;
    const TetrayVec4* colors;
    const uint32_t* materials;  ///< Per triangle: indices in the order of `tetray_model_add_material`.
    uint64_t reserved[8];
} TetrayMesh;

/// Copies the arrays, which `tetray_bake` checks. The name starts every message about the model, or is null.
TetrayStatus tetray_model_create(const char* name, const TetrayMesh* mesh, TetrayModel* model);

/// The point that all of the model's positions are relative to.
TetrayStatus tetray_model_set_origin(TetrayModel model, TetrayVec3d origin);

/// Four bytes a pixel (sRGB red, green and blue, then linear alpha), in rows from top to bottom.
TetrayStatus tetray_model_add_image(TetrayModel model, uint32_t width, uint32_t height, const uint8_t* rgba);

typedef enum TetrayWrap { TETRAY_WRAP_REPEAT, TETRAY_WRAP_CLAMP, TETRAY_WRAP_MIRROR } TetrayWrap;

typedef struct TetrayTexture {
    uint32_t image;  ///< An index in the order of `tetray_model_add_image`.
    TetrayWrap wrap_u, wrap_v;
    bool nearest;
    TetrayVec3 transform[2];  ///< The rows that (u, v, 1) is multiplied by.
} TetrayTexture;

typedef struct TetrayMaterial {
    TetrayVec4 base_color;  ///< Linear red, green, blue and alpha.
    bool has_base_color_texture;
    TetrayTexture base_color_texture;
    float alpha_cutoff;  ///< Rays pass through wherever alpha is below this.
    float translucency;
    uint64_t reserved[48];
} TetrayMaterial;

TetrayMaterial tetray_default_material(void);
TetrayStatus tetray_model_add_material(TetrayModel model, const TetrayMaterial* material);

typedef struct TetrayNode {
    uint32_t parent;  ///< An earlier node, or `TETRAY_NO_ID`.
    TetrayVec3 translation;
    TetrayVec4 rotation;  ///< A quaternion: x, y, z, w.
    TetrayVec3 scale;
} TetrayNode;

typedef struct TetrayJoint {
    uint32_t node;
    TetrayTransform inverse_bind;
} TetrayJoint;

typedef struct TetrayInfluence {
    uint32_t joint;
    float weight;
} TetrayInfluence;

typedef struct TetrayMorphTarget {
    uint32_t first_vertex;
    uint32_t weight;  ///< Index into `TetrayRig::morph_weights`.
    size_t vertex_count;
    const TetrayVec3* position_offsets;
    const TetrayVec3* normal_offsets;  ///< May be null.
} TetrayMorphTarget;

/// The rules are those of glTF 2.0. Start from zeros.
typedef struct TetrayRig {
    size_t node_count, joint_count, morph_target_count, morph_weight_count;
    uint32_t influences_per_vertex;
    const TetrayNode* nodes;
    const TetrayJoint* joints;
    const TetrayInfluence* influences;  ///< Vertex by vertex.
    const TetrayMorphTarget* morph_targets;
    const float* morph_weights;
    uint64_t reserved[8];
} TetrayRig;

TetrayStatus tetray_model_set_rig(TetrayModel model, const TetrayRig* rig);

typedef enum TetrayProperty {
    TETRAY_PROPERTY_TRANSLATION,
    TETRAY_PROPERTY_ROTATION,
    TETRAY_PROPERTY_SCALE,
    TETRAY_PROPERTY_MORPH_WEIGHTS
} TetrayProperty;

typedef enum TetrayInterpolation {
    TETRAY_INTERPOLATION_STEP,
    TETRAY_INTERPOLATION_LINEAR,
    TETRAY_INTERPOLATION_CUBIC_SPLINE
} TetrayInterpolation;

typedef struct TetrayChannel {
    TetrayProperty property;
    uint32_t target;  ///< A node, or the first of a run of morph weights.
    TetrayInterpolation interpolation;
    size_t time_count, value_count;
    const float* times;
    const float* values;
} TetrayChannel;

/// One key of a vertex cache.
typedef struct TetrayFrame {
    float time;
    const TetrayVec3* positions;  ///< One for each vertex of the mesh.
} TetrayFrame;

/// Channels that drive the rig, or the frames of a vertex cache. Start from zeros.
typedef struct TetrayClip {
    const char* name;  ///< May be null.
    size_t channel_count, frame_count;
    const TetrayChannel* channels;
    const TetrayFrame* frames;
    uint64_t reserved[8];
} TetrayClip;

TetrayStatus tetray_model_add_clip(TetrayModel model, const TetrayClip* clip);

typedef struct TetrayModelInfo {
    const char* name;
    TetrayMesh mesh;
    TetrayVec3d origin;
    size_t material_count, image_count, joint_count, morph_weight_count, clip_count;
    uint64_t reserved[8];
} TetrayModelInfo;

/// The pointers that these two give hold until the model is edited or released.
TetrayStatus tetray_model_info(TetrayModel model, TetrayModelInfo* info);
TetrayStatus tetray_model_clip(TetrayModel model, size_t clip, const char** name, float* duration);

typedef enum TetrayDeform { TETRAY_DEFORM_AUTOMATIC, TETRAY_DEFORM_CAGE, TETRAY_DEFORM_EXACT } TetrayDeform;
typedef enum TetrayCageWeights { TETRAY_WEIGHTS_FITTED, TETRAY_WEIGHTS_NEAREST_VERTEX } TetrayCageWeights;

typedef struct TetrayBakeOptions {
    TetrayDeform deform;
    float tolerance;         ///< As a fraction of the rest bounding diagonal.
    int cage_resolution[3];  ///< Zeros let the library fit a cage.
    TetrayCageWeights weights;
    bool alpha;  ///< Whether rays pass through the transparent parts of alpha-masked materials.
    /// If not null, the cage is fitted to this smooth map in each of `pose_count` poses. It is called from
    /// many threads, for as long as the asset lives.
    TetrayVec3 (*deformation)(void* user, size_t pose, TetrayVec3 rest_point);
    void* user;
    size_t pose_count;
    uint64_t reserved[8];
} TetrayBakeOptions;

TetrayBakeOptions tetray_default_bake_options(void);

/// The asset is immutable, tied to no device, and independent of the model.
TetrayStatus tetray_bake(TetrayModel model, const TetrayBakeOptions* options, TetrayAsset* asset);

/// The model that was baked. It is copied only if it is edited.
TetrayStatus tetray_asset_model(TetrayAsset asset, TetrayModel* model);
TetrayStatus tetray_asset_with_clip(TetrayAsset asset, const TetrayClip* clip, TetrayAsset* result);
TetrayStatus tetray_asset_rest_bounds(TetrayAsset asset, TetrayBox* bounds);

/// These arrays live as long as the handle. A tetrahedron is four indices of cage vertices.
TetrayStatus tetray_asset_rest_positions(TetrayAsset asset, const TetrayVec3** positions, size_t* count);
TetrayStatus tetray_asset_cage_vertices(TetrayAsset asset, const TetrayVec3** vertices, size_t* count);
TetrayStatus tetray_asset_cage_tetrahedra(TetrayAsset asset, const uint32_t** tetrahedra, size_t* count);

#ifdef __cplusplus
}
#endif
