// Copies of a committed scene, read back.
#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "scene/scene_state.h"

namespace tetray {
namespace {

struct PosedCopy {
    SceneAsset* asset = nullptr;
    const ResidentAsset* resident = nullptr;  ///< At its level of detail.
    const Cage* cage = nullptr;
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

PosedCopy read_back(SceneState& scene, const Copies::Name& name, std::size_t copy) {
    return scene.read([&](Contents& contents) {
        const std::shared_ptr<const SceneFrame> frame = scene.committed_frame();
        if (copy >= name.count) {
            fail("{}: copy {} was asked for, but there are only {}",
                 contents.asset_of(contents.first_run_of(name)).asset.model().name, copy, name.count);
        }
        const std::uint32_t id = name.first + copy;
        const Copies::Name own{name.serial, name.group, id, 1};
        contents.check_live(name);
        if (contents.is_stale(own) || frame->is_left_out(id)) return PosedCopy{};

        const std::uint32_t index = contents.runs_of(own).front();
        const Run& run = contents.runs()[index];
        SceneAsset& asset = contents.asset_of(run);
        PosedCopy posed{&asset, &asset.resident, nullptr,
                        contents.placements_on_host(0).transforms.get(id, asset.asset.model().origin)};
        if (const PosedRun* poses = frame->posed_run(index)) {
            const PosedLevel& level = poses->level_of(id - run.ids.first);
            posed.resident = &level.resident();
            posed.cage = level.layout().cage;
        }
        const Instance instance = to_host(scene.device(), frame->view().instances.subspan(id, 1)).front();
        posed.vertices.resize(posed.cage != nullptr ? posed.cage->rest_vertices.size()
                                                    : posed.resident->rest().positions.size());
        const std::vector<Vec3> keys =
            to_host(scene.device(), Span(instance.vertices, posed.vertices.size() * instance.pose_keys));
        for (std::size_t i = 0; i < posed.vertices.size(); ++i)
            posed.vertices[i] = keys[i * instance.pose_keys];
        return posed;
    });
}

}  // namespace

std::vector<std::uint8_t> Copies::levels() const {
    return scene_->read([&](Contents& contents) {
        const std::shared_ptr<const SceneFrame> frame = scene_->committed_frame();
        std::vector<std::uint8_t> levels(size());
        for (const std::uint32_t index : contents.runs_of(name_)) {
            const PosedRun* poses = frame->posed_run(index);
            for (const IdRange range : contents.copies_of(index, {name_.first, name_.count})) {
                for (std::uint32_t id = range.first; poses != nullptr && id < range.end(); ++id)
                    levels[id - name_.first] = poses->level_number(id - contents.runs()[index].ids.first);
            }
        }
        return levels;
    });
}

Mesh Copies::posed_mesh(std::size_t copy) const {
    PosedCopy posed = read_back(*scene_, name_, copy);
    if (posed.vertices.empty()) return {};
    const Cage* cage = posed.cage;
    if (cage == nullptr) {
        return posed.in_world(std::move(posed.vertices),
                              to_host(scene_->device(), posed.resident->rest().mesh.triangles));
    }
    const JoinedPieces& pieces = posed.asset->joined_pieces.get(
        cage, [&] { return scene_->device().backend().on_host([&] { return join_pieces(*cage); }); });
    std::vector<Vec3> positions(pieces.points.size());
    std::ranges::transform(pieces.points, positions.begin(),
                           [&](const CagePoint& point) { return point.position(posed.vertices); });
    return posed.in_world(std::move(positions), pieces.triangles);
}

Mesh Copies::posed_cage(std::size_t copy) const {
    PosedCopy posed = read_back(*scene_, name_, copy);
    const Cage* cage = posed.cage;
    if (cage == nullptr || posed.vertices.empty()) return {};
    return posed.in_world(std::move(posed.vertices),
                          posed.asset->cage_faces.get(cage, [&] { return distinct_faces(*cage); }));
}

}  // namespace tetray
