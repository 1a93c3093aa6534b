// Neighbouring rays on their way through the tree over copies and the trees of the copies, a lane for each.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "device/cpu/lane_tests.h"
#include "device/cpu/search.h"

namespace tetray::HWY_NAMESPACE {

/// Lanes of a leaf's vertices in ray space.
using ProjectedLeaf = std::array<Vector3<WideFloat>, cluster_size>;

class Packet {
public:
    /// How many nodes and leaves the packet has visited, and the sum over those of the rays that took part.
    std::uint32_t visits, visitors;

    /// Starts up to `wide_count` rays, the first of which has the number `first`. Returns the lanes that go
    /// other ways than the rest, and that the packet therefore leaves out.
    TETRAY_HD unsigned start(const SceneView& scene, Span<const Ray> rays, std::size_t first) {
        rays_.load([&](std::size_t lane) -> const Ray& { return rays[lane < rays.size() ? lane : 0]; });
        first_ray_ = first;
        rays_.scaled.interval.far.store(far_.data());
        for (unsigned lane = 0; lane < wide_count; ++lane) best_[lane] = Contact::none(far_[lane]);

        Tree& world = trees_[0] = {{rays_.slabs}, scene.links, scene.bounds, world_tag};
        const unsigned present = (1U << rays.size()) - 1;
        const unsigned live = present & rays_.can_hit;
        const unsigned strays = live & ~world.rays.follow(__builtin_ctz(live | 1U << wide_count));
        members_ = present & ~strays;
        visits = visitors = stack_size_ = 0;
        entries_[0] = select(WideMask::from_bits(live & ~strays), wanted().near, WideFloat(never));
        push(scene.root, 0);
        return strays;
    }

    template <class Query>
    TETRAY_HD void record(const SceneView& scene, const Query& query, unsigned lane, const Crossing& crossing,
                          std::uint32_t piece, Corners corners) {
        const Contact contact{crossing, instance_, piece};
        if (!counts(scene, contact, corners, {rays_.scaled.interval.near[lane], far_[lane]})) return;
        query.record(scene, ray(lane), contact, best_[lane]);
        far_[lane] = best_[lane].crossing.t;
    }

    template <class Query>
    TETRAY_HD void finish(const SceneView& scene, const Query& query) const {
        for (unsigned lanes = members_; lanes != 0; lanes &= lanes - 1) {
            const unsigned lane = __builtin_ctz(lanes);
            query.finish(scene, ray(lane), rays_.scaled.scale[lane], best_[lane]);
        }
    }

    /// Leaves out the rays whose search has not been ended, and returns their lanes.
    TETRAY_HD unsigned give_up_unfinished() {
        const unsigned unfinished = members_ & (wanted().far >= 0).bits();
        members_ &= ~unfinished;
        return unfinished;
    }

    /// Walks on to the next leaf of a copy. False if none is left.
    template <bool NearestFirst>
    TETRAY_HD bool advance(const SceneView& scene) {
        while (stack_size_ != 0) {
            current_ = stack_[--stack_size_];
            const std::uint32_t place = places_[stack_size_];
            active_ = (entries_[place] <= wanted().far).bits();
            if (active_ == 0) continue;
            ++visits;
            visitors += __builtin_popcount(active_);
            if (is_leaf(current_)) {
                if (current_ >= (leaf_flag | cage_tag)) return true;
                if (!enter(scene, place)) continue;
            }
            visit_node<NearestFirst>((place | (node_width - 1)) + 1);
        }
        return false;
    }

    TETRAY_HD std::size_t ray(unsigned lane) const { return first_ray_ + lane; }
    TETRAY_HD const GeometryView& geometry() const { return *geometry_; }
    TETRAY_HD unsigned active() const { return active_; }
    TETRAY_HD int culled() const { return culled_; }

    TETRAY_HD std::uint32_t leaf() const { return index_of(current_); }
    TETRAY_HD const Cluster& cluster() const { return geometry_->clusters[leaf()]; }

