#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "bake/asset_data.h"
#include "embree_contender.h"

namespace tetray::bench {
namespace {

/// One tetrahedron's pieces as an indexed mesh in its local coordinates.
struct LocalMesh {
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
    std::map<std::array<float, 3>, std::uint32_t> indices;

    void add(const PieceLeaf& leaf) {
        for (const Corners corners : leaf.corners) {
            if (corners == 0) continue;
            Triangle& triangle = triangles.emplace_back();
            for (int i = 0; i < 3; ++i) {
                const Vec3 point = leaf.vertex(corner(corners, i)) / lattice_steps;
                const auto [entry, is_new] =
                    indices.try_emplace({point.x, point.y, point.z}, vertices.size());
                if (is_new) vertices.push_back(point);
                triangle[i] = entry->second;
            }
        }
    }
};

class EmbreeInstances final : public EmbreeContender {
public:
    EmbreeInstances(const Workload& given, const Scene& baked)
        : EmbreeContender(given, {"fast build", "SAH build"}) {
        for (const Copies& range : baked.copies()) add_object(range.asset());
        for (const Copy& copy : copies)
            first_instances_.push_back(first_instances_.back() +
                                       objects_[copy.object].cage->tetrahedra.size());

        std::vector<RTCScene> handles(tetrahedra_.size());
        std::ranges::transform(tetrahedra_, handles.begin(), &EmbreeScene::get);
        rtcSetGeometryInstancedScenes(array_.get(), handles.data(), handles.size());
        auto* which = static_cast<std::uint32_t*>(
            rtcSetNewGeometryBuffer(array_.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT,
                                    sizeof(std::uint32_t), first_instances_.back()));
        for (const Copy& copy : copies) {
            const Object& object = objects_[copy.object];
            for (std::uint32_t i = 0; i < object.cage->tetrahedra.size(); ++i)
                *which++ = object.first_tetrahedron + i;
        }
        maps_ = static_cast<Map*>(rtcSetNewGeometryBuffer(array_.get(), RTC_BUFFER_TYPE_TRANSFORM, 0,
                                                          RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, sizeof(Map),
                                                          first_instances_.back()));
    }

    void update(Instant instant) override {
        tbb::parallel_for(std::size_t{0}, copies.size(), [&](std::size_t instance) {
            const Object& object = objects_[copies[instance].object];
            std::vector<Vec3> posed(object.cage->rest_vertices.size());
            pose(instance, instant, object.rest_bounds, object.cage->rest_vertices, posed.data());
            std::ranges::transform(
                object.cage->tetrahedra, maps_ + first_instances_[instance], [&](const Tetrahedron& ids) {
                    return Map{posed[ids[1]] - posed[ids[0]], posed[ids[2]] - posed[ids[1]],
                               posed[ids[3]] - posed[ids[2]], posed[ids[0]]};
                });
        });
        rtcUpdateGeometryBuffer(array_.get(), RTC_BUFFER_TYPE_TRANSFORM, 0);
        rtcCommitGeometry(array_.get());
        commit();
    }

private:
    /// From local coordinates to the world, by columns.
    using Map = std::array<Vec3, 4>;

    struct Object {
        const Cage* cage;
        Box rest_bounds;
        std::uint32_t first_tetrahedron;
    };

    void use_build(std::size_t index) override {
        RTCScene scene = start_scene(RTC_SCENE_FLAG_DYNAMIC,
                                     index == 0 ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM);
        rtcAttachGeometry(scene, array_.get());
    }

    void add_object(const Asset& asset) {
        const Cage& cage = asset.data().base_cage();
        const std::size_t first = tetrahedra_.size();
        objects_.push_back({&cage, asset.rest_bounds(), static_cast<std::uint32_t>(first)});
        std::vector<std::vector<std::size_t>> leaves(cage.tetrahedra.size());
        for (std::size_t leaf = 0; leaf < cage.trees.leaves.size(); ++leaf) {
            leaves[cage.tetrahedron_of(leaf)].push_back(leaf);
        }
        tetrahedra_.resize(first + leaves.size());
        triangles_.resize(tetrahedra_.size());
        tbb::parallel_for(std::size_t{0}, leaves.size(), [&](std::size_t i) {
            LocalMesh local;
            for (const std::size_t leaf : leaves[i]) local.add(cage.trees.leaves[leaf]);
            const EmbreeGeometry mesh =
                make_mesh(local.vertices.size(), triangles_[first + i] = std::move(local.triangles));
            std::ranges::copy(local.vertices, vertices_of(mesh));
            rtcCommitGeometry(mesh.get());
            tetrahedra_[first + i] = make_scene(RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_HIGH);
            rtcAttachGeometry(tetrahedra_[first + i].get(), mesh.get());
            rtcCommitScene(tetrahedra_[first + i].get());
        });
        own_bytes += cage.trees.source_triangles.size() * (sizeof(Triangle) + sizeof(std::uint32_t)) +
                     Span(cage.trees.clipped_corners).size_bytes();
    }

    std::vector<Object> objects_;
    std::vector<std::vector<Triangle>> triangles_;
    std::vector<EmbreeScene> tetrahedra_;
    std::vector<std::size_t> first_instances_{0};  ///< By copy.
    EmbreeGeometry array_ = make_geometry(RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    Map* maps_;
};

}  // namespace

std::unique_ptr<Contender> make_embree_instances(const Workload& workload, const Scene& baked) {
    return std::make_unique<EmbreeInstances>(workload, baked);
}

}  // namespace tetray::bench
