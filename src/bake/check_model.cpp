#include "bake/check_model.h"

#include <algorithm>
#include <cmath>

#include "animation/clip.h"
#include "core/fail.h"

namespace tetray {
namespace {

bool is_usable(float value) {
    return abs(value) <= max_coordinate;
}

/// Checks items that are made only of floats. Messages number them from `first`.
template <class T>
void check_numbers(Span<const T> items, const std::string& what, std::size_t first) {
    constexpr std::size_t bytes_per_number = sizeof(float);
    constexpr std::size_t width = sizeof(T) / bytes_per_number;
    const Span<const float> numbers(reinterpret_cast<const float*>(items.data()), items.size() * width);
    const auto bad = std::ranges::find_if_not(numbers, is_usable);
    if (bad == numbers.end()) return;
    fail("{} {} holds {}, but must be finite and within {}", what, first + (bad - numbers.begin()) / width,
         *bad, max_coordinate);
}

template <class T>
void check_numbers(const std::vector<T>& items, const std::string& what) {
    check_numbers(Span(items), what, 0);
}

template <class... Parts>
void check_parts(const char* what, std::size_t index, const Parts&... parts) {
    (check_numbers(Span(&parts, 1), what, index), ...);
}

void check_index(std::size_t index, std::size_t count, const char* user, std::size_t user_index,
                 const char* what) {
    if (index >= count) fail("{} {} uses {} {}, but there are only {}", user, user_index, what, index, count);
}

void check_size(std::size_t size, std::size_t expected, const char* what, const char* of) {
    if (size != 0 && size != expected) fail("there are {} {} for {} {}", size, what, expected, of);
}

void check_origin(Vec3d origin) {
    if (is_in_range(to_float(origin))) return;
    fail("the origin is ({}, {}, {}), but must be finite and within {}", origin.x, origin.y, origin.z,
         max_coordinate);
}

void check_mesh(const Mesh& mesh, std::size_t material_count) {
    const std::size_t vertices = mesh.positions.size();
    if (mesh.triangles.empty()) fail("there are no triangles");
    if (std::max(vertices, mesh.triangles.size()) > max_model_size) {
        fail("there are {} triangles and {} vertices, but the limit for each is {}", mesh.triangles.size(),
             vertices, max_model_size);
    }
    check_size(mesh.normals.size(), vertices, "normals", "vertices");
    check_size(mesh.uvs.size(), vertices, "uvs", "vertices");
    check_size(mesh.colors.size(), vertices, "colors", "vertices");
    check_size(mesh.materials.size(), mesh.triangles.size(), "material indices", "triangles");
    check_numbers(mesh.positions, "vertex");
    check_numbers(mesh.normals, "normal");
    check_numbers(mesh.uvs, "uv");
    check_numbers(mesh.colors, "color");
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        check_index(std::ranges::max(mesh.triangles[i]), vertices, "triangle", i, "vertex");
    }
    for (std::size_t i = 0; i < mesh.materials.size(); ++i) {
        check_index(mesh.materials[i], material_count, "triangle", i, "material");
    }
}

void check_materials(const Model& model) {
    for (std::size_t i = 0; i < model.materials.size(); ++i) {
        const Material& material = model.materials[i];
        check_material(material, i);
        if (!material.base_color_texture) continue;
        const Texture& texture = *material.base_color_texture;
        check_parts("the texture transform of material", i, texture.transform);
        check_index(texture.image, model.images.size(), "material", i, "image");
        const Image& image = model.images[texture.image];
        if (image.pixels.empty() || image.pixels.size() != std::size_t{image.width} * image.height) {
            fail("image {} is {} x {}, but holds {} pixels", texture.image, image.width, image.height,
                 image.pixels.size());
        }
    }
}

void check_skin(const Rig& rig, std::size_t vertices) {
    for (std::size_t i = 0; i < rig.nodes.size(); ++i) {
        const Node& node = rig.nodes[i];
        if (node.parent && *node.parent >= i)
            fail("node {} has parent {}, but a parent must come first", i, *node.parent);
        check_parts("node", i, node.translation, node.rotation, node.scale,
                    node.matrix.value_or(Transform{}));
    }
    for (std::size_t i = 0; i < rig.joints.size(); ++i) {
        check_index(rig.joints[i].node, rig.nodes.size(), "joint", i, "node");
        check_parts("joint", i, rig.joints[i].inverse_bind);
    }
    if (rig.influences.size() != vertices * rig.influences_per_vertex) {
        fail("there are {} influences for {} vertices with {} each", rig.influences.size(), vertices,
             rig.influences_per_vertex);
    }
    for (std::size_t i = 0; i < rig.influences.size(); ++i) {
        const auto [joint, weight] = rig.influences[i];
        const std::size_t vertex = i / rig.influences_per_vertex;
        if (!is_usable(weight) || weight < 0)
            fail("vertex {} has the joint weight {}, but it must be finite and not negative", vertex, weight);
        if (weight != 0) check_index(joint, rig.joints.size(), "vertex", vertex, "joint");
    }
}

void check_morphs(const Rig& rig, std::size_t vertices) {
    check_numbers(rig.morph_weights, "morph weight");
    for (std::size_t i = 0; i < rig.morph_targets.size(); ++i) {
        const MorphTarget& target = rig.morph_targets[i];
        const std::size_t size = target.position_offsets.size();
        check_index(target.weight, rig.morph_weights.size(), "morph target", i, "weight");
        if (size != 0) check_index(target.first_vertex + size - 1, vertices, "morph target", i, "vertex");
        check_size(target.normal_offsets.size(), size, "normal offsets", "position offsets");
        check_numbers(target.position_offsets, fmt::format("morph target {}: position offset", i));
        check_numbers(target.normal_offsets, fmt::format("morph target {}: normal offset", i));
    }
}

void check_channel(const Rig& rig, const Channel& channel, const std::string& where) {
    if (channel.times.empty()) fail("{} has no keys", where);
    check_numbers(channel.times, where + ": time");
    check_numbers(channel.values, where + ": value");
    if (!std::ranges::is_sorted(channel.times)) fail("{} has times that run backward", where);
    const std::size_t width = values_per_key(channel);
    const std::size_t sets =
        channel.times.size() * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
    if (width == 0 || channel.values.size() != sets * width) {
        fail("{} has {} values, which does not suit its {} keys", where, channel.values.size(),
             channel.times.size());
    }
    const bool is_morph = channel.property == Channel::Property::morph_weights;
    const std::size_t last = is_morph ? channel.target + width - 1 : channel.target;
    const std::size_t count = is_morph ? rig.morph_weights.size() : rig.nodes.size();
    if (last >= count)
        fail("{} drives {} {}, but there are only {}", where, is_morph ? "morph weight" : "node", last,
             count);
    if (!is_morph && rig.nodes[last].matrix) fail("{} drives node {}, which has a fixed matrix", where, last);
}

void check_frames(const Model& model, const std::vector<Frame>& frames, std::size_t clip) {
    if (!frames.empty() && (!model.rig.influences.empty() || !model.rig.morph_targets.empty()))
        fail("clip {} has frames, which cannot be combined with joints or morph targets", clip);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const std::string where = fmt::format("clip {}, frame {}", clip, i);
        if (frames[i].positions.size() != model.mesh.positions.size()) {
            fail("{} has {} vertices, but the mesh has {}; a cache cannot change its vertex count", where,
                 frames[i].positions.size(), model.mesh.positions.size());
        }
        if (!is_usable(frames[i].time) || (i > 0 && frames[i].time < frames[i - 1].time))
            fail("{} has the time {}, but times must be finite and never run backward", where,
                 frames[i].time);
        check_numbers(frames[i].positions, where + ": vertex");
    }
}

}  // namespace

