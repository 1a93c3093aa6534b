// Ray tracing by brute force in double precision. It shares no geometry code with the library.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "core/fixtures.h"

namespace tetray::test {

class Oracle {
public:
    /// Adds a mesh with the given vertices, as the next instance.
    void add_mesh(Span<const Triangle> triangles, Span<const Vec3> vertices, const Transform& transform = {});

    /// Adds a mesh clipped to each tetrahedron of the asset's cage and carried along with its posed vertices.
    void add_cage(const Asset& asset, Span<const Vec3> posed_cage, const Transform& transform = {});

    /// Adds a test's one copy, whatever its form.
    void add(const Posed& posed, const Transform& transform = {});

    Box bounds() const;

    /// To the nearest point of any face.
    double distance(Vec3 point) const;

    /// Checks the closest hit and occlusion of each ray whose answer survives a sideways move of `tolerance`
    /// times the size of the scene, and that most rays are such.
    testing::AssertionResult agrees_with(const Scene& scene, Span<const Ray> rays,
                                         double tolerance = 1e-4) const;

    /// The same, for rays of which half are aimed at triangles.
    testing::AssertionResult agrees_with(const Scene& scene, std::size_t ray_count = 600) const;

private:
    using Point = Vector3<double>;

    struct Corner {
        Point position;
        double u, v;
    };

    struct Face {
        std::array<Corner, 3> corners;
        std::uint32_t instance, triangle;
    };

    Hit closest(Point origin, Point direction, const Ray& ray) const;
    bool is_clear_cut(const Ray& ray, const Hit& expected, double reach) const;

    std::vector<Face> faces_;
    std::uint32_t instances_ = 0;
};

}  // namespace tetray::test
