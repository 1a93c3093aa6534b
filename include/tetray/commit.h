// What a commit is asked for, and what it reports.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tetray/math.h"

namespace tetray {

/// The most poses or transforms that one copy has in one frame.
inline constexpr std::uint32_t max_keys = 64;

/// Where a picture is taken from, for choosing levels of detail. `Camera::viewpoint` gives one.
struct Viewpoint {
    Vec3 eye{0, 0, 0};
    /// What one pixel spans at a distance of 1. For a sensor, the radians between neighbouring rays.
    float pixel_size = 0;
    /// How far a level may seem to move the surface.
    float max_pixels = 1;
    /// For a flat picture, whose pixels narrow toward its corners: its axis, and how far those are from that
    /// at a distance of 1.
    Vec3 forward{0, 0, 0};
    float half_diagonal = 0;

    friend bool operator==(const Viewpoint&, const Viewpoint&) = default;
};

/// A bent copy keeps its last pose until some vertex of it is off by more than both of these.
struct ErrorBudget {
    float distance = 0;  ///< In world units.
    float pixels = 0;    ///< As seen from `CommitOptions::viewpoint`.
};

struct CommitOptions {
    /// Copies far from it get coarser cages and meshes, or share a pose. A hit on a simplified mesh names the
    /// model's own triangle at a nearby vertex; `surfaces` still gives the point that was hit.
    std::optional<Viewpoint> viewpoint;
    /// The seconds that the frame lasts, from the instant that the edits describe. Wind and clips play on
    /// through it, given keys are spread evenly over it, and each ray sees the scene at `Ray::time`.
    double duration = 0;
    /// The poses that wind and clips get in that time, from 2 to `max_keys`. At 0 they get as many as keep
    /// them within half their asset's tolerance of a still frame.
    std::uint32_t keys = 0;
    ErrorBudget budget;
};

struct CommitStats {
    double prepare_ms = 0;  ///< Baking and uploading what this commit is the first to need.
    double pose_ms = 0;     ///< Moving vertices.
    double refit_ms = 0;    ///< Refitting each bent copy's tree.
    double top_ms = 0;      ///< Refitting or building the tree over copies.

    std::uint64_t posed = 0;          ///< Copies whose vertices were moved and whose trees were refitted.
    std::uint64_t skipped = 0;        ///< Copies that the budget let keep their poses.
    std::uint64_t trees_rebuilt = 0;  ///< Copies whose own trees had degraded.
    std::uint64_t placed = 0;         ///< Copies whose records and boxes were written.
    std::uint64_t top_inserted = 0;   ///< Copies that got a new place in a refitted tree over copies.
    bool top_rebuilt = false;
    float top_inflation = 1;  ///< That tree's quality: its nodes' mean growth in area since they were made.

    std::uint32_t keys = 1;  ///< The most poses that a copy got.
    /// Whether even `max_keys` would not keep some copy within its tolerance, as when a clip jumps.
    bool lacks_keys = false;

    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;      ///< Source triangles, over all copies.
    std::uint64_t tetrahedra = 0;     ///< Over all copies.
    std::uint64_t bytes = 0;          ///< Device memory held to pose the scene and answer a hit.
    std::uint64_t shading_bytes = 0;  ///< Device memory held only for `Scene::surfaces`.

    Box bounds;                           ///< Around all posed geometry; not always the tightest such box.
    std::vector<std::uint32_t> left_out;  ///< Instances whose vertices or transform are not usable.
};

}  // namespace tetray
