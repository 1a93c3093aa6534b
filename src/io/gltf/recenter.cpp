#include "io/gltf/recenter.h"

#include "core/glm_bridge.h"
#include "io/parts/origin.h"

namespace tetray::gltf {

Box default_bounds(const Model& model, const Skeleton& skeleton) {
    const Rig& rig = model.rig;
    Box bounds;
    for (std::size_t vertex = 0; vertex < model.mesh.positions.size(); ++vertex) {
        const Vec3 position = model.mesh.positions[vertex];
        const Influence heaviest =
            rig.influences.empty() ? Influence{} : rig.influences[vertex * rig.influences_per_vertex];
        bounds.grow(heaviest.weight > 0 ? skeleton.default_pose(heaviest.joint).point(position) : position);
    }
    return bounds;
}

void recenter(Hierarchy& hierarchy, Vec3d origin) {
    const glm::dvec3 in_world(origin.x, origin.y, origin.z);
    for (const std::uint32_t index : hierarchy.parents_first) {
        FileNode& node = hierarchy.nodes[index];
        const glm::dvec3 in_parent = node.local.parent ? hierarchy.nodes[*node.local.parent].pivot : in_world;
        node.world[3] -= glm::dvec4(in_world, 0);
        node.translation_shift = -in_parent;

        const glm::dvec3 translation(node.exact_local[3]);
        const bool is_far = glm::length(glm::dvec3(node.world[3])) > precise_distance;
        if (is_far && !node.turns && in_parent != glm::dvec3(0)) {
            const glm::dvec3 pivot = glm::inverse(glm::dmat3(node.exact_local)) * (in_parent - translation);
            // A scale of zero has no inverse.
            if (is_in_range(from_glm(pivot))) {
                node.pivot = pivot;
                node.translation_shift = -translation;
            }
        }
        node.exact_local[3] += glm::dvec4(node.translation_shift, 0);
        if (node.local.matrix) {
            node.local.matrix = from_glm(node.exact_local);
        } else {
            node.local.translation = from_glm(glm::dvec3(node.exact_local[3]));
        }
    }
}

}  // namespace tetray::gltf
