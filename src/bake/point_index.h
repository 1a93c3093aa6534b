// Finds points near a point.
#pragma once

#include <cstdint>
#include <nanoflann.hpp>
#include <vector>

#include "tetray/math.h"

namespace tetray {

/// The points must outlive it, and be at least one.
class PointIndex {
public:
    explicit PointIndex(Span<const Vec3> points) : cloud_{points}, tree_(3, cloud_) {}

    std::uint32_t nearest(Vec3 point) const {
        std::uint32_t index = 0;
        float distance = 0;
        tree_.knnSearch(&point.x, 1, &index, &distance);
        return index;
    }

    template <class Visit>
    void for_each_within(Vec3 point, float radius, const Visit& visit) const {
        std::vector<nanoflann::ResultItem<std::uint32_t, float>> found;
        tree_.radiusSearch(&point.x, radius * radius, found);
        for (const auto& item : found) visit(item.first);
    }

private:
    struct Cloud {
        Span<const Vec3> points;

        std::size_t kdtree_get_point_count() const { return points.size(); }
        float kdtree_get_pt(std::size_t index, std::size_t axis) const { return (&points[index].x)[axis]; }
        template <class Bounds>
        bool kdtree_get_bbox(Bounds& /*bounds*/) const {
            return false;
        }
    };

    Cloud cloud_;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3> tree_;
};

}  // namespace tetray
