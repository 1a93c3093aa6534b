// What queries give.
#pragma once

#include "arrays.h"

namespace tetray::python {

struct Hits {
    Block block;
};

struct AllHits {
    Shape shape;
    Block offsets;
    Hits hits;
};

struct NearestPoints {
    Block block;
    Vec3d origin;
};

struct Surfaces {
    Block block;
    Vec3d origin;
    std::optional<Block> velocities;
    std::string refusal;  ///< The library's reason, if there are none.
};

struct Work {
    Block block;
};

}  // namespace tetray::python
