// How a run of copies is asked to move, and the form in which that is cheapest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bake/asset_data.h"
#include "tetray/scene.h"

namespace tetray {

enum class RigSource : std::uint8_t { none, clips, joints };

/// Edits change this; a commit acts on it.
struct Motion {
    struct TimedWind {
        Wind wind;
        double time;
    };

    std::optional<TimedWind> wind;
    std::optional<WindClass> wind_class;  ///< Absent with a fixed cage, which does not depend on it.
    RigSource rig = RigSource::none;
    std::optional<Form> given;  ///< The caller has supplied the vertices of this form.
    std::uint32_t plays_per_copy = 0;
    std::uint32_t given_keys = 1;  ///< Of joints or vertices.

    /// Whether each copy's inputs are of the same kind and size.
    bool takes_inputs_like(const Motion& other) const {
        return rig == other.rig && given == other.given && plays_per_copy == other.plays_per_copy &&
               given_keys == other.given_keys;
    }

    bool is_animated() const { return wind || rig != RigSource::none; }
    Need need() const { return {rig != RigSource::none, wind_class}; }
};

struct Layout {
    Form form = Form::rigid;
    const Cage* cage = nullptr;

    friend bool operator==(const Layout&, const Layout&) = default;
};

/// `moving_copies` counts the asset's animated copies in the whole scene. It may bake a cage, and throws if
/// the asset cannot move so.
Layout choose_layout(const AssetData& asset, const Motion& motion, std::size_t moving_copies);

/// Whether a cage saves more in updates than it costs in tracing.
bool cage_pays(std::size_t copies, std::size_t triangles, std::size_t tetrahedra);

}  // namespace tetray
