// The limits on a scene once it is flattened.
#pragma once

#include <algorithm>

#include "core/fail.h"
#include "tetray/model.h"

namespace tetray {

inline constexpr std::size_t joints_per_set = 4;

struct PrimitiveSize {
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    std::size_t morph_targets = 0;
    std::size_t joint_sets = 0;  ///< Per vertex.
};

/// Counts in doubles, which cannot overflow.
class SceneSize {
public:
    void add(const PrimitiveSize& primitive, std::size_t instances) {
        const auto copies = static_cast<double>(instances);
        triangles_ += copies * primitive.triangles;
        vertices_ += copies * primitive.vertices;
        morph_offsets_ += copies * primitive.vertices * primitive.morph_targets;
        joint_sets_ = std::max(joint_sets_, primitive.joint_sets);
    }

    void check() const {
        if (triangles_ == 0) fail("the scene has no triangles");
        check_limit(triangles_, "triangles", max_model_size);
        check_limit(vertices_, "vertices", max_model_size);
        check_limit(morph_offsets_, "morph offsets", 4 * max_model_size);
        check_limit(vertices_ * joint_sets_, "sets of four joints", 2 * max_model_size);
    }

private:
    static void check_limit(double count, std::string_view things, std::size_t limit) {
        if (count > static_cast<double>(limit)) {
            fail("with every instance the scene has {:.0f} {}, but the limit is {}", count, things, limit);
        }
    }

    double triangles_ = 0;
    double vertices_ = 0;
    double morph_offsets_ = 0;
    std::size_t joint_sets_ = 0;
};

}  // namespace tetray
