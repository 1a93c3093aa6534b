// The stages of a commit that run on the device, besides refitting.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/atomic.h"
#include "trace/motion_view.h"
#include "trace/scene_view.h"

namespace tetray {

/// One item for each copy.
struct AimWind {
    Wind wind;
    double time;
    Box rest_bounds;
    std::uint32_t first_instance;
    Span<const Transform> transforms;
    Span<Sway> sways;

    TETRAY_HD void operator()(std::size_t copy) const {
        sways[copy] = make_sway(wind, time, rest_bounds, transforms[copy],
                                first_instance + static_cast<std::uint32_t>(copy));
    }
};

/// One item for each vertex of each copy, of its cage if it has one and otherwise of its mesh.
struct PoseVertices {
    MotionView motion;
    std::size_t vertices_per_copy;
    Span<Vec3> posed_vertices;
    Span<std::uint8_t> is_broken;  ///< By copy.

    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t copy = item / vertices_per_copy;
        const auto vertex = static_cast<std::uint32_t>(item - copy * vertices_per_copy);
        Vec3 position = motion.has_given_vertices  ? posed_vertices[item]
                        : motion.rest_cage.empty() ? motion.animated_position(copy, vertex)
                                                   : motion.rest_cage[vertex];
        if (motion.sways != nullptr) position = motion.sways[copy](position);
        posed_vertices[item] = position;
        if (!is_in_range(position)) raise_flag(&is_broken[copy]);
    }
};

/// Where the poses of one range of copies lie. Rigid copies share one, with strides of zero.
struct PoseRange {
    std::uint32_t first_instance;
    const GeometryView* geometry;
    Pose first_pose;
    std::size_t nodes_per_copy;
    std::size_t vertices_per_copy;
    const std::uint8_t* is_broken;  ///< Null for rigid copies.
};

/// What the host needs to hear back from the last stages.
struct CommitSummary {
    std::uint64_t left_out;
    Box bounds;
};

/// Writes each instance's record and world box. One that cannot be used gets an empty box.
struct PlaceInstances {
    Span<const PoseRange> ranges;
    Span<const std::uint32_t> range_of;
    Span<const Transform> transforms;
    Span<const std::uint32_t> masks;
    Span<Instance> instances;
    Span<Box> boxes;
    CommitSummary* summary;

    TETRAY_HD void operator()(std::size_t i) const {
        const PoseRange& range = ranges[range_of[i]];
        const std::size_t copy = i - range.first_instance;
        const Pose pose{range.first_pose.bounds + copy * range.nodes_per_copy,
                        range.first_pose.vertices + copy * range.vertices_per_copy};
        const InverseTransform to_object(transforms[i]);
        instances[i] = {to_object, pose, range.geometry, masks[i], range_of[i]};

        const bool is_usable =
            to_object.is_usable() && (range.is_broken == nullptr || range.is_broken[copy] == 0);
        boxes[i] = is_usable ? world_box(*pose.bounds, transforms[i]) : Box{};
        if (is_usable && (boxes[i].is_empty() || magnitude(boxes[i]) <= max_world_coordinate)) return;
        boxes[i] = {};
        fetch_add(&summary->left_out, 1);
    }

    /// Areas of boxes within this stay finite.
    static constexpr float max_world_coordinate = 1e15F;

    /// Transforms each child's box, which is tighter than transforming the box around them.
    static TETRAY_HD Box world_box(const NodeBounds& root, const Transform& to_world) {
        const auto reach = [&](Vec3 half) {
            const auto along = [&](int row) {
                const Vec3 r = to_world.linear_row(row);
                return abs(r.x) * half.x + abs(r.y) * half.y + abs(r.z) * half.z;
            };
            return Vec3{along(0), along(1), along(2)};
        };
        Box box;
        float scale = 0;
        for (int child = 0; child < node_width; ++child) {
            const Box part = root.get(child);
            if (part.is_empty()) continue;
            const Vec3 center = to_world.point(part.center());
            const Vec3 half = reach(part.extent() * 0.5F);
            box.grow(Box{center - half, center + half});
            scale = max(scale, magnitude(part));
        }
        return pad(box, max_abs(reach({scale, scale, scale})) + max_abs(to_world.translation()));
    }
};

/// A single item.
struct Summarize {
    const NodeBounds* root;
    CommitSummary* summary;

    TETRAY_HD void operator()(std::size_t /*item*/) const { summary->bounds = root->whole(); }
};

}  // namespace tetray
