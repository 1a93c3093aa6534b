#include "io/assimp/flatten.h"

#include <ranges>
#include <set>

#include "core/glm_bridge.h"
#include "io/assimp/meshes.h"
#include "io/parallel.h"
#include "io/parts/scene_size.h"

namespace tetray::assimp {
namespace {

struct FileNode {
    const aiNode* source;
    Node local;
    glm::dmat4 world{1};
    bool moves = false;  ///< Whether a clip moves it or a node above it.

    Span<const unsigned> meshes() const { return {source->mMeshes, source->mNumMeshes}; }
};

/// Only a node that a clip moves is split into its parts, which loses any shear.
Node read_local(const aiNode& node, bool is_animated) {
    if (!is_animated) return {.matrix = from_assimp(node.mTransformation)};
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    node.mTransformation.Decompose(scale, rotation, translation);
    return {.translation = from_assimp(translation),
            .rotation = from_assimp(rotation),
            .scale = from_assimp(scale)};
}

/// Depth first.
std::vector<FileNode> read_nodes(const aiScene& scene) {
    std::set<std::string> animated;
    for (const aiAnimation* take : Span(scene.mAnimations, scene.mNumAnimations)) {
        for (const aiNodeAnim* track : Span(take->mChannels, take->mNumChannels))
            animated.insert(track->mNodeName.C_Str());
    }
    std::vector<FileNode> nodes;
    std::vector<std::pair<const aiNode*, std::optional<std::uint32_t>>> pending{
        {scene.mRootNode, std::nullopt}};
    while (!pending.empty()) {
        const auto [source, parent] = pending.back();
        pending.pop_back();
        const bool is_animated = animated.contains(source->mName.C_Str());
        FileNode node{source, read_local(*source, is_animated), to_glm(from_assimp(source->mTransformation)),
                      is_animated};
        node.local.parent = parent;
        if (parent) {
            node.world = nodes[*parent].world * node.world;
            node.moves |= nodes[*parent].moves;
        }
        for (const aiNode* child : Span(source->mChildren, source->mNumChildren) | std::views::reverse) {
            pending.emplace_back(child, nodes.size());
        }
        nodes.push_back(node);
    }
    return nodes;
}

/// Checks the limits, and makes room in the model.
void prepare(Span<const FileNode> nodes, Span<const Primitive> primitives, Model& model) {
    SceneSize size;
    std::size_t vertices = 0;
    for (const FileNode& node : nodes) {
        for (const unsigned index : node.meshes()) {
            const Primitive& primitive = primitives[index];
            const std::uint32_t width =
                std::max<std::size_t>(primitive.influences_per_vertex, node.moves ? 1 : 0);
            model.rig.influences_per_vertex = std::max(model.rig.influences_per_vertex, width);
            vertices += primitive.mesh.positions.size();
            size.add({.triangles = primitive.mesh.triangles.size(),
                      .vertices = primitive.mesh.positions.size(),
                      .morph_targets = primitive.morph_targets.size(),
                      .joint_sets = (width + joints_per_set - 1) / joints_per_set},
                     1);
        }
    }
    size.check();
    model.mesh.positions.reserve(vertices);
}

/// Adds joints to a rig that holds all of the file's nodes, or none.
class Joints {
public:
    Joints(Span<const FileNode> nodes, Rig& rig) : nodes_(nodes), rig_(&rig) {
        if (rig.influences_per_vertex == 0) return;
        for (const FileNode& node : nodes) {
            by_name.try_emplace(node.source->mName.C_Str(), rig.nodes.size());
            rig.nodes.push_back(node.local);
        }
    }

    std::uint32_t add(std::uint32_t node, const Transform& inverse_bind = {}) {
        rig_->joints.push_back({node, inverse_bind});
        mirrored.push_back(mirrors(nodes_[node].world * to_glm(inverse_bind)));
        return rig_->joints.size() - 1;
    }

    /// The mesh's bones, then its node, which carries the vertices that no bone does.
    Run add_skin(const aiMesh& mesh, std::uint32_t node) {
        const Run run{static_cast<std::uint32_t>(rig_->joints.size()), mesh.mNumBones + 1};
        for (const aiBone* bone : Span(mesh.mBones, mesh.mNumBones)) {
            const auto found = by_name.find(bone->mName.C_Str());
            if (found == by_name.end()) fail("the bone {:?} has no node", bone->mName.C_Str());
            add(found->second, from_assimp(bone->mOffsetMatrix));
        }
        add(node);
        return run;
    }

    std::map<std::string, std::uint32_t> by_name;
    std::vector<bool> mirrored;

private:
    Span<const FileNode> nodes_;
    Rig* rig_;
};

}  // namespace

Targets flatten(const Source& source, MaterialTable& materials, Model& model) {
    const aiScene& scene = source.scene;
    const std::vector<FileNode> nodes = read_nodes(scene);
    std::vector<Primitive> primitives(scene.mNumMeshes);
    for_each_in_parallel(primitives.size(), [&](std::size_t index) {
        primitives[index] = read_primitive(source, *scene.mMeshes[index]);
    });
    prepare(nodes, primitives, model);

    Joints joints(nodes, model.rig);
    Targets targets{joints.by_name};
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        const FileNode& node = nodes[index];
        // A node's meshes are one mesh of the file, split by material, so they share their blend shapes.
        Run weights{static_cast<std::uint32_t>(model.rig.morph_weights.size())};
        for (const unsigned mesh_index : node.meshes()) {
            const aiMesh& mesh = *scene.mMeshes[mesh_index];
            Primitive& primitive = primitives[mesh_index];
            if (primitive.mesh.triangles.empty()) continue;
            primitive.material = materials.use(mesh.mMaterialIndex);
            weights.count = std::max(weights.count, mesh.mNumAnimMeshes);
            Placement placement{.first_morph_weight = weights.first};
            if (mesh.HasBones()) {
                placement.skin = joints.add_skin(mesh, index);
            } else if (node.moves) {
                placement.joint = joints.add(index);
            } else {
                placement.transform = node.world;
            }
            append_primitive(primitive, placement, joints.mirrored, model);
        }
        model.rig.morph_weights.resize(weights.first + weights.count);
        if (weights.count > 0) targets.morph_weights[node.source->mName.C_Str()] = weights;
    }
    return targets;
}

}  // namespace tetray::assimp