void check_material(const Material& material, std::size_t index) {
    check_parts("material", index, material.base_color, material.alpha_cutoff, material.translucency);
}

void check_model(const Model& model) {
    within(model.name, [&] {
        check_origin(model.origin);
        check_mesh(model.mesh, model.materials.size());
        check_materials(model);
        check_skin(model.rig, model.mesh.positions.size());
        check_morphs(model.rig, model.mesh.positions.size());
        for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
            check_frames(model, model.clips[clip].frames, clip);
            const auto& channels = model.clips[clip].channels;
            for (std::size_t i = 0; i < channels.size(); ++i) {
                check_channel(model.rig, channels[i], fmt::format("clip {}, channel {}", clip, i));
            }
        }
    });
}

void check_options(const Model& model, const BakeOptions& options) {
    if (!(options.tolerance > 0 && options.tolerance <= 1)) {
        fail("{}: the tolerance is {}, but must be above 0 and at most 1", model.name, options.tolerance);
    }
    if (options.weights == CageWeights::nearest_vertex && !options.cage_resolution)
        fail(
            "{}: nearest-vertex weights need a cage resolution, because no tolerance can be fitted with them",
            model.name);
    if (options.deformation.move && options.deformation.pose_count == 0)
        fail("{}: the deformation has no poses", model.name);
    for (const int cells : options.cage_resolution.value_or(std::array{1, 1, 1})) {
        if (cells < 1 || cells > max_cage_resolution) {
            fail("{}: the cage resolution is {}, but must be from 1 to {}", model.name, cells,
                 max_cage_resolution);
        }
    }
}

}  // namespace tetray
