#include "io/gltf/hierarchy.h"

#include <glm/gtc/type_ptr.hpp>

#include "core/glm_bridge.h"
#include "io/gltf/clips.h"

namespace tetray::gltf {
namespace {

constexpr std::size_t max_depth = 10'000;

void read_transform(FileNode& node) {
    if (const Json matrix = node.json["matrix"]) {
        node.exact_local = glm::make_mat4(matrix.numbers(16).data());
        // Some exporters write an identity matrix beside the properties that hold the transform.
        if (node.exact_local != glm::dmat4(1)) {
            node.local.matrix = from_glm(node.exact_local);
            return;
        }
    }
    const glm::dvec3 translation = glm::make_vec3(node.json["translation"].numbers_or<3>({0, 0, 0}).data());
    const glm::dvec4 rotation = glm::make_vec4(node.json["rotation"].numbers_or<4>({0, 0, 0, 1}).data());
    const glm::dvec3 scale = glm::make_vec3(node.json["scale"].numbers_or<3>({1, 1, 1}).data());
    if (glm::length(rotation) == 0) node.json["rotation"].fail("is zero, but must be a unit quaternion");
    const glm::vec4 unit(glm::normalize(rotation));
    node.local.translation = from_glm(translation);
    node.local.rotation = {unit.x, unit.y, unit.z, unit.w};
    node.local.scale = from_glm(scale);
    node.exact_local = compose(translation, rotation, scale);
}

std::vector<FileNode> read_nodes(const Json& array) {
    std::vector<FileNode> nodes(array.size());
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        FileNode& node = nodes[index];
        node.json = array.at(index);
        read_transform(node);
        for (const Json& reference : node.json["children"].elements()) {
            const std::size_t child = reference.index_into("nodes");
            std::optional<std::uint32_t>& parent = nodes[child].local.parent;
            if (parent) fail("node {} has two parents, {} and {}, or is in a cycle", child, *parent, index);
            parent = index;
            node.children.push_back(child);
        }
    }
    return nodes;
}

/// It ends, because a root cannot reach a cycle of nodes that have one parent each.
std::vector<std::uint32_t> depth_first(const std::vector<FileNode>& nodes, Span<const std::uint32_t> roots) {
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> pending(roots.rbegin(), roots.rend());
    while (!pending.empty()) {
        order.push_back(pending.back());
        pending.pop_back();
        const std::vector<std::uint32_t>& children = nodes[order.back()].children;
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
    return order;
}

/// Passes transforms and motion from parents to children.
void inherit(std::vector<FileNode>& nodes, Span<const std::uint32_t> parents_first) {
    std::vector<std::size_t> depths(nodes.size());
    for (const std::uint32_t index : parents_first) {
        FileNode& node = nodes[index];
        const std::optional<std::uint32_t> parent = node.local.parent;
        depths[index] = parent ? depths[*parent] + 1 : 1;
        if (depths[index] > max_depth)
            fail("node {} is nested deeper than the limit of {}", index, max_depth);
        node.world = parent ? nodes[*parent].world * node.exact_local : node.exact_local;
        node.moves |= parent && nodes[*parent].moves;
    }
    const auto unreached = std::ranges::find(depths, 0);
    if (unreached != depths.end())
        fail("node {} is in or under a cycle of nodes", unreached - depths.begin());
}

std::vector<std::uint32_t> read_scene_roots(const Json& scene, const std::vector<FileNode>& nodes) {
    std::vector<std::uint32_t> roots;
    std::vector<bool> is_listed(nodes.size());
    for (const Json& reference : scene["nodes"].elements()) {
        const std::size_t index = reference.index_into("nodes");
        if (const auto parent = nodes[index].local.parent) {
            reference.fail("is node {}, which must be a root, but has the parent {}", index, *parent);
        }
        if (is_listed[index]) reference.fail("lists node {} a second time", index);
        is_listed[index] = true;
        roots.push_back(index);
    }
    return roots;
}

}  // namespace

Hierarchy read_hierarchy(const Document& document) {
    std::vector<FileNode> nodes = read_nodes(document["nodes"]);
    for (const auto& [index, property] : animated_nodes(document)) {
        nodes[index].moves = true;
        nodes[index].turns |= property != Channel::Property::translation;
    }
    std::vector<std::uint32_t> roots;
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        if (!nodes[index].local.parent) roots.push_back(index);
    }
    std::vector<std::uint32_t> parents_first = depth_first(nodes, roots);
    inherit(nodes, parents_first);

    if (const Json chosen = document["scene"]) {
        roots = read_scene_roots(chosen.follow("scenes"), nodes);
    } else if (document["scenes"].size() > 0) {
        roots = read_scene_roots(document["scenes"].at(0), nodes);
    }
    std::vector<std::uint32_t> scene = depth_first(nodes, roots);
    return {std::move(nodes), std::move(scene), std::move(parents_first)};
}

glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    const glm::dvec4 unit = glm::normalize(rotation);
    const glm::dmat4 turn = glm::mat4_cast(glm::dquat::wxyz(unit.w, unit.x, unit.y, unit.z));
    return {turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z, glm::dvec4(translation, 1)};
}

}  // namespace tetray::gltf
