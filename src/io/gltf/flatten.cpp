#include "io/gltf/flatten.h"

#include "io/gltf/instances.h"
#include "io/parallel.h"
#include "io/parts/placement.h"

namespace tetray::gltf {
namespace {

void reserve(const FileMeshes& meshes, Mesh& mesh) {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const auto& [index, file_mesh] : meshes) {
        for (const Primitive& primitive : file_mesh.primitives) {
            vertices += file_mesh.instance_count * primitive.mesh.positions.size();
            triangles += file_mesh.instance_count * primitive.mesh.triangles.size();
        }
    }
    mesh.positions.reserve(vertices);
    mesh.triangles.reserve(triangles);
    mesh.materials.reserve(triangles);
}

/// A node of the scene that has triangles.
struct Drawn {
    std::uint32_t index;
    const FileNode& node;
    const FileMesh& mesh;

    bool skins(const Primitive& primitive) const {
        return !primitive.influences.empty() && node.json["skin"];
    }
};

std::size_t count_influences(const std::vector<Drawn>& scene) {
    std::size_t most = 0;
    for (const Drawn& drawn : scene) {
        for (const Primitive& primitive : drawn.mesh.primitives) {
            most = std::max(most, drawn.skins(primitive) ? primitive.influences_per_vertex
                                  : drawn.node.moves     ? 1
                                                         : 0);
        }
    }
    return most;
}

void append_node(const Document& document, const Drawn& drawn, Skeleton& skeleton, Model& model) {
    const std::uint32_t first_weight =
        skeleton.add_morph_weights(drawn.index, drawn.mesh.morph_weight_count).first;
    std::optional<std::uint32_t> own_joint;
    for (const glm::dmat4& instance : read_instances(document, drawn.node.json)) {
        for (const Primitive& primitive : drawn.mesh.primitives) {
            Placement placement{.first_morph_weight = first_weight};
            if (drawn.skins(primitive)) {
                placement.skin = skeleton.use_skin(drawn.node.json["skin"]);
            } else if (drawn.node.moves) {
                if (!own_joint) own_joint = skeleton.add_joint(drawn.index);
                placement.joint = own_joint;
                placement.transform = instance;
            } else {
                placement.transform = drawn.node.world * instance;
            }
            append_primitive(primitive, placement, skeleton.mirrored_joints(), model);
        }
    }
}

}  // namespace

void flatten(const Document& document, const Hierarchy& hierarchy, const FileMeshes& meshes,
             Skeleton& skeleton, Model& model) {
    std::vector<Drawn> scene;
    for (const std::uint32_t index : hierarchy.scene) {
        const FileNode& node = hierarchy.nodes[index];
        if (!node.json["mesh"]) continue;
        const FileMesh& mesh = meshes.at(node.json["mesh"].integer());
        if (!mesh.primitives.empty()) scene.push_back({index, node, mesh});
    }
    reserve(meshes, model.mesh);
    model.rig.influences_per_vertex = count_influences(scene);
    model.rig.influences.reserve(model.mesh.positions.capacity() * model.rig.influences_per_vertex);
    for (const Drawn& drawn : scene) {
        within(fmt::format("{}: {}", label("node", drawn.node.json, drawn.index), drawn.mesh.label),
               [&] { append_node(document, drawn, skeleton, model); });
    }
}

}  // namespace tetray::gltf
