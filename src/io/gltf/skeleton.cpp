#include "io/gltf/skeleton.h"

#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <ranges>

#include "core/glm_bridge.h"
#include "io/gltf/accessor.h"

namespace tetray::gltf {
namespace {

std::vector<glm::mat4> read_inverse_binds(const Document& document, const Json& reference,
                                          std::size_t count) {
    if (!reference) return std::vector<glm::mat4>(count, glm::mat4(1));
    const Accessor accessor(document, reference);
    if (accessor.count() < count) reference.fail("has {} matrices for {} joints", accessor.count(), count);
    std::vector<std::uint32_t> needed(count);
    std::iota(needed.begin(), needed.end(), 0);
    return accessor.read<glm::mat4>(needed);
}

}  // namespace

Skeleton::Skeleton(const Document& document, const Hierarchy& hierarchy, Rig& rig)
    : document_(&document),
      hierarchy_(&hierarchy),
      rig_(&rig),
      rig_nodes_(hierarchy.nodes.size()),
      morph_weights_(hierarchy.nodes.size()) {}

Run Skeleton::use_skin(const Json& reference) {
    const auto [entry, is_new] = skins_.try_emplace(reference.integer());
    Run& run = entry->second;
    if (!is_new) return run;

    const Json skin = reference.follow("skins");
    const Json joints = skin["joints"];
    if (joints.size() == 0) skin.fail("has no joints");
    const auto inverse_binds = read_inverse_binds(*document_, skin["inverseBindMatrices"], joints.size());
    run.first = rig_->joints.size();
    run.count = joints.size();
    for (std::size_t index = 0; index < run.count; ++index) {
        add_joint(joints.at(index).index_into("nodes"), inverse_binds[index]);
    }
    return run;
}

std::uint32_t Skeleton::add_joint(std::uint32_t node, const glm::dmat4& inverse_bind) {
    const FileNode& file_node = hierarchy_->nodes[node];
    glm::dmat4 from_pivot = inverse_bind;
    from_pivot[3] -= glm::dvec4(file_node.pivot, 0);
    rig_->joints.push_back({keep_with_ancestors(node), from_glm(from_pivot)});
    const glm::dmat4 pose = file_node.world * inverse_bind;
    joint_mirrors_.push_back(mirrors(pose));
    default_poses_.push_back(from_glm(pose));
    return rig_->joints.size() - 1;
}

Run Skeleton::add_morph_weights(std::uint32_t node, std::size_t count) {
    if (count == 0) return {};
    std::vector<float>& weights = rig_->morph_weights;
    morph_weights_[node] = {static_cast<std::uint32_t>(weights.size()), static_cast<std::uint32_t>(count)};
    const Json& json = hierarchy_->nodes[node].json;
    const Json defaults =
        json["weights"].size() > 0 ? json["weights"] : json["mesh"].follow("meshes")["weights"];
    for (const double weight : defaults.size() > 0 ? defaults.numbers(count) : std::vector<double>(count)) {
        weights.push_back(static_cast<float>(weight));
    }
    return morph_weights_[node];
}

std::uint32_t Skeleton::keep_with_ancestors(std::uint32_t node) {
    std::vector<std::uint32_t> missing;
    std::optional<std::uint32_t> above = node;
    for (; above && !rig_nodes_[*above]; above = hierarchy_->nodes[*above].local.parent)
        missing.push_back(*above);

    std::optional<std::uint32_t> last_kept = above ? rig_nodes_[*above] : std::nullopt;
    for (const std::uint32_t index : std::views::reverse(missing)) {
        rig_->nodes.emplace_back(hierarchy_->nodes[index].local).parent = last_kept;
        last_kept = rig_nodes_[index] = rig_->nodes.size() - 1;
    }
    return last_kept.value_or(0);
}

}  // namespace tetray::gltf
