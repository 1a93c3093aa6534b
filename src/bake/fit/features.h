// Skins, morph targets and caches are all linear: a posed vertex is a sum of fixed vectors, its features,
// each times a matrix or weight of the pose. A cage vertex can be posed in just the same way.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/animated_mesh.h"

namespace tetray::fit {

/// What multiplies a feature. Any of the three may be `no_index`.
struct Factor {
    std::uint32_t joint = no_index;
    std::uint32_t morph_weight = no_index;  ///< Less its default.
    std::uint32_t frame = no_index;

    /// Whether its features are weighted points. The others are offsets, which are zero in the default pose.
    bool is_base() const { return morph_weight == no_index && frame == no_index; }
    friend auto operator<=>(const Factor&, const Factor&) = default;
};

struct Feature {
    std::uint32_t factor;
    Vec4 vector;
};

class Features {
public:
    explicit Features(const AnimatedMesh& mesh);

    const std::vector<Factor>& factors() const { return factors_; }

    /// In the order of their factors.
    Span<const Feature> of(std::uint32_t vertex) const {
        return Span(features_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

    /// Whether two vertices that coincide at rest stay together, within the noise of stored weights and
    /// `distance`.
    bool move_alike(std::uint32_t a, std::uint32_t b, float distance) const;

private:
    std::vector<Factor> factors_;
    std::vector<std::size_t> starts_{0};
    std::vector<Feature> features_;
};

/// Sums features by factor.
class FeatureSum {
public:
    void add(const Feature& feature, float weight);
    std::vector<Feature> terms;  ///< In the order of their factors.
};

}  // namespace tetray::fit
