// The stages of a commit that run on the device, besides refitting.
#pragma once

#include <cstddef>
#include <cstdint>

#include "animation/clip_view.h"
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

/// One item for each node, morph weight and play of a cache, of each copy.
struct SampleClips {
    ClipView clips;
    Span<const Play> plays;  ///< Copy after copy.
    std::uint32_t plays_per_copy;
    Transform* nodes;
    RigPosesView poses;

    TETRAY_HD std::size_t items_per_copy() const {
        return clips.nodes.size() + poses.weights_per_copy + poses.frames_per_copy / 2;
    }

    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t copy = item / items_per_copy();
        const Span<const Play> own = plays.subspan(copy * plays_per_copy, plays_per_copy);
        auto index = static_cast<std::uint32_t>(item - copy * items_per_copy());
        if (index < clips.nodes.size()) {
            nodes[copy * clips.nodes.size() + index] = clips.local(own, index);
        } else if (index -= clips.nodes.size(); index < poses.weights_per_copy) {
            poses.morph_weights[copy * poses.weights_per_copy + index] = clips.morph_weight(own, index);
        } else {
            index -= poses.weights_per_copy;
            const std::array<FrameShare, 2> shares = clips.frame_shares(own[index]);
            for (std::size_t i = 0; i < 2; ++i)
                poses.frames[copy * poses.frames_per_copy + std::size_t{2} * index + i] = shares[i];
        }
    }
};

/// One item for each copy.
struct FindJoints {
    ClipView clips;
    Transform* nodes;
    Transform* joints;

    TETRAY_HD void operator()(std::size_t copy) const {
        clips.find_joints(nodes + copy * clips.nodes.size(), joints + copy * clips.joints.size());
    }
};

/// One item for each vertex of each seat, of its cage if it has one and otherwise of its mesh.
struct PoseVertices {
    MotionView motion;
    const std::uint32_t* members;  ///< The copy in each seat; null if each has its own.
    std::size_t vertices_per_copy;
    Span<Vec3> posed_vertices;
    Span<std::uint8_t> is_broken;  ///< By seat.

    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t seat = item / vertices_per_copy;
        const std::size_t copy = members != nullptr ? members[seat] : seat;
        const auto vertex = static_cast<std::uint32_t>(item - seat * vertices_per_copy);
        const Vec3 position =
            motion.in_wind(copy, motion.has_given_vertices  ? posed_vertices[item]
                                 : motion.rest_cage.empty() ? motion.animated_position(copy, vertex)
                                                            : motion.animated_cage_position(copy, vertex));
        posed_vertices[item] = position;
        if (!is_in_range(position)) raise_flag(&is_broken[seat]);
    }
};

/// Where the poses of one range of copies at one level of detail lie. Rigid copies share one, with strides of
/// zero.
struct PoseRange {
    const GeometryView* geometry;
    Pose first_pose;
    std::size_t nodes_per_copy;
    std::size_t vertices_per_copy;
    const std::uint8_t* is_broken;  ///< Null for rigid copies.
};

/// A copy's level of detail, and its place among the copies at that level.
struct Seat {
    std::uint32_t level, place;

    friend bool operator==(const Seat&, const Seat&) = default;
};

/// One range of copies.
struct Seating {
    std::uint32_t first_instance;
    std::uint32_t first_range;  ///< That of full detail. The other levels follow.
    const Seat* seats;          ///< By copy; null if all are at full detail.
};

/// What the host needs to hear back from the last stages.
struct CommitSummary {
    std::uint64_t left_out;
    Box bounds;
};

/// Writes each instance's record and world box. One that cannot be used gets an empty box.
struct PlaceInstances {
    Span<const PoseRange> ranges;
    Span<const Seating> seatings;
    Span<const std::uint32_t> batch_of;
    Span<const Transform> transforms;
    Span<const std::uint32_t> masks;
    Span<Instance> instances;
    Span<Box> boxes;
    CommitSummary* summary;

    TETRAY_HD void operator()(std::size_t i) const {
        const Seating& seating = seatings[batch_of[i]];
        const auto copy = static_cast<std::uint32_t>(i - seating.first_instance);
        const auto [level, seat] = seating.seats != nullptr ? seating.seats[copy] : Seat{0, copy};
        const PoseRange& range = ranges[seating.first_range + level];
        const Pose pose{range.first_pose.bounds + seat * range.nodes_per_copy,
                        range.first_pose.vertices + seat * range.vertices_per_copy};
        const InverseTransform to_object(transforms[i]);
        instances[i] = {to_object, pose, range.geometry, masks[i], seating.first_range + level};

        const bool is_usable =
            to_object.is_usable() && (range.is_broken == nullptr || range.is_broken[seat] == 0);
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
