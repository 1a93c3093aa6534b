// Gives each copy of a run the cheapest pose that a viewpoint cannot tell from its own at full detail.
#pragma once

#include <vector>

#include "scene/contents.h"

namespace tetray {

struct Seating {
    struct Level {
        ResidentAsset* resident;
        Layout layout;
        std::vector<std::uint32_t> posers;  ///< The copy that is posed in each place.
    };

    std::vector<Seat> seats;  ///< By copy. Empty if each has its own pose at full detail.
    std::vector<Level> levels;
    bool shares_poses = false;
};

Seating seat_by_distance(Contents& contents, std::uint32_t run, const Layout& layout,
                         const CommitOptions& options);

}  // namespace tetray