    TETRAY_HD Interval<WideFloat> wanted() const {
        return {rays_.scaled.interval.near, WideFloat::load(far_.data())};
    }

    TETRAY_HD void project(ProjectedLeaf& points) const {
        const Cluster& leaf = cluster();
        const RaySpace<WideFloat> space = space_;
        const std::array<const float*, 3> coordinates{
            &vertices_->x + space.axis(0), &vertices_->x + space.axis(1), &vertices_->x + space.axis(2)};
        const auto project_all = [&](const auto& read) {
            for (int i = 0; i < cluster_size; ++i) {
                const std::size_t offset = leaf.vertices[i] * floats_per_vertex_;
                points[i] = space.project_reordered<WideFloat>({read(coordinates[0] + offset),
                                                                read(coordinates[1] + offset),
                                                                read(coordinates[2] + offset)});
            }
        };
        if (!is_between_keys_) return project_all([](const float* key) { return WideFloat(*key); });
        // A lane at the key ignores the next one: the vertices of a copy that rays enter are finite.
        project_all([fractions = fractions_](const float* key) {
            return between_keys<WideFloat>(key[0], key[3], fractions);
        });
    }

private:
    /// The tree over copies, or the tree of the current copy.
    struct Tree {
        Bundle rays;
        const NodeLinks* links;
        const NodeBounds* bounds;
        Link tag;
    };

    /// The entry distance of a ray that misses. It compares false even with infinity.
    static constexpr float never = std::numeric_limits<float>::quiet_NaN();

    TETRAY_HD void push(Link link, std::uint32_t place) {
        places_[stack_size_] = place;
        stack_[stack_size_++] = link;
    }

    /// The children's entry distances go to the eight places from `first_place` on.
    template <bool NearestFirst>
    TETRAY_HD void visit_node(std::uint32_t first_place) {
        const Tree& tree = trees_[current_ >= cage_tag ? 1 : 0];
        const NodePlanes<float>& planes = tree.bounds[index_of(current_)].planes;
        const Int8 children =
            Int8::load(tree.links[index_of(current_)].children.data()) | static_cast<std::int32_t>(tree.tag);
        const Bundle rays = tree.rays;
        const Interval<WideFloat> interval{wanted().near,
                                           select(WideMask::from_bits(active_), wanted().far, WideFloat(-1))};
        unsigned entered = 0;
        for (int child = 0; child < node_width; ++child) {
            const Interval<WideFloat> clipped = rays.clip_to_child(planes, child, interval);
            entries_[first_place + child] = select(clipped.is_open(), clipped.near, WideFloat(never));
            entered |= (clipped.is_open().bits() != 0 ? 1U : 0U) << child;
        }
        assert(stack_size_ + node_width <= stack_capacity);
        const std::uint32_t size = stack_size_;
        if constexpr (NearestFirst) {
            // One ray decides the order for all.
            const SlabRay<float> leader = in_lane(tree.rays.slabs, __builtin_ctz(active_));
            const Int8 order =
                sort_descending(distance_keys(clip_to_children(planes, leader, {0, infinity}).near,
                                              Mask8::from_bits(entered))) &
                7;
            children.permute(order).store(&stack_[size]);
            (order + static_cast<std::int32_t>(first_place)).store(&places_[size]);
        } else {
            children.store_chosen(Mask8::from_bits(entered), &stack_[size]);
            lane_indices(first_place).store_chosen(Mask8::from_bits(entered), &places_[size]);
        }
        stack_size_ = size + __builtin_popcount(entered);
    }

