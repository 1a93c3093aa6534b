// The vertices and trees of those copies of a run that are at one level of detail.
#pragma once

#include <cstdint>
#include <vector>

#include "scene/chosen.h"
#include "scene/motion.h"
#include "scene/pose_stages.h"
#include "scene/resident.h"

namespace tetray {

class PosedLevel {
public:
    explicit PosedLevel(const Backend& backend);

    /// Makes room for `count` poses. Returns whether those that it held are lost.
    bool seat(ResidentAsset& resident, const Layout& layout, std::size_t count, std::uint32_t keys);

    /// The copies that this commit poses, and the place of each.
    Chosen copies, places;

    std::size_t size() const { return size_; }
    ResidentAsset& resident() const { return *resident_; }
    const ResidentForm& form() const { return *form_; }
    const Layout& layout() const { return layout_; }
    bool is_posed() const { return size_ != 0 && layout_.form != Form::rigid; }
    std::size_t bytes() const { return vertices_.bytes() + bounds_.bytes() + own_links_.bytes(); }

    LevelView view(const Motion& motion, const DriversView& drivers) const;
    Forest forest() const;
    Sitting sitting(const Motion& motion, const DriversView& drivers, const Vec3* given) const;

    void refit() const { refit(places.on_device()); }

    /// Measures the trees that were refitted, and regroups the worst. Returns how many.
    std::size_t mend_trees();

private:
    void refit(Selection chosen) const;
    std::vector<float> measure_trees(Selection chosen) const;
    float cost_at_rest() const;
    bool regroup_tree(std::uint32_t place);

    const Backend* backend_;
    ResidentAsset* resident_ = nullptr;
    const ResidentForm* form_ = nullptr;
    Layout layout_;
    std::size_t size_ = 0;
    std::uint32_t keys_ = 1;
    DeviceArray<Vec3> vertices_;
    DeviceArray<NodeBounds> bounds_;
    DeviceArray<NodeLinks> own_links_;  ///< Empty until some tree is regrouped.
    std::vector<float> mended_costs_;   ///< By place: after the last attempt at that.
};

}  // namespace tetray
