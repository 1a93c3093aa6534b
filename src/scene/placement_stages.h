// From where copies stand and how they are posed to the records and boxes that rays read.
#pragma once

#include <array>
#include <cstdint>
#include <new>

#include "bvh/living_tree.h"
#include "bvh/refit.h"
#include "geometry/triangle_test.h"
#include "scene/transforms.h"
#include "scene/world_box.h"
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
    bool has_duration;

    TETRAY_HD std::uint32_t key_count(std::size_t copy) const {
        return has_duration ? get(Field::key_count, copy) : 1;
    }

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

    TETRAY_HD Seat seat_of(std::uint32_t instance) const {
        const std::uint32_t copy = instance - first_instance;
        return seats != nullptr ? seats[copy] : Seat{0, copy, copy};
    }

    friend bool operator==(const RunView&, const RunView&) = default;
};

/// One item for each chosen copy: all but its transform.
struct WriteRecords {
    PlacementsView placements;
    const RunView* runs;
    Selection chosen;
    Instance* instances;
    Identity* identities;

    TETRAY_HD void operator()(std::size_t item) const {
        const std::uint32_t i = chosen[item], run = placements.get(Field::run, i);
        if (run == no_id) return void(instances[i] = {});
        const Seat seat = runs[run].seat_of(i);
        const LevelView& level = runs[run].levels[seat.level];
        instances[i] = {.bounds = level.forest.bounds_of(seat.place),
                        .vertices = level.vertices + seat.place * level.vertices_per_copy * level.keys,
                        .links = level.forest.links_of(seat.place),
                        .geometry = level.geometry,
                        .mask = placements.get(Field::mask, i),
                        .first_span = placements.get(Field::first_key, i),
                        .pose_keys = static_cast<std::uint8_t>(level.keys),
                        .transform_keys = static_cast<std::uint8_t>(placements.key_count(i)),
                        .culled = culled_winding(static_cast<Culling>(placements.get(Field::culling, i))),
                        .id = placements.get(Field::id, i)};
        identities[i] = {&level.motion, seat.poser, placements.get(Field::group, i),
                         placements.get(Field::material, i)};
    }
};

/// One item for each chosen copy: its transforms and its box, which is empty if it is removed or cannot be
/// used.
struct PlaceInstances {
    PlacementsView placements;
    const RunView* runs;
    Selection chosen;
    InverseTransform* to_objects;
    RigidSpan* spans;
    Box* boxes;
    LivingTree tree;  ///< Without links if it is about to be built.
    std::uint32_t* left_out;
    std::uint32_t* left_out_count;

    TETRAY_HD void operator()(std::size_t item) const {
        const std::uint32_t i = chosen[item], run = placements.get(Field::run, i);
        Box box;
        if (run != no_id && !place(i, runs[run], box)) {
            box = {};
            left_out[fetch_add(left_out_count, 1)] = i;
        }
        boxes[i] = box;
        if (tree.links != nullptr && !box.is_empty() && tree.homes[i] == no_node) tree.add_stray(i);
    }

private:
    TETRAY_HD bool place(std::uint32_t i, const RunView& run, Box& box) const {
        const Seat seat = run.seat_of(i);
        const Forest& forest = run.levels[seat.level].forest;
        const Transform to_world = placements.transforms.get(i, run.model_origin);
        // Made in place: a CPU stalls on copying what it has only just written piece by piece.
        const InverseTransform& to_object = *new (&to_objects[i]) InverseTransform(to_world);
        return find_world_box(forest, seat.place, to_world, box) && to_object.is_usable() &&
               (placements.key_count(i) == 1 || sweep(i, run, forest, seat.place, to_world, box));
    }

    /// Writes a copy's spans, and grows the box at its first key to hold all of them.
    TETRAY_HD bool sweep(std::uint32_t i, const RunView& run, const Forest& forest, std::uint32_t place,
                         Transform from, Box& box) const {
        const auto radius = [](const Box& own, const Transform& to_world) {
            return length(max(to_world.translation() - own.lower, own.upper - to_world.translation()));
        };
        const std::uint32_t first = placements.get(Field::first_key, i),
                            last = first + placements.key_count(i) - 1;
        Box from_box = box;
        for (std::uint32_t key = first; key < last; ++key) {
            const Transform to = placements.keys.get(key + 1, run.model_origin);
            const RigidSpan& span = *new (&spans[key]) RigidSpan(from, to);
            Box to_box;
            if (!span.is_usable() || !find_world_box(forest, place, to, to_box)) return false;
            if (to_box.is_empty()) continue;
            const float reach = max(radius(from_box, from), radius(to_box, to)), bulge = span.bulge(reach);
            const Box both = joined(from_box, to_box);
            box.grow(pad({both.lower - Vec3{bulge, bulge, bulge}, both.upper + Vec3{bulge, bulge, bulge}},
                         reach + magnitude(both)));
            from = to;
            from_box = to_box;
        }
        return (new (&spans[last]) RigidSpan(from))->is_usable();
    }
};

}  // namespace tetray