    /// Makes the copy's root the current node. False if no ray can see the copy.
    TETRAY_HD bool enter(const SceneView& scene, std::uint32_t place) {
        instance_ = index_of(current_);
        const Instance& copy = scene.instances[instance_];
        Tree& tree = trees_[1];
        const InverseTransform& to_object = scene.to_objects[instance_];
        std::array<Vector3<WideFloat>, 2> ray;
        if (copy.transform_keys == 1)
            ray = {to_object.point(rays_.scaled.origin), to_object.vector(rays_.scaled.direction)};
        vertices_ = copy.vertices;
        floats_per_vertex_ = 3 * std::size_t{copy.pose_keys};
        is_between_keys_ = false;
        tree.bounds = copy.bounds;
        // Rays at other keys than the first, or that go other ways or along another axis, come back for a
        // turn of their own.
        const unsigned at_other_keys = copy.has_keys() ? active_ & ~go_to_keys(scene, copy, ray) : 0;

        const WideMask is_hidden = (rays_.masks & static_cast<std::int32_t>(copy.mask)) == 0;
        const unsigned seeing =
            active_ & ~at_other_keys & (make_slab_ray(ray[0], ray[1], tree.rays.slabs) && !is_hidden).bits();
        const unsigned leader = __builtin_ctz(seeing | 1U << (wide_count - 1));
        const Dominance<WideFloat> dominance(ray[1]);
        const unsigned along_x = dominance.is_x.bits(), along_y = dominance.is_y.bits() & ~along_x;
        const std::array<unsigned, 3> along{along_x, along_y, ~(along_x | along_y)};
        const int axis = static_cast<int>((along[1] >> leader & 1) + 2 * (along[2] >> leader & 1));
        active_ = seeing & along[axis] & tree.rays.follow(leader);
        if (const unsigned later = at_other_keys | (seeing & ~active_); later != 0) {
            entries_[place] = select(WideMask::from_bits(later), entries_[place], WideFloat(never));
            push(current_, place);
        }
        if (seeing == 0) return false;

        geometry_ = copy.geometry;
        space_ = {ray[0], ray[1], axis};
        culled_ = tree.rays.sides[axis] == 0 ? copy.culled : -copy.culled;
        tree.links = copy.links;
        current_ = tree.tag = geometry_->is_cage ? cage_tag : mesh_tag;
        return true;
    }

    /// Takes the first active ray's keys of a copy. Returns the lanes that have the same.
    TETRAY_HD unsigned go_to_keys(const SceneView& scene, const Instance& copy,
                                  std::array<Vector3<WideFloat>, 2>& ray) {
        const unsigned leader = __builtin_ctz(active_);
        const WideFloat phases = phase_of(rays_.times, scene.inverse_duration);
        const KeyTime<WideFloat> pose(phases, copy.pose_keys), place(phases, copy.transform_keys);
        const auto key = static_cast<std::uint32_t>(pose.key[leader]);
        vertices_ += key;
        fractions_ = pose.fraction;
        is_between_keys_ = key + 1 < copy.pose_keys;
        trees_[1].bounds = copy.bounds_from(key);
        if (copy.transform_keys > 1) {
            ray = scene.spans[copy.first_span + static_cast<std::uint32_t>(place.key[leader])].undo_ray(
                place.fraction, rays_.scaled.origin, rays_.scaled.direction);
        }
        return (pose.key == WideFloat(pose.key[leader]) && place.key == WideFloat(place.key[leader])).bits();
    }

    Link current_;
    unsigned active_;
    unsigned members_;
    std::uint32_t stack_size_;
    std::uint32_t instance_;
    const GeometryView* geometry_;
    const Vec3* vertices_;
    std::size_t floats_per_vertex_;
    bool is_between_keys_;
    int culled_;
    std::size_t first_ray_;

    std::array<Tree, 2> trees_;
    RaySpace<WideFloat> space_;
    WideFloat fractions_;
    RayLanes rays_;
    std::array<float, wide_count> far_;  ///< The t of each of `best_`.
    std::array<Contact, wide_count> best_;

    std::array<Link, stack_capacity> stack_;
    std::array<std::uint32_t, stack_capacity> places_;  ///< Where each stacked link's `entries_` lie.
    /// Each ray's distance to a box. The children of a node take eight places above its own.
    std::array<WideFloat, (2 * max_tree_depth + 1) * node_width> entries_;
};

}  // namespace tetray::HWY_NAMESPACE
