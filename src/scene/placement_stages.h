// From where copies stand and how they are posed to the records and boxes that rays read.
#pragma once

#include <array>
#include <cstdint>
#include <new>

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

/// Stands in for a vertex that is not usable, and so shows in the boxes of its copy.
inline constexpr float broken_coordinate = 1e30F;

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
                        .culling = static_cast<Culling>(placements.get(Field::culling, i)),
                        .id = placements.get(Field::id, i)};
        identities[i] = {&level.motion, seat.poser, placements.get(Field::group, i),
                         placements.get(Field::material, i)};
    }
};

/// One item for each chosen copy: its transforms and its box, which is empty if it is removed or cannot be
/// used.
struct PlaceInstances {
    /// Areas of boxes within this stay finite.
    static constexpr float max_world_coordinate = 1e15F;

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
        box = world_box(forest, seat.place, to_world);
        return to_object.is_usable() &&
               (placements.key_count(i) == 1 || sweep(i, run, forest, seat.place, to_world, box)) &&
               (box.is_empty() || magnitude(box) <= max_world_coordinate);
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
            const RigidSpan span = spans[key] = RigidSpan(from, to);
            if (!span.is_usable()) return false;
            const Box to_box = world_box(forest, place, to);
            if (to_box.is_empty()) continue;
            const float reach = max(radius(from_box, from), radius(to_box, to)), bulge = span.bulge(reach);
            const Box both = joined(from_box, to_box);
            box.grow(pad({both.lower - Vec3{bulge, bulge, bulge}, both.upper + Vec3{bulge, bulge, bulge}},
                         reach + magnitude(both)));
            from = to;
            from_box = to_box;
        }
        const RigidSpan end = spans[last] = RigidSpan(from);
        return end.is_usable();
    }

    static TETRAY_HD Box world_box(const Forest& forest, std::uint32_t place, const Transform& to_world) {
        Box all;
        for (std::uint32_t span = 0; span < forest.spans; ++span)
            all.grow(world_box(*forest.bounds_of(place, span), to_world));
        return all;
    }

    /// Transforms each child's box, which is tighter than transforming the box around them. It is boundless
    /// for a broken pose.
    static TETRAY_HD Box world_box(const NodeBounds& root, const Transform& to_world) {
        // An absent child gives an infinity that loses, or NaN, which `min` and `max` drop from their first
        // place.
        const auto least = [&root](Vec3 row) {
            const auto& x = root.planes[0][row.x < 0 ? 1 : 0];
            const auto& y = root.planes[1][row.y < 0 ? 1 : 0];
            const auto& z = root.planes[2][row.z < 0 ? 1 : 0];
            const auto four = [&](int i) {
                return load_quad(&x[i]) * row.x + load_quad(&y[i]) * row.y + load_quad(&z[i]) * row.z;
            };
            return min(four(0), min(four(4), Quad{infinity, infinity, infinity, infinity}));
        };
        const auto corner = [&](float sign) {
            return to_vec3(least_of_each(least(to_world.linear_row(0) * sign),
                                         least(to_world.linear_row(1) * sign),
                                         least(to_world.linear_row(2) * sign))) *
                       sign +
                   to_world.translation();
        };
        Quad lowest{0, 0, 0, 0};
        for (const auto& [lower, upper] : root.planes) {
            lowest = min(min(min(load_quad(&lower[0]), load_quad(&lower[4])), lowest),
                         max(load_quad(&upper[0]), load_quad(&upper[4])) * -1.0F);
        }
        const float scale = -to_vec3(least_of_each(lowest, lowest, lowest)).x;
        if (scale > 2 * max_coordinate) return {Box{}.upper, Box{}.lower};
        const auto reach = [&](int i) {
            const Vec3 row = to_world.linear_row(i);
            return abs(row.x) + abs(row.y) + abs(row.z);
        };
        return pad({corner(1), corner(-1)},
                   max(reach(0), max(reach(1), reach(2))) * scale + max_abs(to_world.translation()));
    }
};

}  // namespace tetray
