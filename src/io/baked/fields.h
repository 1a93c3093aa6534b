// What a baked file stores of each type, for both writing and reading. Any change here, or to the order of
// these types' members, makes a new version of the file.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "bake/asset_data.h"

namespace tetray::baked {

/// How many leading bytes of a type are stored as they lie in memory; 0 for a type that is stored otherwise.
/// Only types for which all bit patterns are valid have a size, and it leaves out their padding.
template <class T>
inline constexpr std::size_t raw_size = std::is_arithmetic_v<T> && !std::same_as<T, bool> ? sizeof(T) : 0;

template <class T, std::size_t Size>
inline constexpr std::size_t raw_size<std::array<T, Size>> = raw_size<T> * Size;

#define TETRAY_STORE_RAW(Type, bytes)                                                 \
    static_assert(sizeof(Type) >= (bytes) && sizeof(Type) - (bytes) < alignof(Type)); \
    template <>                                                                       \
    inline constexpr std::size_t raw_size<Type> = bytes

TETRAY_STORE_RAW(Vec2, 8);
TETRAY_STORE_RAW(Vec3, 12);
TETRAY_STORE_RAW(Vec3d, 24);
TETRAY_STORE_RAW(Vec4, 16);
TETRAY_STORE_RAW(Box, 24);
TETRAY_STORE_RAW(Transform, 48);
TETRAY_STORE_RAW(Joint, 52);
TETRAY_STORE_RAW(Influence, 8);
TETRAY_STORE_RAW(WindClass, 16);
TETRAY_STORE_RAW(NodeLinks, 32);
TETRAY_STORE_RAW(Cluster, 56);
TETRAY_STORE_RAW(StaticNode, 108);
TETRAY_STORE_RAW(PieceLeaf, 64);
TETRAY_STORE_RAW(LeafOrigin, 12);
TETRAY_STORE_RAW(GradientTerm, 16);
TETRAY_STORE_RAW(BindingTerm, 24);

#undef TETRAY_STORE_RAW

/// The highest value of each type that is stored as one checked byte.
inline constexpr std::tuple highest_values{true,
                                           Wrap::mirror,
                                           Interpolation::cubic_spline,
                                           Channel::Property::morph_weights,
                                           Deform::exact,
                                           CageWeights::nearest_vertex};

template <class T>
concept Choice = std::is_enum_v<T> || std::same_as<T, bool>;

template <class T, class Type>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Type>;

/// A structured binding must name every member, so a new one cannot be forgotten here.
#define TETRAY_STORE_FIELDS(Type, ...)              \
    auto fields_of(MaybeConst<Type> auto& record) { \
        auto& [__VA_ARGS__] = record;               \
        return std::tie(__VA_ARGS__);               \
    }

TETRAY_STORE_FIELDS(Mesh, positions, triangles, normals, uvs, colors, materials)
TETRAY_STORE_FIELDS(Image, width, height, pixels)
TETRAY_STORE_FIELDS(Texture, image, wrap_u, wrap_v, nearest, transform)
TETRAY_STORE_FIELDS(Material, name, base_color, base_color_texture, alpha_cutoff, translucency)
TETRAY_STORE_FIELDS(Node, parent, translation, rotation, scale, matrix)
TETRAY_STORE_FIELDS(MorphTarget, first_vertex, position_offsets, normal_offsets, weight)
TETRAY_STORE_FIELDS(Rig, nodes, joints, influences_per_vertex, influences, morph_targets, morph_weights)
TETRAY_STORE_FIELDS(Channel, property, target, interpolation, times, values)
TETRAY_STORE_FIELDS(Frame, time, positions)
TETRAY_STORE_FIELDS(Clip, name, channels, frames)
TETRAY_STORE_FIELDS(Topology, nodes, level_starts)
TETRAY_STORE_FIELDS(MeshTree, topology, clusters, source_triangles)
TETRAY_STORE_FIELDS(Need, rig, wind, coarse_tolerance)
TETRAY_STORE_FIELDS(StaticTrees, nodes, leaves, origins, clipped_corners, source_triangles, contents)
TETRAY_STORE_FIELDS(Gradients, starts, terms)
TETRAY_STORE_FIELDS(Binding, starts, terms, frame_offsets)
TETRAY_STORE_FIELDS(Cage, rest_vertices, tetrahedra, groups, topology, trees, gradients, binding, max_error)

#undef TETRAY_STORE_FIELDS

/// The name and the files are those of the baked file itself, so its bytes do not depend on any path.
auto fields_of(MaybeConst<Model> auto& model) {
    auto& [name, mesh, materials, images, rig, clips, files, origin] = model;
    return std::tie(mesh, materials, images, rig, clips, origin);
}

/// A function cannot be stored.
auto fields_of(MaybeConst<BakeOptions> auto& options) {
    auto& [deform, tolerance, cage_resolution, weights, deformation, alpha] = options;
    return std::tie(deform, tolerance, cage_resolution, weights, alpha);
}

template <class First, class Second>
auto fields_of(const std::pair<First, Second>& pair) {
    return std::tie(pair.first, pair.second);
}

template <class First, class Second>
auto fields_of(std::pair<First, Second>& pair) {
    return std::tie(pair.first, pair.second);
}

}  // namespace tetray::baked
