// One thread's ray on its way through the tree over copies and the trees of the copies.
#pragma once

#include <array>
#include <cstdint>

#include "device/cuda/warp.cuh"
#include "trace/search.h"

namespace tetray::cuda {

enum class Step : std::uint8_t { node, instance, group, triangles, finish, idle };

/// The part of a ray's state that lies in shared memory, where any thread of its warp can work on it.
struct alignas(16) SharedRay {
    Vec3 origin, shear;  ///< Of its `RaySpace`.
    float fraction;      ///< From one key to the next.
    float tmin;
    std::array<const float*, 3>
        coordinates;  ///< Those of the copy's first vertex, in the order of that space.
    const Cluster* cluster;
    const GeometryView* geometry;
    std::uint32_t index;
    std::uint16_t stride;  ///< In bytes, from a vertex to the next.
    std::int16_t culled;
    Contact best;
    std::uint32_t instance;
    SlabRay<float> world_slabs;
    float scale;

    TETRAY_DEVICE Interval<float> wanted() const { return {tmin, best.crossing.t}; }
};

// An odd number of 16-byte words spreads the warp's rays over the banks.
static_assert(sizeof(SharedRay) % 32 == 16);

/// If the compiler knew these to be equal, it would share a multiplication and spend twice as much on sums.
static __constant__ std::uint32_t vertex_strides[3] = {sizeof(Vec3), sizeof(Vec3), sizeof(Vec3)};

/// Reads a copy's posed vertices, with their axes already in the ray's order, and projects them.
template <bool HasKeys>
class VertexProjector {
public:
    TETRAY_DEVICE explicit VertexProjector(const SharedRay& ray)
        : coordinates_(ray.coordinates), stride_(ray.stride), fraction_(ray.fraction) {
        space_.origin = ray.origin;
        space_.shear = ray.shear;
    }

    TETRAY_DEVICE Vec3 operator()(std::uint32_t vertex) const {
        const auto read = [&](int i) {
            const auto* bytes = reinterpret_cast<const char*>(coordinates_[i]);
            if constexpr (HasKeys) {
                const auto* key = reinterpret_cast<const float*>(bytes + std::uint64_t{vertex} * stride_);
                const float before = __ldg(key);
                return fraction_ != 0 ? between_keys(before, __ldg(key + 3), fraction_) : before;
            } else {
                return __ldg(
                    reinterpret_cast<const float*>(bytes + std::uint64_t{vertex} * vertex_strides[i]));
            }
        };
        return space_.project_reordered<float>({read(0), read(1), read(2)});
    }

private:
    RaySpace<> space_;
    std::array<const float*, 3> coordinates_;
    std::uint32_t stride_;
    float fraction_;
};

/// Calls `visit(child, clipped)` for each child, with the part of `interval` that lies in its box.
template <class Visit>
TETRAY_DEVICE void clip_to_children(const NodePlanes<float>& planes, const SlabRay<float>& ray,
                                    Interval<float> interval, const Visit& visit) {
    std::array<std::array<float, node_width>, 3> near, far;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const unsigned side = near_side(ray.inverse[axis]);
        near[axis] = load_wide(planes[axis][side]);
        far[axis] = load_wide(planes[axis][side ^ 1]);
    }
#pragma unroll
    for (int child = 0; child < node_width; ++child) {
        const auto of = [child](const auto& rows) {
            return Vec3{rows[0][child], rows[1][child], rows[2][child]};
        };
        visit(child, clip_to_box<float>(ray, of(near), of(far), interval));
    }
}

/// The children of one node that a ray has yet to visit.
struct Siblings {
    std::uint32_t node;
    std::uint32_t order;  ///< A nibble for each, the next to visit lowest: 8 plus its place in the node.
    float nearest;        ///< None of them begins before this.
};

/// One entry for each level of both trees.
using WalkStack = std::array<Siblings, 2 * max_tree_depth>;

