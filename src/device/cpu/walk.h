// One ray's way through the tree over copies and the trees of the copies, a step at a time.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "device/cpu/lane_tests.h"
#include "device/cpu/search.h"
#include "device/cpu/tetrahedron_jobs.h"

namespace tetray::HWY_NAMESPACE {

/// Single rays use fewer slots than packets do, because each has a stack of its own to keep in the cache.
inline constexpr std::uint32_t walk_count = 48;
static_assert(walk_count <= slot_count);

enum class Step : std::uint8_t { node, instance, group, triangles, finish };
inline constexpr int step_count = 5;

/// By a link's leaf flag and tag. `no_child` lies at the bottom of every stack.
inline constexpr std::array<Step, 8> step_by_tag{Step::node,     Step::node,  Step::node,      Step::finish,
                                                 Step::instance, Step::group, Step::triangles, Step::finish};

struct alignas(64) Walk {
    /// The tree over copies, or the tree of the current copy.
    struct Tree {
        SlabRay<float> slabs;
        Link tag;
        const NodeLinks* links;
        const NodeBounds* bounds;
    };

    Link current;
    std::uint32_t stack_size;

    float tmin;
    Contact best;
    std::array<Tree, 2> trees;

    RaySpace<> space;
    std::uint32_t instance;
    const GeometryView* geometry;
    PosedVertices vertices;
    int culled;

    Vec3 origin, direction;
    float scale;
    std::size_t ray;

    std::array<Link, stack_capacity> stack;
    std::array<std::int32_t, stack_capacity> distances;  ///< As `distance_keys`.

    TETRAY_HD Interval<float> wanted() const { return {tmin, best.crossing.t}; }

    TETRAY_HD void start(const SceneView& scene, const RayLanes& rays, unsigned lane, std::size_t index) {
        tmin = rays.scaled.interval.near[lane];
        best = Contact::none(rays.scaled.interval.far[lane]);
        trees[0] = {in_lane(rays.slabs, lane), world_tag, scene.links, scene.bounds};
        origin = in_lane(rays.scaled.origin, lane);
        direction = in_lane(rays.scaled.direction, lane);
        scale = rays.scaled.scale[lane];

        ray = index;
        stack_size = 0;
        push(no_child);
        push((rays.can_hit >> lane & 1) != 0 ? scene.root : no_child);
    }

    TETRAY_HD void push(Link link) {
        distances[stack_size] = 0;
        stack[stack_size++] = link;
    }

    /// Stacks the children that the ray enters. `NearestFirst` leaves that for `sort_children` to finish.
    template <bool NearestFirst>
    TETRAY_HD void visit_node() {
        const Tree& tree = trees[current >= cage_tag ? 1 : 0];
        assert(stack_size + node_width <= stack_capacity);
        const std::uint32_t node = index_of(current);
        const std::uint32_t size = stack_size;
        const Interval<Float8> clipped = clip_to_children(tree.bounds[node].planes, tree.slabs, wanted());
        const Mask8 entered = clipped.is_open();
        const Int8 children =
            Int8::load(tree.links[node].children.data()) | static_cast<std::int32_t>(tree.tag);
        if constexpr (NearestFirst) {
            children.store(&stack[size]);
            distance_keys(clipped.near, entered).store(&distances[size]);
        } else {
            stack_size = size + children.store_chosen(entered, &stack[size]);
        }
    }

    TETRAY_HD void sort_children() {
        const std::uint32_t size = stack_size;
        const Int8 keys = Int8::load(&distances[size]);
        const Int8 sorted = sort_descending(keys);
        Int8::load(&stack[size]).permute(sorted & 7).store(&stack[size]);
        sorted.store(&distances[size]);
        stack_size = size + __builtin_popcount((keys >= 0).bits());
    }

