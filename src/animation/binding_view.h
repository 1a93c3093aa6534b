// Poses a cage's vertices from the joints, morph weights and frames that pose its mesh.
#pragma once

#include <cstdint>

#include "animation/rig_view.h"

namespace tetray {

/// Adds a joint's matrix times `vector`, times a morph weight. `no_index` stands for the identity, or for 1.
struct BindingTerm {
    Vec4 vector;
    std::uint32_t joint;
    std::uint32_t morph_weight;
};

struct BindingView {
    Span<const std::uint32_t> starts;  ///< Each vertex's first term, then their count.
    Span<const BindingTerm> terms;
    Span<const Vec3> frame_offsets;  ///< Frame after frame, for each vertex.

    TETRAY_HD Vec3 position(RigPose pose, std::uint32_t vertex) const {
        Vec3 sum{0, 0, 0};
        for (std::uint32_t i = starts[vertex]; i < starts[vertex + 1]; ++i) {
            const auto& [vector, joint, morph_weight] = terms[i];
            Vec3 term{vector.x, vector.y, vector.z};
            if (joint != no_index)
                term = pose.joints[joint].vector(term) + pose.joints[joint].translation() * vector.w;
            sum += morph_weight == no_index ? term : term * pose.morph_weights[morph_weight];
        }
        return pose.add_frames(sum, frame_offsets, starts.size() - 1, vertex);
    }
};

}  // namespace tetray
