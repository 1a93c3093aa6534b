// From where copies stand and how they are posed to the records and boxes that rays read.
#pragma once

#include <array>
#include <cstdint>

#include "bvh/living_tree.h"
#include "bvh/refit.h"
#include "core/packed.h"
#include "scene/transforms.h"
#include "trace/motion_view.h"
#include "trace/scene_view.h"

namespace tetray {

/// A word that each copy has. The run and group of a removed one are `no_id`.
enum class Field : std::uint8_t { run, group, mask, id, material, culling, first_key, key_count };
inline constexpr std::size_t field_count = 8;

struct PlacementsView {
    std::array<const std::uint32_t*, field_count> fields;
    TransformsView transforms;  ///< Each copy's first.
    TransformsView keys;        ///< All of them, for copies that have several.

    TETRAY_HD std::uint32_t get(Field field, std::size_t copy) const {
        return fields[static_cast<int>(field)][copy];
    }
};

/// The poses of one run's copies at one level of detail. Rigid copies share one, with sizes of zero.
struct LevelView {
    const GeometryView* geometry;
    Forest forest;
    const Vec3* vertices;
    std::size_t vertices_per_copy;
    std::uint32_t keys;
    MotionView motion;
};

/// A copy's level of detail, its place among the poses there, and the copy whose pose that is.
struct Seat {
    std::uint32_t level, place, poser;

    friend bool operator==(const Seat&, const Seat&) = default;
};

struct RunView {
    const LevelView* levels;  ///< Full detail comes first.
    const Seat* seats;        ///< By copy; null if each has its own pose at full detail.
    std::uint32_t first_instance;
    Vec3d model_origin;

    friend bool operator==(const RunView&, const RunView&) = default;
};

/// Stands in for a vertex that is not usable, and so shows in the boxes of its copy.
inline constexpr float broken_coordinate = 1e30F;

/// One item for each chosen copy. One that is removed or cannot be used gets an empty box.
struct PlaceInstances {
    /// Areas of boxes within this stay finite.
    static constexpr float max_world_coordinate = 1e15F;

    PlacementsView placements;
    const RunView* runs;
    bool has_duration;

    Selection chosen;
    Instance* instances;
    RigidSpan* spans;
    Box* boxes;
    LivingTree tree;  ///< Without links if it is about to be built.
    std::uint32_t* left_out;
    std::uint32_t* left_out_count;

    TETRAY_HD void operator()(std::size_t item) const {
        const std::uint32_t i = chosen[item];
        const std::uint32_t run = placements.get(Field::run, i);
        Box box;
        if (run == no_id) {
            instances[i].geometry = nullptr;
        } else if (!place(i, runs[run], box)) {
            box = {};
            left_out[fetch_add(left_out_count, 1)] = i;
        }
        boxes[i] = box;
        if (tree.links != nullptr && !box.is_empty() && tree.homes[i] == no_node) tree.add_stray(i);
    }

private:
    TETRAY_HD bool place(std::uint32_t i, const RunView& run, Box& box) const {
        const std::uint32_t copy = i - run.first_instance;
        const Seat seat = run.seats != nullptr ? run.seats[copy] : Seat{0, copy, copy};
        const LevelView& level = run.levels[seat.level];
        const Transform to_world = placements.transforms.get(i, run.model_origin);
        const std::uint32_t keys = has_duration ? placements.get(Field::key_count, i) : 1;
        const Instance instance{
            .to_object = InverseTransform(to_world),
            .bounds = level.forest.bounds_of(seat.place),
            .vertices = level.vertices + seat.place * level.vertices_per_copy * level.keys,
            .links = level.forest.links_of(seat.place),
            .geometry = level.geometry,
            .mask = placements.get(Field::mask, i),
            .first_span = keys > 1 ? placements.get(Field::first_key, i) : 0,
            .pose_keys = static_cast<std::uint8_t>(level.keys),
            .transform_keys = static_cast<std::uint8_t>(keys),
            .culling = static_cast<Culling>(placements.get(Field::culling, i)),
            .id = placements.get(Field::id, i),
            .motion = &level.motion,
            .poser = seat.poser,
            .copies = placements.get(Field::group, i),
            .material = placements.get(Field::material, i)};
        instances[i] = instance;

        const auto box_at = [&](const Transform& transform) {
            Box all;
            for (std::uint32_t span = 0; span < level.forest.spans; ++span)
                all.grow(world_box(*level.forest.bounds_of(seat.place, span), transform));
            return all;
        };
        bool is_usable = instance.to_object.is_usable();
        box = box_at(to_world);
        if (keys > 1 && is_usable) is_usable = sweep(instance, run, box_at, box);
        return is_usable && (box.is_empty() || magnitude(box) <= max_world_coordinate);
    }

    /// Writes a copy's spans, and grows the box at its first key to hold all of them.
    template <class BoxAt>
    TETRAY_HD bool sweep(const Instance& instance, const RunView& run, const BoxAt& box_at, Box& box) const {
        const auto radius = [](const Box& own, const Transform& to_world) {
            return length(max(to_world.translation() - own.lower, own.upper - to_world.translation()));
        };
        const std::uint32_t last = instance.first_span + instance.transform_keys - 1;
        Transform from = placements.keys.get(instance.first_span, run.model_origin);
        Box from_box = box;
        for (std::uint32_t key = instance.first_span; key < last; ++key) {
            const Transform to = placements.keys.get(key + 1, run.model_origin);
            const RigidSpan span = spans[key] = RigidSpan(from, to);
            if (!span.is_usable()) return false;
            const Box to_box = box_at(to);
            if (to_box.is_empty()) continue;
            const float reach = max(radius(from_box, from), radius(to_box, to)), bulge = span.bulge(reach);
            const Box both = joined(from_box, to_box);
            box.grow(pad({both.lower - Vec3{bulge, bulge, bulge}, both.upper + Vec3{bulge, bulge, bulge}},
                         reach + magnitude(both)));
            from = to;
            from_box = to_box;
        }
        spans[last] = {};
        spans[last].first = InverseTransform(from);
        return spans[last].is_usable();
    }

    /// Transforms each child's box, which is tighter than transforming the box around them. It is boundless
    /// for a broken pose.
    static TETRAY_HD Box world_box(const NodeBounds& root, const Transform& to_world) {
        std::array<Packed, 3> axes, reaches;
        for (int i = 0; i < 3; ++i) {
            axes[i] = pack({to_world.linear_row(0)[i], to_world.linear_row(1)[i], to_world.linear_row(2)[i]});
            reaches[i] = max(axes[i], -axes[i]);
        }
        auto box = PackedBox::empty();
        float scale = 0;
        for (int child = 0; child < node_width; ++child) {
            const Box part = root.get(child);
            if (part.is_empty()) continue;
            PackedBox moved{pack(to_world.translation()), pack(to_world.translation())};
            for (int i = 0; i < 3; ++i) {
                const Packed from = axes[i] * part.lower[i], to = axes[i] * part.upper[i];
                moved = {moved.lower + min(from, to), moved.upper + max(from, to)};
                scale = max(scale, max(-part.lower[i], part.upper[i]));
            }
            box.grow(moved);
        }
        if (scale > 2 * max_coordinate) return {Box{}.upper, Box{}.lower};
        return pad(box.unpacked(), max_abs(to_vec3(reaches[0] + reaches[1] + reaches[2])) * scale +
                                       max_abs(to_world.translation()));
    }
};

}  // namespace tetray