TETRAY_DEVICE void sort_ascending(std::array<std::uint32_t, node_width>& keys) {
    // The shortest sorting network for eight.
    constexpr int pairs[][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
#pragma unroll
    for (const auto& pair : pairs) {
        const std::uint32_t lower = ::min(keys[pair[0]], keys[pair[1]]);
        keys[pair[1]] = ::max(keys[pair[0]], keys[pair[1]]);
        keys[pair[0]] = lower;
    }
}

class Walk {
public:
    TETRAY_DEVICE Walk(SharedRay& ray, WalkStack& stack) : ray_(ray), stack_(stack) {}

    TETRAY_DEVICE Step step() const { return step_; }
    TETRAY_DEVICE std::uint32_t leaf() const { return current_; }
    TETRAY_DEVICE void stop() { step_ = Step::idle; }

    TETRAY_DEVICE void start(const SceneView& scene, const Ray& source, std::uint32_t index) {
        const ScaledRay<float> scaled = scale_ray(source);
        const bool can_hit = scaled.can_hit(slabs_);
        ray_.tmin = scaled.interval.near;
        ray_.best = Contact::none(scaled.interval.far);
        ray_.index = index;
        ray_.scale = scaled.scale;
        ray_.world_slabs = slabs_;
        use_world_tree(scene);
        stack_size_ = 0;
        siblings_.order = 0;
        current_ = index_of(scene.root);
        step_ = !can_hit ? Step::finish : is_leaf(scene.root) ? Step::instance : Step::node;
    }

    template <bool NearestFirst>
    TETRAY_DEVICE void visit_node(const SceneView& scene) {
        set_siblings_aside();
        siblings_ = {current_, 0, 0};
        if constexpr (NearestFirst) {
            // The bits of floats that are not negative sort as the floats do.
            constexpr std::uint32_t missed = 0xFFFFFFF0;
            std::array<std::uint32_t, node_width> keys;
            clip_to_children(
                bounds_[current_].planes, slabs_, ray_.wanted(), [&](int child, Interval<float> clipped) {
                    keys[child] = clipped.is_open()
                                      ? (bit_cast<std::uint32_t>(clipped.near) & 0x7FFFFFF0) | (8 + child)
                                      : missed;
                });
            sort_ascending(keys);
#pragma unroll
            for (const std::uint32_t key : keys) siblings_.order = __funnelshift_r(siblings_.order, key, 4);
            siblings_.nearest = bit_cast<float>(keys[1] & 0x7FFFFFF0);
        } else {
            clip_to_children(bounds_[current_].planes, slabs_, ray_.wanted(),
                             [&](int child, Interval<float> clipped) {
                                 if (clipped.is_open()) siblings_.order = siblings_.order * 16 + 8 + child;
                             });
        }
        if (siblings_.order == 0) find_siblings(scene);
        take_sibling();
    }

    template <bool HasKeys>
    TETRAY_DEVICE void enter(const SceneView& scene, const Ray& source) {
        const Instance instance = load_wide(scene.instances[current_]);
        const auto load = [](const auto& record) { return load_wide(record); };
        ObjectRay object_ray;
        if (!enter_instance<HasKeys>(scene, current_, instance, source.origin, source.direction * ray_.scale,
                                     source, load, object_ray)) {
            return advance(scene);
        }
        set_siblings_aside();
        world_stack_size_ = stack_size_;
        ray_.origin = object_ray.space.origin;
        ray_.shear = object_ray.space.shear;
        if constexpr (HasKeys) {
            ray_.fraction = object_ray.vertices.fraction;
            ray_.stride = object_ray.vertices.stride * sizeof(Vec3);
        }
        ray_.culled = object_ray.culled;
        for (int i = 0; i < 3; ++i)
            ray_.coordinates[i] = &object_ray.vertices.first->x + object_ray.space.axis(i);
        ray_.geometry = instance.geometry;
        ray_.instance = current_;
        slabs_ = object_ray.slabs;
        links_ = instance.links;
        bounds_ = object_ray.bounds;
        leaf_step_ = instance.geometry->is_cage ? Step::group : Step::triangles;
        siblings_.order = 0;
        current_ = 0;
        step_ = Step::node;
    }

    /// Moves on from a leaf.
    TETRAY_DEVICE void advance(const SceneView& scene) {
        find_siblings(scene);
        take_sibling();
    }

private:
    static constexpr int not_inside = -1;

    TETRAY_DEVICE void use_world_tree(const SceneView& scene) {
        links_ = scene.links;
        bounds_ = scene.bounds;
        leaf_step_ = Step::instance;
        world_stack_size_ = not_inside;
    }

    TETRAY_DEVICE void set_siblings_aside() {
        if (siblings_.order != 0) stack_[stack_size_++] = siblings_;
    }

    /// Climbs until some siblings are still worth a visit, or the stack is empty.
    TETRAY_DEVICE void find_siblings(const SceneView& scene) {
        const float limit = ray_.best.crossing.t;
        if (limit < 0) stack_size_ = 0;
        while (siblings_.order == 0 || siblings_.nearest > limit) {
            siblings_.order = 0;
            if (stack_size_ == 0) return;
            siblings_ = stack_[--stack_size_];
        }
        if (stack_size_ < world_stack_size_) {
            slabs_ = ray_.world_slabs;
            use_world_tree(scene);
        }
    }

    TETRAY_DEVICE void take_sibling() {
        if (siblings_.order == 0) {
            step_ = Step::finish;
            return;
        }
        const Link link = __ldg(&links_[siblings_.node].children[siblings_.order % node_width]);
        siblings_.order >>= 4;
        current_ = index_of(link);
        step_ = is_leaf(link) ? leaf_step_ : Step::node;
    }

    SharedRay& ray_;
    WalkStack& stack_;
    Step step_ = Step::idle;
    Step leaf_step_ = Step::instance;
    std::uint32_t current_ = 0;
    Siblings siblings_{};
    int stack_size_ = 0;
    int world_stack_size_ = not_inside;  ///< Entries below this belong to the tree over copies.
    SlabRay<float> slabs_{};
    const NodeLinks* links_ = nullptr;
    const NodeBounds* bounds_ = nullptr;
};

}  // namespace tetray::cuda
