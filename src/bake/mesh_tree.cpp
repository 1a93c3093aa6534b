#include "bake/mesh_tree.h"

#include <tbb/parallel_for.h>

#include "bake/leaf_vertices.h"

namespace tetray {

MeshTree bake_mesh_tree(const RestMesh& mesh) {
    std::vector<Box> boxes(mesh.triangles.size());
    tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t i) {
        for (const std::uint32_t vertex : mesh.triangles[i]) boxes[i].grow(mesh.positions[vertex]);
    });
    ClusteredTopology tree =
        build_tree(boxes, triangle_leaf_rule([&](std::uint32_t i) { return mesh.triangles[i]; }));

    std::vector<Cluster> clusters(tree.leaf_count());
    tbb::parallel_for(std::size_t{0}, clusters.size(), [&](std::size_t leaf) {
        Cluster& cluster = clusters[leaf];
        cluster.first = tree.leaf_starts[leaf];
        LeafVertices<std::uint32_t> vertices;
        for (const std::uint32_t triangle : tree.leaf(leaf)) {
            cluster.corners[cluster.count++] = vertices.add(mesh.triangles[triangle]) | mesh.flags(triangle);
        }
        for (unsigned i = 0; i < cluster_size; ++i) cluster.vertices[i] = vertices[i];
    });
    return {std::move(tree.topology), std::move(clusters), std::move(tree.primitives)};
}

}  // namespace tetray
