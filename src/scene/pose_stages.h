// The stages of a commit that move vertices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "animation/clip_view.h"
#include "scene/detail.h"
#include "scene/placement_stages.h"

namespace tetray {

/// Evenly spaced times within a frame, in seconds.
struct KeyTimes {
    std::uint32_t count = 1;
    double first = 0, step = 0;

    TETRAY_HD double operator[](std::uint32_t key) const { return first + step * key; }
    KeyTimes midway() const { return {count - 1, first + step / 2, step}; }
};

/// The keys of some copies, counted one after the other.
struct ChosenKeys {
    Selection copies;
    std::uint32_t keys;

    TETRAY_HD std::size_t size() const { return std::size_t{copies.count} * keys; }
    TETRAY_HD std::uint32_t copy(std::size_t i) const { return copies[i / keys]; }
    TETRAY_HD std::uint32_t key(std::size_t i) const { return i % keys; }
    /// In an array over all copies.
    TETRAY_HD std::size_t place(std::size_t i) const {
        return keys == 1 ? copies[i] : std::size_t{copy(i)} * keys + key(i);
    }
};

/// One item for each chosen key.
struct AimWind {
    ChosenKeys chosen;
    Wind wind;
    double time;
    KeyTimes times;
    Box rest_bounds;
    std::uint32_t first_instance;
    const Transform* transforms;  ///< By copy: where it stood when the wind was set.
    Sway* sways;

    /// A copy whose transform has keys is bent as it stands at each time. These are relative to the same
    /// origin.
    PlacementsView placements;
    Vec3d model_origin;
    double duration;

    TETRAY_HD void operator()(std::size_t i) const {
        const std::uint32_t copy = chosen.copy(i), instance = first_instance + copy;
        const double offset = times[chosen.key(i)];
        sways[chosen.place(i)] = make_sway(
            wind, time + offset, rest_bounds,
            placements.key_count(instance) > 1 ? standing(instance, offset) : transforms[copy], instance);
    }

    TETRAY_HD Transform standing(std::uint32_t instance, double offset) const {
        const KeyTime<float> at(static_cast<float>(offset / duration), placements.key_count(instance));
        const std::uint32_t key =
            placements.get(Field::first_key, instance) + static_cast<std::uint32_t>(at.key);
        const Transform from = placements.keys.get(key, model_origin);
        if (at.fraction == 0) return from;
        return RigidSpan(from, placements.keys.get(key + 1, model_origin)).at(at.fraction).forward();
    }
};

/// One item for each node, morph weight and play of a cache, of each chosen key.
struct SampleClips {
    ChosenKeys chosen;
    ClipView clips;
    Span<const Play> plays;  ///< These and the nodes are only for the chosen keys.
    std::uint32_t plays_per_copy;
    Transform* nodes;
    RigPosesView poses;

    TETRAY_HD std::size_t items_per_key() const {
        return clips.nodes.size() + poses.weights_per_copy + poses.frames_per_copy / 2;
    }

    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t key = item / items_per_key();
        const Span<const Play> own = plays.subspan(key * plays_per_copy, plays_per_copy);
        auto index = static_cast<std::uint32_t>(item - key * items_per_key());
        if (index < clips.nodes.size()) {
            nodes[key * clips.nodes.size() + index] = clips.local(own, index);
        } else if (index -= clips.nodes.size(); index < poses.weights_per_copy) {
            poses.morph_weights[chosen.place(key) * poses.weights_per_copy + index] =
                clips.morph_weight(own, index);
        } else {
            index -= poses.weights_per_copy;
            const std::array<FrameShare, 2> shares = clips.frame_shares(own[index]);
            for (std::size_t i = 0; i < 2; ++i)
                poses.frames[chosen.place(key) * poses.frames_per_copy + std::size_t{2} * index + i] =
                    shares[i];
        }
    }
};

/// One item for each chosen key.
struct FindJoints {
    ChosenKeys chosen;
    ClipView clips;
    Transform* nodes;
    Transform* joints;

    TETRAY_HD void operator()(std::size_t key) const {
        clips.find_joints(nodes + key * clips.nodes.size(), joints + chosen.place(key) * clips.joints.size());
    }
};

/// Some copies' vertices, of their cages if they have them and otherwise of their meshes: where they belong,
/// and where they are kept.
struct Sitting {
    MotionView motion;
    const Vec3* given;  ///< Copy after copy, key after key.
    std::uint32_t given_keys;
    Selection copies, places;
    std::size_t vertices_per_copy;
    std::uint32_t keys;
    Vec3* kept;

    TETRAY_HD std::size_t size() const { return copies.count * vertices_per_copy; }

    TETRAY_HD Vec3 fresh(std::size_t entry, std::uint32_t key, std::uint32_t vertex) const {
        const std::size_t copy = copies[entry];
        const Vec3 position = motion.has_given_vertices
                                  ? given[(copy * given_keys + key) * vertices_per_copy + vertex]
                                  : motion.posed(copy, key, vertex);
        return is_in_range(position) ? position
                                     : Vec3{broken_coordinate, broken_coordinate, broken_coordinate};
    }

    TETRAY_HD Vec3* keys_of(std::size_t entry, std::uint32_t vertex) const {
        return kept + (places[entry] * vertices_per_copy + vertex) * keys;
    }
};

/// One item for each vertex of the sitting.
struct PoseVertices : Sitting {
    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t entry = item / vertices_per_copy;
        const auto vertex = static_cast<std::uint32_t>(item - entry * vertices_per_copy);
        Vec3* own = keys_of(entry, vertex);
        for (std::uint32_t key = 0; key < keys; ++key) own[key] = fresh(entry, key, vertex);
    }
};

/// Likewise. It finds how far the kept vertices lie from where they belong, for each key of each copy, or if
/// the motion is for the times midway between keys, for each of those.
struct MeasureDrift : Sitting {
    bool is_midway;
    std::uint32_t* squares;  ///< The bits of floats, which start as zeros.

    TETRAY_HD std::uint32_t times() const { return is_midway ? keys - 1 : keys; }

    TETRAY_HD void operator()(std::size_t item) const {
        const std::size_t entry = item / vertices_per_copy;
        const auto vertex = static_cast<std::uint32_t>(item - entry * vertices_per_copy);
        const Vec3* own = keys_of(entry, vertex);
        for (std::uint32_t key = 0; key < times(); ++key) {
            const Vec3 gap =
                fresh(entry, key, vertex) - (is_midway ? (own[key] + own[key + 1]) * 0.5F : own[key]);
            raise_to(&squares[entry * times() + key], bit_cast<std::uint32_t>(dot(gap, gap)));
        }
    }
};

/// One item for each of some posed copies: how far, in object space, a budget lets its vertices be off.
struct FindAllowances {
    Selection copies, places;
    Forest forest;
    PlacementsView placements;
    std::uint32_t first_instance;
    Vec3d model_origin;
    float distance;
    Viewpoint viewpoint;
    float* allowances;

    TETRAY_HD void operator()(std::size_t entry) const {
        const std::size_t instance = first_instance + copies[entry];
        const Transform to_world = placements.transforms.get(instance, model_origin);
        const float unseen = unseen_distance(viewpoint, forest.bounds_of(places[entry])->whole(), placements,
                                             instance, model_origin);
        const float anywhere = distance / largest_stretch(to_world);
        allowances[entry] = unseen > anywhere ? unseen : anywhere;
    }
};

}  // namespace tetray
