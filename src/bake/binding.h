#pragma once

#include <cstdint>
#include <vector>

#include "animation/binding_view.h"

namespace tetray {

/// The arrays behind a `BindingView`. All are empty for a cage that follows no rig.
struct Binding {
    std::vector<std::uint32_t> starts;
    std::vector<BindingTerm> terms;
    std::vector<Vec3> frame_offsets;

    BindingView view() const { return {starts, terms, frame_offsets}; }
};

}  // namespace tetray
