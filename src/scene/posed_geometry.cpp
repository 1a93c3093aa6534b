// One copy of a committed scene, read back as a mesh.
#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "scene/scene_state.h"

namespace tetray {
namespace {

struct PosedCopy {
    const PosedLevel& level;
    Transform to_world;
    std::vector<Vec3> vertices;  ///< Of its cage or mesh, in object space. Empty if the copy was left out.

    Mesh in_world(std::vector<Vec3> positions, std::vector<Triangle> triangles) const {
        for (Vec3& position : positions) position = to_world.point(position);
        // A mirrored copy keeps its front, as in `SurfacePoint::normal`.
        const auto row = [&](int index) { return normalize(to_world.linear_row(index)); };
        if (dot(cross(row(0), row(1)), row(2)) < 0) {
            for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
        }
        return {.positions = std::move(positions), .triangles = std::move(triangles)};
    }
};

PosedCopy read_back(const SceneState& scene, std::size_t index, std::size_t copy) {
    const Snapshot& snapshot = scene.committed();
    const Batch& batch = scene.batches[index];
    if (copy >= batch.size()) {
        fail("{}: copy {} was asked for, but there are only {}", batch.asset().model().name, copy,
             batch.size());
    }
    const std::size_t id = batch.first_instance() + copy;
    const Instance instance = to_host(scene.device, snapshot.scene.instances.subspan(id, 1)).front();
    const PosedLevel& level = batch.level_of(copy);
    PosedCopy posed{level, scene.placements.transforms[id]};
    if (!std::ranges::binary_search(scene.left_out, id))
        posed.vertices =
            to_host(scene.device, Span(instance.pose.vertices, level.form().rest_vertices.size()));
    return posed;
}

}  // namespace

Mesh Copies::posed_mesh(std::size_t copy) const {
    PosedCopy posed = read_back(*scene_, index_, copy);
    if (posed.vertices.empty()) return {};
    const Cage* cage = posed.level.layout().cage;
    if (cage == nullptr) {
        return posed.in_world(std::move(posed.vertices),
                              to_host(scene_->device, posed.level.resident().rest().mesh.triangles));
    }
    const JoinedPieces& pieces = scene_->joined_pieces.get(
        cage, [&] { return scene_->device.backend().on_host([&] { return join_pieces(*cage); }); });
    std::vector<Vec3> positions(pieces.points.size());
    std::ranges::transform(pieces.points, positions.begin(),
                           [&](const CagePoint& point) { return point.position(posed.vertices); });
    return posed.in_world(std::move(positions), pieces.triangles);
}

Mesh Copies::posed_cage(std::size_t copy) const {
    PosedCopy posed = read_back(*scene_, index_, copy);
    const Cage* cage = posed.level.layout().cage;
    if (cage == nullptr || posed.vertices.empty()) return {};
    return posed.in_world(std::move(posed.vertices),
                          scene_->cage_faces.get(cage, [&] { return distinct_faces(*cage); }));
}

}  // namespace tetray