    TETRAY_HD void enter(const SceneView& scene, const Ray& source) {
        instance = index_of(current);
        const Instance& copy = scene.instances[instance];
        ObjectRay object_ray;
        if (!enter_instance<true>(scene, instance, copy, origin, direction, source, std::identity(),
                                  object_ray))
            return;
        geometry = copy.geometry;
        vertices = object_ray.vertices;
        culled = object_ray.culled;
        space = object_ray.space;
        trees[1] = {object_ray.slabs, geometry->is_cage ? cage_tag : mesh_tag, copy.links, object_ray.bounds};
        push(trees[1].tag);
    }

    TETRAY_HD const Cluster& cluster() const { return geometry->clusters[index_of(current)]; }

    /// A leaf's vertices in ray space.
    TETRAY_HD Vector3<Float8> project(const Cluster& leaf) const {
        const auto load = [&](const Vec3* first) {
            return load_transposed<lane_count>(
                [&](int lane) { return &first[std::size_t{leaf.vertices[lane]} * vertices.stride].x; });
        };
        auto points = load(vertices.first);
        if (vertices.fraction != 0) {
            const auto next = load(vertices.first + 1);
            for (int axis = 0; axis < 3; ++axis)
                points[axis] = between_keys<Float8>(points[axis], next[axis], vertices.fraction);
        }
        return space.project_reordered<Float8>(
            {points[space.axis(0)], points[space.axis(1)], points[space.axis(2)]});
    }

    /// Adds a job for each tetrahedron of the current group that the ray may pass through.
    TETRAY_HD void add_jobs(std::uint32_t slot, TetrahedronJobs& jobs) const {
        const Cluster& group = cluster();
        const Vector3<Float8> points = project(group);
        const Int8 tetrahedra = load_widened(group.corners.data());
        RaySpaceCorners<Float8> corners;
        for (int i = 0; i < 4; ++i) {
            const Int8 vertex = corner(tetrahedra, i);
            corners.x[i] = points.x.permute(vertex);
            corners.y[i] = points.y.permute(vertex);
            corners.z[i] = points.z.permute(vertex);
        }
        const Float8 least_area = least_clear_area(largest(max(abs(points.x), abs(points.y))));
        jobs.add(tetrahedra > 0 && !passes_by(corners.x, corners.y, least_area), corners,
                 Interval<Float8>{tmin, best.crossing.t}, Int8(static_cast<std::int32_t>(slot)),
                 lane_indices(group.first));
    }

    /// Drops what `best` has made pointless, so that popping needs no test.
    template <bool NearestFirst>
    TETRAY_HD void forget_beyond_best() {
        if constexpr (NearestFirst) {
            const Int8 limit = bit_cast<std::int32_t>(best.crossing.t) | 7;
            std::uint32_t kept = 0;
            for (std::uint32_t first = 0; first < stack_size; first += lane_count) {
                const Int8 keys = Int8::load(&distances[first]);
                const Mask8 keep =
                    keys <= limit && lane_indices() < static_cast<std::int32_t>(stack_size - first);
                Int8::load(&stack[first]).store_chosen(keep, &stack[kept]);
                kept += keys.store_chosen(keep, &distances[kept]);
            }
            stack_size = kept;
        } else if (best.crossing.t < 0) {
            stack_size = 1;
        }
    }
};

/// Each walk in flight waits in the list of its next step.
class WalkLists {
public:
    TETRAY_HD bool is_empty() const {
        return (sizes_[0] | sizes_[1] | sizes_[2] | sizes_[3] | sizes_[4]) == 0;
    }

    /// Empties a list. Advancing its walks in order overwrites only places that have been read.
    TETRAY_HD Span<Walk*> take(Step step) {
        const auto index = static_cast<int>(step);
        const std::uint32_t size = sizes_[index];
        sizes_[index] = 0;
        return {lists_[index].data(), size};
    }

    TETRAY_HD void advance(Walk& walk) {
        walk.current = walk.stack[--walk.stack_size];
        const auto step = static_cast<int>(step_by_tag[walk.current >> tag_shift]);
        lists_[step][sizes_[step]++] = &walk;
    }

private:
    std::array<std::uint32_t, step_count> sizes_{};
    std::array<std::array<Walk*, walk_count>, step_count> lists_;
};

}  // namespace tetray::HWY_NAMESPACE
